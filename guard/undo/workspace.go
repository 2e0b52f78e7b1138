package undo

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/sayso-guard/sayso/internal/paths"
)

// maxWorkspaces bounds how many a process remembers, and how many repositories within one are kept.
const maxWorkspaces = 32

// Workspaces is for a long-lived process with one store. It remembers workspaces from call to call,
// watches them where the system can, and does in the background what no reply need wait for.
type Workspaces struct {
	// Busy is called before work that several processors speed up, and done after it. It may be nil.
	Busy func() (done func())

	prepared   sync.Map // by project
	latest     atomic.Pointer[tree]
	isSettling atomic.Bool

	mu       sync.Mutex
	trees    *lru.Cache[string, *tree]
	followed *lru.Cache[string, *followed] // by open record
	jobs     map[Name]chan struct{}        // the end of each workspace's last
	isClosed bool
}

// tree is one worktree, or a folder that is none, without the repositories within it.
type tree struct {
	mu *semaphore.Weighted // a mutex that can be given up on
	treeLog

	assumed   assumed
	nested    map[string]bool // the repositories within it, by relative path
	generated map[string]bool // what was found to be generated, while it is watched

	mayWatch bool
	watcher  *watcher // nil unless every change since the last scan is known to it

	// Of what is known.
	gap    Gap
	shared []string // the files with other hard links
	links  []string // those that lead out of the tree
}

func (ws *Workspaces) tree(root string) *tree {
	fresh := func() *tree {
		return &tree{mu: semaphore.NewWeighted(1), treeLog: treeLog{position: position{Root: Name(root)}}, mayWatch: ws != nil}
	}
	if ws == nil {
		return fresh()
	}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.trees == nil {
		ws.trees, _ = lru.NewWithEvict(maxWorkspaces, func(_ string, t *tree) { go t.retire() }) // the size is positive
	}
	t, ok := ws.trees.Get(root)
	if !ok {
		t = fresh()
		ws.trees.Add(root, t)
	}
	return t
}

func (t *tree) retire() {
	_ = t.mu.Acquire(context.Background(), 1) // only a context fails it
	defer t.mu.Release(1)
	t.mayWatch = false
	t.unwatch()
}

func (t *tree) unwatch() {
	if t.watcher != nil {
		t.watcher.close()
		t.watcher = nil
	}
}

// scanned is the outcome of a scan.
type scanned struct {
	position
	nested, links []string
	hasHistory    bool
	gap           Gap
}

// scanAll brings the logs of a folder and of the repositories within it up to date.
func (w *writer) scanAll(ctx context.Context, folder string) (trees []scanned, gap Gap) {
	for roots := []string{folder}; len(roots) > 0; roots = roots[1:] {
		if len(trees) == maxWorkspaces {
			return trees, Gap{folder, "it holds too many repositories"}
		}
		found, err := w.scanTree(ctx, roots[0], roots[0] != folder)
		if err != nil {
			gap = Gap{roots[0], Reason(err.Error())}
			continue
		}
		if trees, roots = append(trees, found), append(roots, found.nested...); found.gap != (Gap{}) {
			gap = found.gap
		}
	}
	return trees, gap
}

// scan brings one tree's log up to date, and keeps the content that no commit holds.
func (w *writer) scan(ctx context.Context, root string) (scanned, error) {
	return w.scanTree(ctx, root, false)
}

func (w *writer) scanTree(ctx context.Context, root string, isNested bool) (scanned, error) {
	if w.broken {
		return scanned{}, unwritable
	}
	t := w.Workspaces.tree(root)
	if t.mu.Acquire(ctx, 1) != nil {
		return scanned{}, noTime
	}
	defer t.mu.Release(1)
	if ws := w.Workspaces; ws != nil && !isNested {
		ws.latest.Store(t)
	}
	err := w.scanLocked(ctx, t, isNested)
	found := scanned{position: t.position, gap: t.gap, links: t.links, hasHistory: t.hasHistory()}
	for _, relative := range slices.Sorted(maps.Keys(t.nested)) {
		found.nested = append(found.nested, root+"/"+relative)
	}
	return found, err
}

func (w *writer) scanLocked(ctx context.Context, t *tree, isNested bool) (err error) {
	defer func() {
		if err != nil { // the events that it has taken are lost
			t.unwatch()
			t.repository.Stamps = nil
		}
	}()
	began := time.Now()
	var events events
	if t.watcher != nil {
		events = t.watcher.drain()
	}
	// Most calls find nothing changed, which takes neither the lock nor git.
	if t.watcher != nil && events.isEmpty() && (t.repository.IsNested || !isNested) && !t.gap.Why.isPassing() && t.repository.isCurrent() &&
		lstat(w.path(treesDir, t.Log)).Size == t.Offset && t.sharedThatChanged() == nil {
		return nil
	}

	if err := os.MkdirAll(w.path(treesDir), 0o700); err != nil {
		return err
	}
	lock := flock.New(w.logPointer(t.Root) + ".lock")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	continues, err := w.readOn(&t.treeLog)
	if err != nil {
		return err
	}
	if !continues || events.overflowed {
		t.unwatch()
		t.summarize()
	}
	if isNested && !t.repository.IsNested || t.hasHistory() && t.gap.Why.isPassing() {
		t.repository.IsNested, t.repository.Stamps = t.repository.IsNested || isNested, nil
	}
	e, err := newScan(w, t, began).run(ctx, events)
	if err == nil && (t.Log == "" || e.Base != t.base || e.Inode != t.inode || len(e.Changes)+len(e.Clean) > 0) {
		err = w.extend(&t.treeLog, e)
	}
	t.summarize()
	return err
}

func (t *tree) summarize() {
	t.gap, t.shared, t.links = Gap{}, nil, nil
	for item, state := range t.known {
		name := string(item.Path)
		if state.NotKept.isGap() && !t.gap.Why.isPassing() {
			t.gap = Gap{name, state.NotKept}
		}
		switch _, isGits := repositoryOf(item.Path); {
		case isGits:
		case state.Shared && paths.Within(name, string(t.Root)):
			t.shared = append(t.shared, name)
		case state.Type == Link && leadsOut(string(t.Root), name, state):
			t.links = append(t.links, name)
		}
	}
}
