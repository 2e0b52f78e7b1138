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
	// On a full disk, what replaces nothing can go ahead without a record.
	if err := p.writer.save(record); err != nil && slices.ContainsFunc(steps, func(s *Step) bool { return s.Now.Exists() }) {
		return false, fmt.Errorf("nothing was restored, since %w: %w", unwritable, err)
	}

	p.restoreFiles(ctx, slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return !s.IsFile() }))
	p.checkOutMissing(ctx, steps)
	p.restoreRepositories(ctx, slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return s.IsFile() }))

	// What someone else may have done does not keep the call from counting as taken back.
	if slices.ContainsFunc(p.Steps, func(s Step) bool { return !s.Takes(force) && s.Conflict != maybeAnothers }) {
		return slices.ContainsFunc(steps, func(s *Step) bool { return s.Problem == "" }), nil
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
		case now.NotKept.isGap():
			step.Problem = "what is there now cannot be kept: " + string(now.NotKept)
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
	closeAgain := openFolders(steps)
	for _, step := range steps {
		if name := string(step.Path); step.MovedTo != "" {
			step.attempt(errors.Join(os.MkdirAll(path.Dir(name), 0o777), os.Rename(string(step.MovedTo), name)))
		}
	}
	steps = slices.DeleteFunc(steps, func(step *Step) bool { return step.MovedTo != "" || step.isSource })
	for _, step := range slices.Backward(steps) {
		step.clear(ctx)
	}
	for _, step := range steps {
		if step.Problem == "" && step.Wanted.Exists() {
			step.attempt(p.put(ctx, step))
		}
	}
	closeAgain()
	for _, step := range slices.Backward(steps) {
		if step.Problem == "" && step.Wanted.Type == Folder && !step.Wanted.fromGit() {
			step.attempt(os.Chmod(string(step.Path), step.Wanted.Mode))
		}
	}
}

// openFolders lets the owner into the folders that hold the steps' files.
func openFolders(steps []*Step) (closeAgain func()) {
	modes := map[string]fs.FileMode{}
	for _, step := range steps {
		folder := path.Dir(string(step.Path))
		if state := lstat(folder); state.Type == Folder && state.Mode&0o700 != 0o700 && os.Chmod(folder, state.Mode|0o700) == nil {
			modes[folder] = state.Mode
		}
	}
	return func() {
		for folder, mode := range modes {
			_ = os.Chmod(folder, mode) // it may have been removed
		}
	}
}

// clear removes what is there, unless the wanted file or link can take its place in one step.
func (s *Step) clear(ctx context.Context) {
	switch {
	case !s.Now.Exists() || s.Wanted.Exists() && (s.Now.Type == Folder) == (s.Wanted.Type == Folder):
	case s.Now.Type == File && !s.Now.stillOnDisk(ctx, string(s.Path)):
		s.Problem = changedSince
	default:
		s.attempt(os.Remove(string(s.Path)))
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

// put makes a folder, or writes a file or link beside its place and renames it.
func (p *Plan) put(ctx context.Context, step *Step) error {
	name, wanted := string(step.Path), step.Wanted
	for above := path.Dir(name); above != path.Dir(above); above = path.Dir(above) {
		if lstat(above).Type == Link {
			return fmt.Errorf("%s has become a link", above)
		}
	}
	if wanted.Type == Folder {
		return os.MkdirAll(name, 0o777)
	}
	if step.Now.sameContent(wanted) || step.isWrittenThrough() && wanted.stillOnDisk(ctx, name) {
		return os.Chmod(name, wanted.Mode)
	}
	draft := draftName(name)
	_ = os.Remove(draft)
	defer os.Remove(draft)
	if err := errors.Join(os.MkdirAll(path.Dir(name), 0o777), p.draft(ctx, step, draft)); err != nil {
		return err
	}
	if checkpoint(); step.Now.Type == File && !step.Now.stillOnDisk(ctx, name) {
		return errors.New(changedSince)
	}
	if step.isWrittenThrough() {
		return overwrite(name, draft, wanted)
	}
	return os.Rename(draft, name)
}

func (p *Plan) draft(ctx context.Context, step *Step, name string) error {
	if step.Wanted.Type == Link {
		return os.Symlink(string(step.Wanted.Text), name)
	}
	file, err := create(name)
	if err != nil {
		return err
	}
	checkpoint()
	// After a power cut, a name that had content must not lead to content that never reached the disk.
	if err = p.writer.copyKept(ctx, step.Wanted, file); err == nil && step.Now.Exists() {
		err = file.Sync()
	}
	return errors.Join(err, file.Close(), os.Chmod(name, step.Wanted.Mode))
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
	deletions := slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return step.Wanted.Exists() })
	steps = slices.Concat(deletions, slices.DeleteFunc(steps, func(step *Step) bool { return !step.Wanted.Exists() }))
	for _, step := range steps {
		if step.Staged != "" {
			step.attempt(failures[step.Path])
		} else {
			step.attempt(p.git(step.Path).SetRef(ctx, string(step.Ref), string(step.Wanted.Text), "sayso undo"))
		}
	}
}
