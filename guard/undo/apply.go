package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/internal/git"
)

// Takes reports whether [Plan.Apply] would take the step.
func (s Step) Takes(force bool) bool { return s.Problem == "" && (force || s.Conflict == "") }

// Apply takes every step that it may, and sets the Problem of each that fails.
// Before it changes anything it keeps what is there now, in a record for undo.
// It fails only when it changed nothing.
func (p *Plan) Apply(ctx context.Context, undo Call, force bool) (changed bool, _ error) {
	record := Record{Call: undo, Start: time.Now(), End: time.Now(), IsUndo: true}
	steps := p.keepPresent(ctx, force)
	for _, step := range steps {
		record.Changes = append(record.Changes, Change{Item: step.Item, Before: step.Now, After: step.Wanted, Named: true})
	}
	if steps == nil {
		return false, nil
	}
	if err := p.writer.save(record); err != nil {
		return false, fmt.Errorf("nothing was restored, since %s: %w", unwritable, err)
	}

	p.restoreFiles(ctx, slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return !s.IsFile() }))
	p.restoreRepositories(ctx, slices.DeleteFunc(steps, func(s *Step) bool { return s.IsFile() }))

	// What someone else may have done does not keep the call from counting as taken back.
	if slices.ContainsFunc(p.Steps, func(s Step) bool { return !s.Takes(force) && s.Conflict != maybeLater }) {
		return true, nil
	}
	for _, r := range p.Records {
		record.Undoes = append(record.Undoes, r.ID)
	}
	_ = p.writer.save(record) // without it the calls merely have nothing left to take back
	return true, nil
}

// keepPresent copies what the steps would replace, and returns those that can go ahead.
func (p *Plan) keepPresent(ctx context.Context, force bool) (steps []*Step) {
	present := p.present(ctx)
	for i := range p.Steps {
		step := &p.Steps[i]
		if !step.Takes(force) {
			continue
		}
		if step.isSource {
			steps = append(steps, step)
			continue
		}
		var now State
		if name := string(step.Path); step.IsFile() && step.Now.Type == File && !step.Now.sameContent(step.Wanted) {
			now = p.writer.keep(ctx, name, lstat(name))
		} else {
			now, step.Problem = present(step.Item)
		}
		switch {
		case !now.same(step.Now):
			step.Problem = "it has changed while you were being asked"
		case now.isGap():
			step.Problem = "what is there now cannot be kept: " + now.NotKept
		case step.Problem == "":
			step.Now, steps = now, append(steps, step)
		}
	}
	return steps
}

func (s *Step) attempt(err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil && s.Problem == "" {
		s.Problem = err.Error()
	}
	checkpoint()
}

// restoreFiles takes steps that are sorted by path, so that a folder comes before what is in it.
func (p *Plan) restoreFiles(ctx context.Context, steps []*Step) {
	for _, step := range steps { // a folder must let its owner in while its files are restored
		if step.Now.Type == Folder && step.Now.Mode&0o700 != 0o700 {
			step.attempt(os.Chmod(string(step.Path), step.Now.Mode|0o700))
		}
	}
	steps = slices.DeleteFunc(steps, func(step *Step) bool {
		if name := string(step.Path); step.MovedTo != "" {
			step.attempt(errors.Join(os.MkdirAll(path.Dir(name), 0o777), os.Rename(string(step.MovedTo), name)))
		}
		return step.MovedTo != "" || step.isSource
	})
	for _, step := range slices.Backward(steps) {
		// A file or link can take the place of another in one step, but not that of a folder.
		if step.Now.Exists() && (!step.Wanted.Exists() || (step.Now.Type == Folder) != (step.Wanted.Type == Folder)) {
			if step.Now.Type == File && !step.Now.stillOnDisk(ctx, string(step.Path)) {
				step.Problem = changedSince
				continue
			}
			step.attempt(os.Remove(string(step.Path)))
		}
	}
	var drafts []*Step
	for _, step := range steps {
		if step.Problem != "" || !step.Wanted.Exists() {
			continue
		}
		if step.attempt(p.draft(ctx, step)); step.Problem == "" && step.Wanted.Type != Folder && !step.Now.sameContent(step.Wanted) {
			drafts = append(drafts, step)
		}
	}
	for _, step := range drafts {
		if name := string(step.Path); step.Now.Type == File && !step.Now.stillOnDisk(ctx, name) {
			step.Problem = changedSince
		} else {
			step.attempt(os.Rename(draftName(name), name))
		}
	}
	for _, step := range slices.Backward(steps) {
		if step.Problem != "" {
			_ = os.Remove(draftName(string(step.Path)))
		} else if step.Wanted.Type == Folder && !step.Wanted.fromGit() {
			step.attempt(os.Chmod(string(step.Path), step.Wanted.Mode))
		}
	}
}

func (s State) stillOnDisk(ctx context.Context, name string) bool {
	now := lstat(name)
	return s.untouched(now) || s.same(identify(ctx, name, now))
}

// draftName is the same each time, so that what a killed undo left is cleared by the next.
func draftName(name string) string {
	return path.Dir(name) + "/.sayso-undo-" + keyOf(path.Base(name))[:12]
}

// draft makes a folder, or writes a file or link beside its place.
func (p *Plan) draft(ctx context.Context, step *Step) error {
	name, wanted := string(step.Path), step.Wanted
	for above := path.Dir(name); above != path.Dir(above); above = path.Dir(above) {
		if lstat(above).Type == Link {
			return fmt.Errorf("%s has become a link", above)
		}
	}
	if wanted.Type == Folder {
		return os.MkdirAll(name, 0o777)
	}
	if step.Now.sameContent(wanted) {
		return os.Chmod(name, wanted.Mode)
	}
	draft := draftName(name)
	_ = os.Remove(draft)
	if err := os.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if wanted.Type == Link {
		return os.Symlink(string(wanted.Text), draft)
	}
	if err := p.writer.copyKept(ctx, wanted, draft); err != nil {
		return err
	}
	// After a power cut, the name must not lead to content that never reached the disk.
	file, err := os.OpenFile(draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if step.Now.Exists() {
		err = file.Sync()
	}
	return errors.Join(err, file.Close(), os.Chmod(draft, wanted.Mode))
}

func (p *Plan) restoreRepositories(ctx context.Context, steps []*Step) {
	indexes := map[Name]git.Staged{}
	for _, step := range steps {
		if step.Staged != "" {
			if indexes[step.Path] == nil {
				indexes[step.Path] = git.Staged{}
			}
			indexes[step.Path][string(step.Staged)] = string(step.Wanted.Text)
		}
	}
	failures := map[Name]error{}
	for root, staged := range indexes {
		failures[root] = p.git(root).Stage(ctx, staged)
	}
	// Deleting goes first, since git cannot have both a branch a and a branch a/b.
	slices.SortStableFunc(steps, func(a, b *Step) int { return min(len(a.Wanted.Text), 1) - min(len(b.Wanted.Text), 1) })
	for _, step := range steps {
		if step.Staged != "" {
			step.attempt(failures[step.Path])
		} else {
			step.attempt(p.git(step.Path).SetRef(ctx, string(step.Ref), string(step.Wanted.Text), "sayso undo"))
		}
	}
}
