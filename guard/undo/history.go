package undo

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"time"
)

// What is known of a call whose end was never reported.
const (
	// longestCall is the time within which a change is its own, if no other call has started.
	longestCall = 10 * time.Minute
	// longestDoubt is the time within which a change may be its own.
	longestDoubt = time.Hour
)

// changesOf compares what was kept for a call with the state of things now,
// and with the workspaces' logs as far as their first entry from the time until. Some are no change.
func (s Store) changesOf(ctx context.Context, r Record, until time.Time) ([]Change, error) {
	byItem := map[Item]Change{}
	for _, p := range r.Positions {
		if err := s.replay(p, until, func(c Change) {
			if first, seen := byItem[c.Item]; seen {
				c.Before = first.Before
			}
			byItem[c.Item] = c
		}); err != nil {
			return nil, err
		}
	}
	for _, c := range s.compareTargets(ctx, r.Targets, r.keptFiles()) {
		// A file that a pattern has come to match need not be new.
		if logged, seen := byItem[c.Item]; !seen || c.Before.Exists() && c.Before.NotKept == "" || !logged.Before.Exists() {
			byItem[c.Item] = c
		}
	}

	// A file can come into view without being new, as when an ignore rule goes. Removing it would be a loss.
	var isNew func(c Change) bool
	isNew = func(c Change) bool {
		parent, listed := byItem[fileAt(path.Dir(string(c.Path)))]
		return c.After.Changed >= r.Start.UnixNano()-tick(c.After.Changed) || listed && parent.Before.Type != Folder && isNew(parent)
	}
	changes := slices.DeleteFunc(slices.Collect(maps.Values(byItem)), func(c Change) bool {
		return c.IsFile() && !c.Named && !c.Before.Exists() && !isNew(c)
	})
	slices.SortFunc(changes, func(a, b Change) int { return a.compare(b.Item) })
	return changes, nil
}

func (i Item) compare(other Item) int {
	return cmp.Or(cmp.Compare(i.Ref, other.Ref), cmp.Compare(i.Staged, other.Staged), cmp.Compare(i.Path, other.Path))
}

// Records returns the calls and undos that changed something and that wanted accepts, the oldest first.
func (s Store) Records(ctx context.Context, wanted func(Call) bool) ([]Record, error) {
	records, _, err := s.readRecords()
	if err != nil {
		return nil, err
	}
	undone := map[string]bool{}
	for i, r := range slices.Backward(records) {
		if records[i].Undone = undone[r.ID]; !undone[r.ID] {
			for _, id := range r.Undoes {
				undone[id] = true
			}
		}
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return time.Since(r.Start) > s.maxAge() })
	s.catchUp(ctx, records, wanted)

	next := map[Item]laterChange{}
	var nextStart time.Time
	for i := range slices.Backward(records) {
		r := &records[i]
		if r.End.IsZero() && wanted(r.Call) {
			r.Changes, _ = s.changesOf(ctx, *r, r.Start.Add(longestDoubt)) // with its log gone, nothing is known of it
		}
		r.yieldTo(next, nextStart)
		for _, c := range r.Changes {
			next[c.Item] = laterChange{c, r.Start}
		}
		nextStart = r.Start
	}
	return slices.DeleteFunc(records, func(r Record) bool { return len(r.Changes) == 0 || !wanted(r.Call) }), nil
}

// catchUp brings the logs of unfinished calls up to date.
func (s Store) catchUp(ctx context.Context, records []Record, wanted func(Call) bool) {
	roots := map[Name]bool{}
	for _, r := range records {
		for _, p := range r.Positions {
			roots[p.Root] = roots[p.Root] || wanted(r.Call)
		}
	}
	maps.DeleteFunc(roots, func(_ Name, isWanted bool) bool { return !isWanted })
	if len(roots) == 0 {
		return
	}
	release, err := s.share(ctx)
	defer release()
	w := &writer{Store: s, broken: err != nil}
	defer w.close()
	for root := range roots {
		_, _ = w.scan(ctx, string(root)) // the log still tells what it knew
	}
}

type laterChange struct {
	Change
	start time.Time
}

// yieldTo takes out of a record what the calls that started before it was closed have done.
func (r *Record) yieldTo(next map[Item]laterChange, nextStart time.Time) {
	unfinished, sureUntil := r.End.IsZero(), r.Start.Add(longestCall)
	if !nextStart.IsZero() && nextStart.Before(sureUntil) {
		sureUntil = nextStart
	}
	for i := range r.Changes {
		c := &r.Changes[i]
		later, found := next[c.Item]
		overlapped := found && later.Named && !c.Named && later.start.Before(r.End) && later.After.same(c.After)
		if overlapped || found && unfinished {
			c.After = later.Before
		}
		c.Unsure = unfinished && c.After.Changed > sureUntil.UnixNano()
	}
	r.Changes = realChanges(r.Changes)
}
