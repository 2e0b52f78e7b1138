package undo

import (
	"context"
	"time"

	"github.com/sayso-guard/sayso/internal/git"
)

// settleTime lets the clock tick, so that the times of git's files prove them unchanged.
const settleTime = 50 * time.Millisecond

// Prepare starts the first scan of a large repository in the background, so that no call need wait for it.
func (s Store) Prepare(project string, workspace func() string) {
	if s.Workspaces == nil {
		return
	} else if _, isKnown := s.Workspaces.prepared.LoadOrStore(project, true); isKnown {
		return
	}
	root := workspace()
	s.Workspaces.later("", func(ctx context.Context) {
		if root != "" && s.Workspaces.mayBeLarge(ctx, root) {
			s.askGitAhead(ctx, s.Workspaces.tree(root))
		}
	})
}

// settle has git asked soon about what a call did to a watched repository, so that the next call need not.
func (s Store) settle() {
	ws := s.Workspaces
	if ws == nil || ws.isSettling.Swap(true) {
		return
	}
	time.AfterFunc(settleTime, func() {
		ws.later("", func(ctx context.Context) {
			ws.isSettling.Store(false)
			if t := ws.latest.Load(); t != nil && t.needsGit(ctx) {
				s.askGitAhead(ctx, t)
			}
		})
	})
}

func (t *tree) needsGit(ctx context.Context) bool {
	if t.mu.Acquire(ctx, 1) != nil {
		return false
	}
	defer t.mu.Release(1)
	return t.watcher != nil && (!t.repository.isCurrent() || t.isLarge() && t.assumed.index != t.index())
}

func (t *tree) index() State { return lstat(t.repository.Private + "/index") }

func (t *tree) isLarge() bool { return t.repository.Private != "" && t.index().Size >= largeIndex }

// assumed is whether an index marks any file assume-unchanged.
type assumed struct {
	index State
	any   bool
}

func (s Store) askGitAhead(ctx context.Context, t *tree) {
	w := s.newWriter(ctx, idleCopyTime)
	_, err := w.scan(ctx, string(t.Root))
	if w.close(); err != nil || t.mu.Acquire(ctx, 1) != nil {
		return
	}
	found := assumed{index: t.index()}
	isWanted := t.isLarge() && !found.index.Racy && t.assumed.index != found.index
	if t.mu.Release(1); !isWanted {
		return
	}
	found.any = git.Repository{Dir: string(t.Root), Home: s.Home}.MayAssumeUnchanged(ctx)
	if t.mu.Acquire(ctx, 1) == nil {
		t.assumed = found
		t.mu.Release(1)
	}
}
