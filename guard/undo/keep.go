package undo

import (
	"context"
	"slices"
	"time"
)

// How long a call may be held up, which is as long as a hook's deadline allows. What is not copied by then is not kept.
var (
	keepTime = 8 * time.Second
	copyTime = 6 * time.Second

	idleCopyTime = 2 * time.Second // when nothing is about to be destroyed, and the next call can go on with it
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

	// Nested lists the repositories within the folders of which only the uncommitted work is kept.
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
	ctx, cancel := context.WithTimeout(ctx, keepTime)
	defer cancel()
	s.Workspaces.await(ctx, req.Workspace)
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
	w := s.newWriter(ctx, copyTime)
	defer w.close()

	record := Record{Call: req.Call, Start: time.Now(), Targets: req.Targets, Background: req.Background, NeedsSayso: req.NeedsSayso}
	before, folders, reached := files{}, realFolders{}, make([][]Name, len(req.Targets))
	for i, t := range req.Targets {
		reached[i] = w.keepTarget(ctx, t, before, folders)
	}
	for _, folder := range req.Folders {
		trees, gap := w.scanAll(ctx, folder)
		kept.Folders = append(kept.Folders, gap)
		for _, t := range trees {
			if record.Positions = append(record.Positions, t.position); string(t.Root) != folder && !t.hasHistory {
				kept.Nested = append(kept.Nested, string(t.Root))
			}
			for _, linked := range linkedFiles(t.links) {
				w.keepTarget(ctx, linked, before, folders)
				record.Targets = append(slices.Clip(record.Targets), linked)
			}
		}
	}
	record.setKeptFiles(before)

	kept.Recorded = !w.broken && w.open(record, req.CallID) == nil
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
