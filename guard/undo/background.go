package undo

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/protect"
)

const (
	jobTime   = time.Minute     // for work that no reply waits for
	awaitTime = 3 * time.Second // after which the next call needs the rest of its time for keeping
)

// later does a job for a workspace after its earlier ones, and reports whether it will.
func (ws *Workspaces) later(workspace Name, job func(context.Context)) bool {
	if ws == nil {
		return false
	}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.isClosed {
		return false
	} else if ws.jobs == nil {
		ws.jobs = map[Name]chan struct{}{}
	}
	previous, done := ws.jobs[workspace], make(chan struct{})
	ws.jobs[workspace] = done
	go func() {
		if previous != nil {
			<-previous
		}
		ctx, cancel := context.WithTimeout(context.Background(), jobTime)
		defer cancel()
		_ = protect.Recover(func() error { job(ctx); return nil })
		ws.mu.Lock()
		defer ws.mu.Unlock()
		if close(done); ws.jobs[workspace] == done {
			delete(ws.jobs, workspace)
		}
	}()
	return true
}

// await returns once a workspace's jobs so far are done, so that none takes the next call's changes for the last one's.
func (ws *Workspaces) await(ctx context.Context, workspace Name) {
	if ws == nil {
		return
	}
	ws.mu.Lock()
	done := ws.jobs[workspace]
	ws.mu.Unlock()
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(awaitTime):
		}
	}
}

func (ws *Workspaces) busy() (done func()) {
	if ws == nil || ws.Busy == nil {
		return func() {}
	}
	return ws.Busy()
}

// Wait returns once all that was left for after a reply is done.
func (ws *Workspaces) Wait() {
	if ws == nil {
		return
	}
	ws.mu.Lock()
	jobs := slices.Collect(maps.Values(ws.jobs))
	ws.mu.Unlock()
	for _, done := range jobs {
		<-done
	}
}

// Close is [Workspaces.Wait], and starts no more work in the background.
func (ws *Workspaces) Close() {
	if ws != nil {
		ws.mu.Lock()
		ws.isClosed = true
		ws.mu.Unlock()
		ws.Wait()
	}
}
