package undo

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

// prunedFile was last written when the store was last pruned.
const prunedFile = "pruned"

func (s Store) markPruned() { _ = os.WriteFile(s.path(prunedFile), []byte("\n"), 0o600) }

func (s Store) sincePruning() time.Duration {
	return time.Since(time.Unix(0, lstat(s.path(prunedFile)).Modified))
}

func (s Store) isDueForPruning() bool {
	return s.sincePruning().Abs() > 6*time.Hour || s.usage() > s.maxSize()
}

// holder is a record or a workspace's log, with the files that it needs.
type holder struct {
	used  time.Time
	needs []string // paths in the store

	isRunning bool // it serves a call that may be running, and so was promised
}

// maxRunning is how many of the latest open calls are taken to be running. Some hosts leave every call open.
const maxRunning = 16

// prune removes what is too old, then the oldest of the rest until the store has
// room for so many more bytes. It reports whether that made room.
func (s Store) prune(ctx context.Context, room int64) (madeRoom bool) {
	// Emptying the store for something that still would not fit would be a loss for nothing.
	capacity, usage := s.capacity(), s.usage()
	if room > capacity/2 && room > capacity-usage && (room > capacity || s.sincePruning() < time.Minute) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock := s.lock(pruningLock)
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return false
	}
	holders, err := s.holders()
	if err != nil {
		return false
	}

	// With a tenth to spare, the next call need not prune again.
	budget, size, needed := max(capacity-capacity/10-room, 0), int64(0), map[string]bool{}
	slices.SortStableFunc(holders, func(a, b holder) int { return b.used.Compare(a.used) })
	running := slices.DeleteFunc(slices.Clone(holders), func(h holder) bool { return !h.isRunning })
	for _, h := range append(running, holders...) {
		more, added := int64(0), map[string]bool{}
		for _, name := range h.needs {
			if !needed[name] && !added[name] {
				more, added[name] = more+onDisk(lstat(name).Size), true
			}
		}
		if h.isRunning || time.Since(h.used) <= s.maxAge() && size+more <= budget {
			size += more
			maps.Copy(needed, added)
		}
	}
	// What names content goes before the content does.
	for _, folder := range []string{openDir, callsDir, treesDir, objectsDir, scratchDir} {
		names, _ := namesIn(s.path(folder))
		for _, name := range names {
			if name = s.path(folder, name); !needed[name] {
				_ = os.RemoveAll(name)
				checkpoint()
			}
		}
	}
	_ = os.WriteFile(s.path(usageFile), make([]byte, size/block), 0o600)
	s.markPruned()
	return size < usage
}

func (s Store) holders() (holders []holder, _ error) {
	records, err := s.readRecords()
	if err != nil {
		return nil, err
	}
	inUse := map[string]int64{} // the earliest offset that an open call needs, by log
	running, servesRunning := 0, map[string]bool{}
	for _, r := range slices.Backward(records) {
		h := holder{used: r.Start, needs: []string{r.file}}
		if h.isRunning = r.End.IsZero() && time.Since(r.Start) < longestDoubt && running < maxRunning; h.isRunning {
			running++
		}
		for _, c := range slices.Concat(r.Changes, r.Before) {
			s.need(&h, c.Before)
		}
		for _, p := range r.Positions {
			if time.Since(r.Start) <= s.maxAge() {
				inUse[p.Log], servesRunning[p.Log] = p.Offset, servesRunning[p.Log] || h.isRunning
			}
		}
		holders = append(holders, h)
	}

	names, _ := namesIn(s.path(treesDir))
	for _, name := range names {
		if strings.Contains(name, ".") {
			continue
		}
		pointer := s.path(treesDir, name)
		log, _ := os.ReadFile(pointer)
		offset, isInUse := inUse[string(log)]
		if h, err := s.logHolder(pointer, string(log), offset, isInUse); err == nil {
			h.isRunning = servesRunning[string(log)]
			holders = append(holders, h)
		}
	}
	return holders, nil
}

func (s Store) need(h *holder, state State) {
	if state.Type == File && state.ID != "" && state.Commit == "" {
		h.needs = append(h.needs, s.objectsOf(state)...)
	}
}

// logHolder needs a workspace's present files, and for open calls the earlier ones. A log that none uses is compacted.
func (s Store) logHolder(pointer, name string, offset int64, isInUse bool) (holder, error) {
	file := s.path(treesDir, name)
	l, entries := treeLog{known: map[Item]State{}}, 0
	h := holder{used: time.Unix(0, lstat(file).Modified)}
	if _, err := journal.Read(file, 0, func(e entry) { l.apply(e); entries++ }); err != nil || entries == 0 {
		return h, errLogGone
	}
	whole := entry{Version: version, Time: h.used, Base: l.base, Since: l.since, Inode: l.inode}
	for item, state := range l.known {
		whole.Changes = append(whole.Changes, Change{Item: item, After: state})
		s.need(&h, state)
	}
	if isInUse {
		h.used = time.Now()
		_ = s.replay(position{Log: name, Offset: offset}, time.Now().Add(time.Hour), func(c Change) { s.need(&h, c.Before) })
	} else if line, err := journal.Encode(whole); err == nil && entries > 1 {
		name = keyOf(name) + logSuffix
		if writeNew(s.path(treesDir, name), line) == nil && os.WriteFile(pointer, []byte(name), 0o600) == nil {
			file = s.path(treesDir, name)
			_ = os.Chtimes(file, h.used, h.used)
		}
	}
	h.needs = append(h.needs, pointer, file)
	return h, nil
}
