package undo

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// largeIndex is the size from which git takes longer to answer than a call should wait. Below it, git's word is the surer.
var largeIndex int64 = 1 << 20

// Shows implements [git.Watched] for a large repository, from what its log already knows.
func (s Store) Shows(ctx context.Context, name string, test func(git.Work) bool) bool {
	root := name
	for !lstat(root + "/.git").Exists() {
		if root == path.Dir(root) {
			return false
		}
		root = path.Dir(root)
	}
	if s.Workspaces == nil || !s.Workspaces.mayBeLarge(ctx, root) {
		return false
	}
	w := s.newWriter(ctx, idleCopyTime)
	defer w.close()
	if _, err := w.scan(ctx, root); err != nil {
		return false
	}
	relative := strings.TrimPrefix(name[len(root):], "/")
	found, ok := s.Workspaces.tree(root).uncommitted(ctx, relative)
	if !ok || test(git.Work{Changed: true, Assumed: !found.assumesNone, Untracked: true, Ignored: true}) {
		return ok
	}
	work, err := found.classify(ctx, git.Repository{Dir: root, Home: s.Home}, relative)
	return err == nil && test(work)
}

func (ws *Workspaces) mayBeLarge(ctx context.Context, root string) bool {
	if lstat(root+"/.git").Type == Folder {
		return canWatch && lstat(root+"/.git/index").Size >= largeIndex
	}
	t := ws.tree(root) // a linked worktree, whose index only an earlier scan has found
	if t.mu.Acquire(ctx, 1) != nil {
		return false
	}
	defer t.mu.Release(1)
	return t.watcher != nil && t.isLarge()
}

// uncommitted is all that differs from a commit beneath one path.
type uncommitted struct {
	base        string
	isStaged    bool
	assumesNone bool
	listed      []string // the files that the log has, present or not
	present     []string // those that exist, and what is generated
}

func (t *tree) uncommitted(ctx context.Context, relative string) (found uncommitted, ok bool) {
	if t.mu.Acquire(ctx, 1) != nil {
		return found, false
	}
	defer t.mu.Release(1)
	root := string(t.Root)
	isBeneath := func(name string) bool { return relative == "" || paths.Within(name, relative) }
	found.base, ok = t.base, t.watcher != nil && t.base != ""
	found.assumesNone = !t.assumed.any && t.assumed.index.Exists() && t.assumed.index == t.index()
	for item, state := range t.known {
		name, inWorktree := strings.CutPrefix(string(item.Path), root+"/")
		switch {
		case item.Staged != "":
			found.isStaged = found.isStaged || isBeneath(string(item.Staged))
		case !inWorktree || strings.HasPrefix(name, ".git/"):
		case state.NotKept == tooMany:
			ok = ok && !isBeneath(name) && !paths.Within(relative, name)
		case state.Type != Folder && isBeneath(name):
			if found.listed = append(found.listed, name); state.Exists() {
				found.present = append(found.present, name)
			}
		}
	}
	for name, isGenerated := range t.generated {
		if isGenerated && (isBeneath(name) || paths.Within(relative, name)) && lstat(root+"/"+name).Exists() {
			found.present = append(found.present, name)
		}
	}
	for name := range t.nested {
		ok = ok && !isBeneath(name)
	}
	return found, ok
}

func (u uncommitted) classify(ctx context.Context, repository git.Repository, relative string) (git.Work, error) {
	var committed []string
	var ignored map[string]bool
	var asking errgroup.Group
	if relative != "" || u.listed != nil {
		asking.Go(func() (err error) {
			committed, err = repository.Holds(ctx, u.base, append(slices.Clip(u.listed), relative))
			return err
		})
	}
	if u.present != nil {
		asking.Go(func() (err error) {
			ignored, err = repository.Ignored(ctx, u.present)
			return err
		})
	}
	err := asking.Wait()
	isCommitted := map[string]bool{"": true}
	for _, name := range committed {
		isCommitted[name] = true
	}
	work := git.Work{Committed: isCommitted[relative]}
	work.Changed = u.isStaged || slices.ContainsFunc(u.listed, func(name string) bool { return isCommitted[name] })
	work.Assumed = work.Changed && !u.assumesNone
	for _, name := range u.present {
		work.Ignored = work.Ignored || !isCommitted[name] && ignored[name]
		work.Untracked = work.Untracked || !isCommitted[name] && !ignored[name]
	}
	return work, err
}
