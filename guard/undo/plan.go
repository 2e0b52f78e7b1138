package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/git"
)

// Step is one item that taking calls back would change.
type Step struct {
	Item
	Now, Wanted State

	// Conflict says why the step would undo more than the calls did. It takes force.
	Conflict string
	// Problem says why the step cannot be taken at all.
	Problem string

	// MovedTo is where the wanted file lies now, if it was too large to keep.
	MovedTo  Name
	isSource bool // of another step's rename
}

// The conflicts.
const (
	changedSince   = "it has changed since"
	changedBetween = "it was also changed between the calls"
	maybeLater     = "it may have changed after the call"
	withDatabase   = "another file of its database has changed since"
)

// Plan is what taking calls back would do. It must be closed.
type Plan struct {
	Records []Record // the oldest first
	Steps   []Step   // by item

	writer  *writer
	environ []string
	release func()
}

// plan looks at the present state of all that the records changed, and verifies what was kept. It changes
// nothing outside the store.
func (s Store) plan(ctx context.Context, records []Record, environ []string) (*Plan, error) {
	release, err := s.share(ctx)
	if err != nil {
		release()
		return nil, fmt.Errorf("%s: %w", unwritable, err)
	}
	s.MaxSize = math.MaxInt64 // a full store must not stand in the way of getting work back
	p := &Plan{Records: records, writer: &writer{Store: s}, environ: environ, release: release}
	p.join()
	if err := p.readPresent(ctx); err != nil {
		p.Close()
		return nil, err
	}
	p.exportCommitted(ctx)
	p.linkDatabases(ctx)
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool { return step.Now.same(step.Wanted) })
	slices.SortFunc(p.Steps, func(a, b Step) int { return a.compare(b.Item) })
	p.pairMoves()
	p.verify(ctx)
	p.spareFolders()
	return p, nil
}

// Close lets the store be pruned again.
func (p *Plan) Close() {
	p.writer.close()
	p.release()
}

