package undo

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"time"
)

// For how long after its start a change counts as made by a call whose end was never reported.
const (
	longestCall  = 10 * time.Minute // where the host reports no call's end
	promptCall   = 10 * time.Second // where it does, so that this one may never have run
	longestDoubt = time.Hour        // after which it is not even a candidate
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

	dropRedundant(byItem, r.Start)
	changes := sorted(byItem)
	markMovedIn(changes, r.Start)
	// One that the call did not name may merely have come into view, as when an ignore rule goes.
	return slices.DeleteFunc(changes, func(c Change) bool { return c.MovedIn && !c.Named }), nil
}

func sorted(changes map[Item]Change) []Change {
	return slices.SortedFunc(maps.Values(changes), func(a, b Change) int { return a.compare(b.Item) })
}

// markMovedIn finds the files that are new at their path but older than the call, and whose earlier path is not known.
func markMovedIn(changes []Change, start time.Time) {
	ids, inodes := map[string]bool{}, map[uint64]bool{}
	for _, c := range changes {
		if c.Before.Type != Folder {
			ids[c.Before.ID], inodes[c.Before.Inode] = c.Before.ID != "", c.Before.Inode != 0
		}
	}
	for i, c := range changes {
		if !c.Before.Exists() && (c.After.Type == File || c.After.Type == Link) && !ids[c.After.ID] && !inodes[c.After.Inode] {
			born := cmp.Or(birth(string(c.Path)), c.After.Modified)
			changes[i].MovedIn = !c.After.Shared && born < start.UnixNano()-tick(born)
		}
	}
}

func (i Item) compare(other Item) int {
	return cmp.Or(cmp.Compare(i.Ref, other.Ref), cmp.Compare(i.Staged, other.Staged), cmp.Compare(i.Path, other.Path))
}

// Records returns the calls and undos that changed something and that wanted accepts, the oldest first.
func (s Store) Records(ctx context.Context, wanted func(Call) bool) ([]Record, error) {
	s.awaitFinishing(ctx)
	records, err := s.readRecords()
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
		if r.IsAside {
			continue
		}
		if r.End.IsZero() && wanted(r.Call) {
			r.Changes, _ = s.changesOf(ctx, *r, r.Start.Add(longestDoubt)) // with its log gone, nothing is known of it
		}
		r.yieldTo(next)
		if r.End.IsZero() {
			r.doubt(nextStart, s.reportsEnds(r.Host))
		}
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
	w := s.newWriter(ctx, idleCopyTime)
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
func (r *Record) yieldTo(next map[Item]laterChange) {
	for i := range r.Changes {
		c := &r.Changes[i]
		later, found := next[c.Item]
		overlapped := found && later.Named && !c.Named && later.start.Before(r.End) && later.After.same(c.After)
		if overlapped || found && r.End.IsZero() {
			c.After = later.Before
		}
	}
	r.Changes = realChanges(r.Changes)
}

// doubt marks the changes of an unfinished call that someone else may have made.
func (r *Record) doubt(nextStart time.Time, hostReportsEnds bool) {
	until := r.Start.Add(longestCall)
	if hostReportsEnds {
		until = r.Start.Add(promptCall)
	}
	if !nextStart.IsZero() && nextStart.Before(until) {
		until = nextStart
	}
	wasRefused := hostReportsEnds && r.NeedsSayso && !r.Background
	for i, c := range r.Changes {
		// A change to a ref or the index has no time, and a deletion only its folder's.
		hasNoTime := c.After.Changed == 0 && (!c.IsFile() || c.After.Exists() || goneBy(string(c.Path)) > until.UnixNano())
		r.Changes[i].Unsure = wasRefused || c.After.Changed > until.UnixNano() || hasNoTime && hostReportsEnds && !c.Named && !r.Background
	}
}

// goneBy is the latest time at which a missing path can have been removed.
func goneBy(name string) int64 {
	state := lstat(name)
	if above := path.Dir(name); !state.Exists() && above != name {
		return goneBy(above)
	}
	return state.Changed
}

func (s Store) reportsFile(host string) string { return s.path("reports-" + keyOf(host)[:8]) }

// reportsEnds tells whether a host has ever reported that a call has finished.
func (s Store) reportsEnds(host string) bool { return lstat(s.reportsFile(host)).Exists() }
