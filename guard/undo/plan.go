package undo

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/git"
)

// Step is one item that taking calls back would change.
type Step struct {
	Item
	Now, Wanted State
	left        State // by the last of the calls

	// Conflict says why the step would undo more than the calls did. It takes force.
	Conflict string
	// Problem says why the step cannot be taken at all.
	Problem string

	// MovedTo is where the wanted file lies now, if it was too large to keep.
	MovedTo  Name
	isSource bool // of another step's rename
	isNamed  bool
}

// The conflicts.
const (
	changedSince   = "it has changed since"
	changedBetween = "it was also changed between the calls"
	maybeAnothers  = "it may have changed before or after the call"
	withDatabase   = "another file of its database has changed since"
	withRepository = "its repository has changed since"
	movedIn        = "it was moved here, and may be the only copy"
)

// Plan is what taking calls back would do. It must be closed.
type Plan struct {
	Records []Record // the oldest first
	Steps   []Step   // by item

	writer  *writer
	environ []string
}

// plan looks at the present state of all that the records changed, and verifies what was kept. It changes
// nothing outside the store.
func (s Store) plan(ctx context.Context, records []Record, environ []string) (*Plan, error) {
	release, err := s.share(ctx)
	if err != nil {
		release()
		return nil, fmt.Errorf("%w: %w", unwritable, err)
	}
	s.MaxSize = math.MaxInt64 // a full store must not stand in the way of getting work back
	p := &Plan{Records: records, writer: &writer{Store: s, release: release}, environ: environ}
	p.join()
	if err := p.readPresent(ctx); err != nil {
		p.Close()
		return nil, err
	}
	p.exportCommitted(ctx)
	p.addNewerLogs(ctx)
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool {
		return step.Now.same(step.Wanted) && (step.Problem == "" || step.Wanted.same(step.left))
	})
	p.spreadConflicts()
	slices.SortFunc(p.Steps, func(a, b Step) int { return a.compare(b.Item) })
	p.pairMoves()
	p.verify(ctx)
	p.spareFolders()
	p.spareRepositories()
	return p, nil
}

// Close lets the store be pruned again.
func (p *Plan) Close() { p.writer.close() }

func (p *Plan) git(root Name) git.Repository {
	environ := slices.DeleteFunc(slices.Clone(p.environ), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	return git.Repository{Dir: string(root), Home: p.writer.Home, Environ: environ}
}

// join makes one step of all the changes to an item.
func (p *Plan) join() {
	at := map[Item]int{}
	for _, r := range p.Records {
		for _, c := range r.Changes {
			i, seen := at[c.Item]
			if !seen {
				i, at[c.Item] = len(p.Steps), len(p.Steps)
				p.Steps = append(p.Steps, Step{Item: c.Item, Wanted: c.Before, isNamed: c.Named})
			}
			step := &p.Steps[i]
			// Calls that ran side by side each saw the same change.
			switch {
			case seen && !step.left.same(c.Before) && !step.left.same(c.After) && !step.Wanted.same(c.Before):
				step.Conflict = changedBetween
			case c.Unsure:
				step.Conflict = maybeAnothers
			case c.MovedIn && !step.Wanted.Exists():
				step.Conflict = movedIn
			}
			step.left = c.After
		}
	}
}

func (p *Plan) readPresent(ctx context.Context) error {
	present := p.present(ctx)
	for i := range p.Steps {
		step := &p.Steps[i]
		left := step.left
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
		git.Refs
		err error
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
		question := Item{Path: item.Path}
		if item.Ref != "" {
			question = item.group()
		}
		found, asked := answers[question]
		switch {
		case asked:
		case !lstat(string(item.Path) + "/.git").Exists():
			found.err = fmt.Errorf("%s is no longer a repository", item.Path)
		case item.Ref != "":
			found.Refs, found.err = p.git(item.Path).Refs(ctx)
		default:
			found.Values, found.err = p.git(item.Path).Index(ctx)
		}
		if answers[question] = found; found.err != nil {
			return State{}, found.err.Error()
		}
		state := State{Text: Name(found.Values[string(item.Ref+item.Staged)])}
		if found.Elsewhere[string(item.Ref)] {
			return state, "another worktree has it checked out"
		}
		return state, ""
	}
}

// verify finds the steps for which the content is missing or damaged.
func (p *Plan) verify(ctx context.Context) {
	objects := map[Name][]string{}
	for i := range p.Steps {
		switch step := &p.Steps[i]; {
		case step.Problem != "", step.MovedTo != "", step.isSource, step.Wanted.NotKept == generated:
		case !step.IsFile():
			objects[step.Path] = append(objects[step.Path], step.objects()...)
		case step.Now.Type == Special:
			step.Problem = "it is not removed: " + string(step.Now.NotKept)
		case step.Wanted.sameContent(step.Now): // only its mode
		case step.Now.Size > largeFile && !step.Wanted.Exists(): // it may be the only copy of something that was moved here
			step.Problem = "it is not removed: " + string(tooLarge)
		case step.Wanted.NotKept != "":
			step.Problem = "it was not kept: " + string(step.Wanted.NotKept)
		case step.Wanted.Type == File:
			if err := p.writer.copyKept(ctx, step.Wanted, io.Discard); err != nil && ctx.Err() == nil {
				step.Problem = "its copy in the store is missing or damaged"
				p.writer.dropDamaged(ctx, step.Wanted)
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