func (p *Plan) git(root Name) git.Repository {
	environ := slices.DeleteFunc(slices.Clone(p.environ), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	return git.Repository{Dir: string(root), Home: p.writer.Home, Environ: environ}
}

// join makes one step of all the changes to an item. Until [Plan.readPresent], Now is how the last call left it.
func (p *Plan) join() {
	at := map[Item]int{}
	for _, r := range p.Records {
		for _, c := range r.Changes {
			i, seen := at[c.Item]
			if !seen {
				i, at[c.Item] = len(p.Steps), len(p.Steps)
				p.Steps = append(p.Steps, Step{Item: c.Item, Wanted: c.Before})
			}
			step := &p.Steps[i]
			// Calls that ran side by side each saw the same change.
			if seen && !step.Now.same(c.Before) && !step.Now.same(c.After) && !step.Wanted.same(c.Before) {
				step.Conflict = changedBetween
			} else if c.Unsure {
				step.Conflict = maybeLater
			}
			step.Now = c.After
		}
	}
}

func (p *Plan) readPresent(ctx context.Context) error {
	present := p.present(ctx)
	for i := range p.Steps {
		step := &p.Steps[i]
		left := step.Now
		step.Now, step.Problem = present(step.Item)
		if step.Wanted.NotKept == notNeeded && step.Wanted.sameContent(left) && step.Now.Type == File {
			left, step.Wanted = step.Now.withMode(left.Mode), step.Now.withMode(step.Wanted.Mode) // the calls changed only that
		}
		if !step.Now.same(left) {
			step.Conflict = changedSince
		}
	}
	return ctx.Err()
}

// present returns a function that tells an item's state, or why it cannot. It asks each repository once.
func (p *Plan) present(ctx context.Context) func(Item) (State, string) {
	type answer struct {
		values map[string]string
		err    error
	}
	folders, answers := realFolders{}, map[Item]answer{}
	return func(item Item) (State, string) {
		if item.IsFile() {
			state := folders.lstat(string(item.Path))
			if state.Size > largeFile { // its times must do
				return state, ""
			}
			return identify(ctx, string(item.Path), state), ""
		}
		question := Item{Path: item.Path, Ref: min(item.Ref, "?")}
		found, asked := answers[question]
		switch {
		case asked:
		case !lstat(string(item.Path) + "/.git").Exists():
			found.err = fmt.Errorf("%s is no longer a repository", item.Path)
		case item.Ref != "":
			found.values, _, found.err = p.git(item.Path).Refs(ctx)
		default:
			found.values, found.err = p.git(item.Path).Index(ctx)
		}
		if answers[question] = found; found.err != nil {
			return State{}, found.err.Error()
		}
		return State{Text: Name(found.values[string(item.Ref+item.Staged)])}, ""
	}
}

// exportCommitted has git check out the files that only a commit holds, and moves them to the store.
func (p *Plan) exportCommitted(ctx context.Context) {
	byRepository := map[Name][]*Step{}
	for i := range p.Steps {
		if step := &p.Steps[i]; step.Wanted.Commit != "" && step.Wanted.Type != Folder && !step.Now.same(step.Wanted) {
			byRepository[step.Wanted.Commit] = append(byRepository[step.Wanted.Commit], step)
		}
	}
	for root, steps := range byRepository {
		scratch := p.writer.path(scratchDir, rand.Text())
		var entries []git.Entry
		for _, step := range steps {
			entry := git.Entry{Path: string(step.Path[len(root)+1:]), Mode: "100644", Object: step.Wanted.ID}
			if step.Wanted.Type == Link {
				entry.Mode = git.Link
			} else if step.Wanted.Mode&0o100 != 0 {
				entry.Mode = git.Executable
			}
			entries = append(entries, entry)
		}
		err := os.MkdirAll(scratch, 0o700)
		if err == nil {
			err = p.git(root).Export(ctx, entries, scratch+"/files", scratch+"/index")
		}
		for i, step := range steps {
			p.takeExported(ctx, step, scratch+"/files/"+entries[i].Path, entries[i], err)
		}
		_ = os.RemoveAll(scratch) // or pruning will
	}
}

func (p *Plan) takeExported(ctx context.Context, step *Step, name string, entry git.Entry, failure error) {
	exported := p.writer.keep(ctx, name, lstat(name))
	switch wasRead := !step.Wanted.fromGit(); {
	case wasRead && exported.ID != step.Wanted.ID: // its bytes were the commit's own, whatever the filters make of them now
		entry.Size = step.Wanted.Size
		contents, err := p.git(step.Wanted.Commit).Contents(ctx, []git.Entry{entry})
		if step.Wanted.Commit = ""; err != nil || writeNew(p.writer.path(objectsDir, entry.Object), contents[0]) != nil {
			step.Problem = "git no longer has its content"
		}
		return
	case !exported.Exists():
		step.Problem = fmt.Sprint("git no longer has its content: ", failure)
		return
	case wasRead:
		exported.Mode = step.Wanted.Mode
	case step.Now.Type == File && step.Now.Mode&0o100 == exported.Mode&0o100:
		exported.Mode = step.Now.Mode
	}
	step.Wanted = exported
}

// linkDatabases sees to it that a database is restored with all of its files or none.
func (p *Plan) linkDatabases(ctx context.Context) {
	listed, conflicts, restored := map[Name]bool{}, map[Name]bool{}, map[Name]bool{}
	for _, step := range p.Steps {
		if database := databaseOf(step.Path); step.IsFile() {
			listed[step.Path] = true
			conflicts[database] = conflicts[database] || step.Conflict != "" && !step.Now.same(step.Wanted)
			restored[database] = restored[database] || step.Wanted.Type == File && !step.Now.same(step.Wanted)
		}
	}
	for database := range restored {
		// SQLite would replay a newer log into the restored file.
		for _, name := range []Name{database + "-wal", database + "-journal"} {
			if now := lstat(string(name)); restored[database] && listed[database] && !listed[name] && now.Size > 0 {
				p.Steps = append(p.Steps, Step{Item: Item{Path: name}, Now: identify(ctx, string(name), now), Conflict: changedSince})
				conflicts[database] = true
			}
		}
	}
	for i, step := range p.Steps {
		if step.IsFile() && conflicts[databaseOf(step.Path)] {
			p.Steps[i].Conflict = cmp.Or(step.Conflict, withDatabase)
		}
	}
}

// pairMoves finds what was too large to keep, and was only renamed.
func (p *Plan) pairMoves() {
	identity := func(s State) State {
		if s.Type == Folder {
			return State{Type: Folder, Inode: s.Inode}
		}
		return State{Type: s.Type, Inode: s.Inode, Size: s.Size, Modified: s.Modified}
	}
	arrived := map[State]*Step{}
	for i, step := range p.Steps {
		if step.IsFile() && step.Now.Exists() && step.Conflict == "" && !step.Wanted.Exists() {
			arrived[identity(step.Now)] = &p.Steps[i]
		}
	}
	for i, step := range p.Steps {
		if source := arrived[identity(step.Wanted)]; source != nil && step.Wanted.NotKept != "" && !step.Now.Exists() {
			p.Steps[i].MovedTo, source.isSource = source.Path, true
			source.Now.NotKept = step.Wanted.NotKept
		}
	}
}

// verify finds the steps for which the content is missing or damaged.
func (p *Plan) verify(ctx context.Context) {
	objects := map[Name][]string{}
	for i := range p.Steps {
		switch step := &p.Steps[i]; {
		case step.Problem != "", step.MovedTo != "", step.isSource:
		case !step.IsFile():
			objects[step.Path] = append(objects[step.Path], step.objects()...)
		case step.Now.Type == Special:
			step.Problem = "it is not removed: " + step.Now.NotKept
		case step.Wanted.sameContent(step.Now): // only its mode
		case step.Now.Size > largeFile && !step.Wanted.Exists(): // it may be the only copy of something that was moved here
			step.Problem = "it is not removed: " + tooLarge
		case step.Wanted.NotKept != "":
			step.Problem = "it was not kept: " + step.Wanted.NotKept
		case step.Wanted.Type == File:
			if err := p.writer.verifyKept(ctx, step.Wanted); err != nil && ctx.Err() == nil {
				step.Problem = "its copy in the store is missing or damaged"
				_ = os.Remove(p.writer.path(objectsDir, step.Wanted.ID)) // or it would stand for that content the next time too
			}
		}
	}
	for root, ids := range objects {
		missing, err := p.git(root).Missing(ctx, ids)
		for i, step := range p.Steps {
			if step.Path == root && !step.IsFile() && (err != nil || slices.ContainsFunc(step.objects(), func(id string) bool { return missing[id] })) {
				p.Steps[i].Problem = "git no longer has it"
			}
		}
	}
}

// objects lists the ids that a wanted ref or entry of the index names.
func (s Step) objects() (ids []string) {
	for line := range strings.Lines(string(s.Wanted.Text)) {
		switch fields := strings.Fields(line); {
		case s.Ref != "" && !strings.HasPrefix(line, "refs/"):
			ids = append(ids, fields[0])
		case s.Staged != "" && fields[0] != git.Submodule:
			ids = append(ids, fields[1])
		}
	}
	return ids
}

// spareFolders leaves a new folder alone when it holds something that the calls did not put there, or that was not kept.
func (p *Plan) spareFolders() {
	removed := map[string]bool{}
	for i, step := range slices.Backward(p.Steps) {
		if !step.IsFile() || step.Problem != "" {
			continue
		}
		if step.Now.Type == Folder && step.Wanted.Type != Folder && !step.isSource {
			names, err := namesIn(string(step.Path))
			if err != nil || slices.ContainsFunc(names, func(name string) bool { return !removed[path.Join(string(step.Path), name)] }) {
				if step.Wanted.Exists() {
					p.Steps[i].Problem = "a folder with other files has taken its place"
				} else {
					p.Steps[i].Item = Item{}
				}
				continue
			}
		}
		removed[string(step.Path)] = !step.Wanted.Exists()
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool { return step.Path == "" })
}
