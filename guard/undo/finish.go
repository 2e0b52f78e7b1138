package undo

import (
	"context"
	"os"
	"time"
)

// finishingLock is shared by those who are working out what a call changed.
const finishingLock = "finishing"

// Finish records what a call changed. took is how long it ran, without its prompt, or zero.
// With [Workspaces] the work goes on in the background, and whatever comes next waits for it.
// Where it fails, the call stays open and can still be taken back.
func (s Store) Finish(ctx context.Context, conversation, callID string, took time.Duration) error {
	end, name := time.Now(), s.openFile(conversation, callID)
	if s.settle(); !lstat(name).Exists() {
		return nil
	}
	finishing := s.lock(finishingLock)
	_, _ = finishing.TryRLockContext(ctx, lockRetry) // without it, the call looks open for a moment more
	followed := s.Workspaces.unfollow(name)
	finish := func(ctx context.Context) error {
		defer finishing.Close()
		r, err := readRecord(name)
		if err != nil || r.Background {
			return err
		}
		r.End = end
		return s.finish(ctx, r, followed, took)
	}
	if followed != nil && s.Workspaces.later(followed.first.Workspace, func(ctx context.Context) { _ = finish(ctx) }) {
		return nil
	}
	return finish(ctx)
}

func (s Store) finish(ctx context.Context, r Record, followed *followed, took time.Duration) error {
	w := s.newWriter(ctx, idleCopyTime)
	defer w.close()
	if w.broken {
		return unwritable
	}
	for _, p := range r.Positions {
		if _, err := w.scan(ctx, string(p.Root)); err != nil {
			return err
		}
	}
	changes, err := s.changesOf(ctx, r, time.Now())
	if began := r.End.Add(-took - hookDelay); err == nil && took > 0 && began.Sub(r.Start) > shortestPrompt {
		changes = s.sinceBeginning(ctx, changes, followed.asOf(r.ID, began), began)
	}
	s.saveOverwritten(r, followed, changes, r.End.Add(-took))
	// The reply has not waited for this, so a file may have been saved since. A time yet to come is from another machine's clock.
	now := time.Now().UnixNano()
	for i, c := range changes {
		changes[i].Unsure = c.Unsure || c.IsReal() && c.After.Type == File && c.After.Changed > r.End.UnixNano() && c.After.Changed <= now
	}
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

// awaitFinishing waits for any process that is working out what a call changed.
func (s Store) awaitFinishing(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, keepTime)
	defer cancel()
	finishing := s.lock(finishingLock)
	defer finishing.Close()
	_, _ = finishing.TryLockContext(ctx, lockRetry) // then that call shows as open
}
