package undo

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// The human may save a file between a call's judgement and its start, while a prompt is open. That edit
// must be kept, and is not the call's. Some hosts say when the call starts, and [Store.Start] keeps it
// again then. Others say only afterwards how long it ran, so an open call is kept again at intervals.
const (
	followInterval = 500 * time.Millisecond
	maxFollowed    = 8       // calls
	maxFollowBytes = 8 << 20 // for each, since a build's log changes all the time

	hookDelay      = time.Second // by which the report of a call's end may be late
	shortestPrompt = time.Second // in which the human could have saved anything
)

// Start keeps again what a call could destroy, when the human has just said yes to it.
func (s Store) Start(ctx context.Context, conversation, callID string) error {
	name := s.openFile(conversation, callID)
	r, err := readRecord(name)
	if err != nil {
		return nil // nothing was kept for it
	}
	ctx, cancel := context.WithTimeout(ctx, keepTime)
	defer cancel()
	s.Workspaces.await(ctx, r.Workspace)
	w := s.newWriter(ctx, copyTime)
	defer w.close()
	if r, err = w.keepAgain(ctx, r); err != nil {
		return err
	}
	r.NeedsSayso = false
	draft := s.path(openDir, keyOf(r.ID, "again"))
	if _, err = r.write(draft); err != nil {
		return err
	}
	s.Workspaces.unfollow(name)
	s.follow(name, r)
	return os.Rename(draft, name)
}

// keepAgain returns an open record as it would be if the call were proposed now.
func (w *writer) keepAgain(ctx context.Context, r Record) (Record, error) {
	before, folders := files{}, realFolders{}
	r.Start, r.Positions, w.earlier = time.Now(), slices.Clone(r.Positions), r.keptFiles()
	for _, t := range r.Targets {
		w.keepTarget(ctx, t, before, folders)
	}
	r.setKeptFiles(before)
	for i, p := range r.Positions {
		found, err := w.scan(ctx, string(p.Root))
		if err != nil {
			return r, err
		}
		r.Positions[i] = found.position
	}
	return r, ctx.Err()
}

// followed is an open call. Only its workspace's jobs use it.
type followed struct {
	first Record
	again []Record // each differs from the one before
	added int64
}

func (s Store) follow(name string, r Record) {
	ws, f := s.Workspaces, &followed{first: r}
	if ws == nil {
		return
	}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.followed == nil {
		ws.followed, _ = lru.New[string, *followed](maxFollowed) // the size is positive
	}
	if ws.followed.Add(name, f); !r.Background {
		s.followIn(followInterval, ws.followed, name, f)
	}
}

func (s Store) followIn(pause time.Duration, all *lru.Cache[string, *followed], name string, f *followed) {
	time.AfterFunc(pause, func() {
		if current, _ := all.Peek(name); current != f || time.Since(f.first.Start) > longestDoubt || !lstat(name).Exists() {
			return
		}
		s.Workspaces.later(f.first.Workspace, func(ctx context.Context) {
			began, last := time.Now(), f.first
			if len(f.again) > 0 {
				last = f.again[len(f.again)-1]
			}
			w := s.newWriter(ctx, idleCopyTime)
			defer w.close()
			r, err := w.keepAgain(ctx, last)
			if err == nil && (!slices.Equal(r.Positions, last.Positions) || !maps.Equal(r.keptFiles(), w.earlier)) {
				r.Start = time.Now() // it holds nothing later
				f.again, f.added = append(f.again, r), f.added+w.added+int64(len(r.Before)+1)*block
			}
			if f.added < maxFollowBytes {
				s.followIn(pauseAfter(time.Since(began), time.Since(f.first.Start)), all, name, f)
			}
		})
	})
}

// pauseAfter spends a twentieth of a processor on a call at first, and ever less. After a no that
// the host does not report, the call stays open while the human is away.
func pauseAfter(cost, age time.Duration) time.Duration {
	return max(followInterval, cost*(20+age/(3*time.Second)))
}

func (ws *Workspaces) unfollow(name string) (f *followed) {
	if ws == nil {
		return nil
	}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.followed != nil {
		f, _ = ws.followed.Peek(name)
		ws.followed.Remove(name)
	}
	return f
}

// asOf returns the last time that the call was kept again before it began, or nil.
func (f *followed) asOf(id string, began time.Time) (last *Record) {
	for i := 0; f != nil && f.first.ID == id && i < len(f.again) && f.again[i].Start.Before(began); i++ {
		last = &f.again[i]
	}
	return last
}

// sinceBeginning counts a call's changes from when it began. The earlier ones stay
// as unsure, since a slow hook makes the beginning look later than it was.
func (s Store) sinceBeginning(ctx context.Context, all []Change, again *Record, began time.Time) []Change {
	byItem := map[Item]Change{}
	var later []Change
	err := errLogGone
	if again != nil {
		later, err = s.changesOf(ctx, *again, time.Now())
	}
	for _, c := range all {
		c.Unsure = c.IsReal() && (err == nil || c.After.Changed != 0 && c.After.Changed < began.UnixNano())
		byItem[c.Item] = c
	}
	for _, c := range later {
		if c.IsReal() || !byItem[c.Item].IsReal() {
			c.Unsure = c.IsReal() && c.After.Changed != 0 && c.After.Changed < began.UnixNano()
			byItem[c.Item] = c
		}
	}
	return sorted(byItem)
}

// saveOverwritten records, beside a call, the last version of each file that was saved after its judgement and is gone now.
// Nothing tells whether the human saved that just before a yes or the call itself did, so it takes force.
func (s Store) saveOverwritten(r Record, f *followed, changes []Change, latestBeginning time.Time) {
	if f == nil || f.first.ID != r.ID || f.again == nil {
		return
	}
	byItem, overwritten := map[Item]Change{}, map[Item]Change{}
	for _, c := range changes {
		byItem[c.Item] = c
	}
	consider := func(seen Change) {
		c, isListed := byItem[seen.Item]
		version := seen.Before
		if _, isGits := repositoryOf(c.Path); isListed && !isGits && version.Type == File && version.NotKept == "" && version.Commit == "" &&
			version.Changed < latestBeginning.UnixNano() && !version.sameContent(c.Before) && !version.sameContent(c.After) {
			overwritten[c.Item] = Change{Item: c.Item, Before: version, After: c.After, Unsure: true}
		}
	}
	for _, again := range f.again {
		for _, c := range again.Before {
			consider(c)
		}
	}
	for _, p := range r.Positions {
		_ = s.replay(p, time.Now(), consider) // the call's own record tells of a log that is gone
	}
	if len(overwritten) > 0 {
		id := keyOf(r.ID, "aside")
		call := Call{ID: id[:min(len(id), len(r.ID))], Host: r.Host, Workspace: r.Workspace, Dir: r.Dir, Text: "saved just before or during: " + r.Text}
		_ = s.save(Record{Call: call, Start: r.Start, End: r.End, Changes: sorted(overwritten), IsAside: true}) // as it does of a full disk
	}
}
