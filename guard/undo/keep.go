package undo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

// How long a call may be held up. What is not copied by then is not kept.
const (
	targetsTime   = 4 * time.Second
	workspaceTime = 2 * time.Second
)

// Request says what a call could destroy.
type Request struct {
	Call
	CallID string // the host's, by which its end will be reported

	Targets []Target
	Folders []string // workspaces and repositories in which it may change anything

	// Background says that it goes on after the host has reported its end.
	Background bool
	// NeedsSayso says that the human may refuse it.
	NeedsSayso bool
}

// Kept says what became of a request.
type Kept struct {
	Files int   // of the targets
	Bytes int64 // in those

	// For each of the request's targets and folders, something in it that is not kept. Most are zero.
	Targets, Folders []Gap

	// Nested lists the repositories within the folders, of which only the uncommitted work is kept.
	Nested []string

	// Recorded says that the call can be taken back, but for the gaps.
	Recorded bool
}

// Gap is something that is not kept, and why.
type Gap struct {
	Path string
	Why  Reason
}

// Keep saves what the call could destroy. It never fails: what goes wrong leaves gaps.
func (s Store) Keep(ctx context.Context, req Request) Kept {
	if s.isDueForPruning() {
		s.prune(ctx, 0)
	}
	kept, lacking := s.tryKeep(ctx, req)
	if lacking > 0 && s.prune(ctx, lacking) { // which spares what the first try has kept
		s.Discard(req.Conversation, req.CallID)
		kept, _ = s.tryKeep(ctx, req)
	}
	return kept
}

// tryKeep also returns how many more bytes of room it needed.
func (s Store) tryKeep(ctx context.Context, req Request) (kept Kept, lacking int64) {
	release, err := s.share(ctx)
	defer release()
	w := &writer{Store: s, broken: err != nil}
	defer w.close()

	record := Record{Call: req.Call, Start: time.Now(), Targets: req.Targets, Background: req.Background, NeedsSayso: req.NeedsSayso}
	before, folders, reached := files{}, realFolders{}, make([][]Name, len(req.Targets))
	copying, cancel := context.WithTimeout(ctx, targetsTime)
	defer cancel()
	for i, t := range req.Targets {
		reached[i] = w.keepTarget(copying, t, before, folders)
	}
	for _, folder := range req.Folders {
		positions, gap := w.scanAll(ctx, folder)
		record.Positions, kept.Folders = append(record.Positions, positions...), append(kept.Folders, gap)
		for _, p := range positions[min(1, len(positions)):] {
			kept.Nested = append(kept.Nested, string(p.Root))
		}
	}
	for name, state := range before {
		record.Before = append(record.Before, Change{Item: Item{Path: name}, Before: state})
	}

	kept.Recorded = !w.broken && s.open(record, req.CallID) == nil
	for name, state := range before {
		if state.Type == File && state.NotKept == "" && !kept.Recorded && state.Commit == "" {
			state.NotKept = unwritable
			before[name] = state
		} else if state.Type == File && state.NotKept == "" {
			kept.Files, kept.Bytes = kept.Files+1, kept.Bytes+state.Size
		}
	}
	for _, names := range reached {
		var gap Gap
		if i := slices.IndexFunc(names, func(name Name) bool { return before[name].NotKept.isGap() }); i >= 0 {
			gap = Gap{string(names[i]), before[names[i]].NotKept}
		}
		kept.Targets = append(kept.Targets, gap)
	}
	for i := range kept.Folders {
		if !kept.Recorded {
			kept.Folders[i] = Gap{req.Folders[i], unwritable}
		}
	}
	return kept, w.refused
}

func keyOf(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(append([]byte(part), 0))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

func (s Store) openFile(conversation, callID string) string {
	return s.path(openDir, keyOf(conversation, callID))
}

func (s Store) open(r Record, callID string) error {
	name := s.openFile(r.Conversation, callID)
	_, err := r.write(name)
	if errors.Is(err, fs.ErrExist) { // some models reuse an id, and some hosts give none
		if err = os.Rename(name, s.path(openDir, keyOf(r.ID))); err == nil {
			_, err = r.write(name)
		}
	}
	return err
}

// Discard forgets a call that will not run.
func (s Store) Discard(conversation, callID string) { _ = os.Remove(s.openFile(conversation, callID)) }

// Finish records what a call changed. Where it fails, the call stays open and can still be taken back.
func (s Store) Finish(ctx context.Context, conversation, callID string) error {
	r, err := readRecord(s.openFile(conversation, callID))
	if errors.Is(err, fs.ErrNotExist) || r.Background {
		return nil
	} else if err != nil {
		return err
	}
	release, err := s.share(ctx)
	defer release()
	if err != nil {
		return err
	}
	w := &writer{Store: s}
	defer w.close()

	r.End = time.Now()
	for _, p := range r.Positions {
		if _, err := w.scan(ctx, string(p.Root)); err != nil {
			return err
		}
	}
	changes, err := s.changesOf(ctx, r, r.End)
	if changes = realChanges(changes); len(changes) > 0 {
		err = s.save(Record{Call: r.Call, Start: r.Start, End: r.End, Changes: changes})
	}
	if err != nil {
		return err
	}
	if !s.reportsEnds(r.Host) {
		_ = writeNew(s.reportsFile(r.Host), nil) // without it, less is doubted
	}
	return os.Remove(r.file)
}
