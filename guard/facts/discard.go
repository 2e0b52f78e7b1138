package facts

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// discarding looks for proof that a discard of files loses nothing. It asks git only what bears on that, all at once.
func (g Gatherer) discarding(ctx context.Context, repository git.Repository, e effect.Effect, earlier []effect.Effect) effect.Facts {
	switch {
	case e.Has("stash") || e.Has("history"):
		return effect.Facts{}
	case e.Has("ambiguous") && isCommit(ctx, repository, e.Name):
		return effect.Facts{NothingLost: true} // git takes the word for a branch, not a file
	case !e.Path.Exists || e.Path.Pattern && !e.Path.Contents:
		return effect.Facts{}
	}
	if e.Has("worktree") {
		repository.Dir = e.Path.Resolved
	}
	c, ok := g.checkoutOf(repository.Dir)
	if !ok {
		return effect.Facts{}
	}
	pathspec := ":(literal)" + e.Path.Extent()
	var (
		asking        errgroup.Group
		status        git.Status
		replaced      []string
		dropped, left int
	)
	asking.Go(func() (err error) {
		if g.losesNothing(ctx, e) {
			status.Tracked = 1
			return nil
		}
		status, err = listDiscarded(ctx, c.Repository, e, pathspec)
		return err
	})
	if bringsCommit(e) {
		asking.Go(func() (err error) {
			replaced, err = c.replacedBy(ctx, e, e.Name, pathspec)
			return err
		})
	}
	if bringsCommit(e) && e.Has("commits") {
		asking.Go(func() (err error) {
			dropped, err = countCommits(ctx, repository, head, "^"+e.Name)
			return err
		})
	}
	if e.Has("leaves") && (bringsCommit(e) || e.Has("worktree")) && !anyHas(earlier, "switch") {
		asking.Go(func() (err error) {
			left, err = leftBehind(ctx, repository, e.Name)
			return err
		})
	}
	err := asking.Wait()
	status.Untracked = append(status.Untracked, replaced...)
	lost := g.loss(status, dropped+left)
	// A path in which git tracks nothing may be one that it reads differently from us.
	understood := status.Tracked > 0 || !e.Has("changes")
	// A worktree's submodules keep their commits in it.
	return effect.Facts{NothingLost: err == nil && lost == "" && understood && (!e.Has("worktree") || status.Submodules == 0), Loss: lost}
}

// losesNothing reports whether the watcher proves that there are no files of the kinds that a discard takes.
func (g Gatherer) losesNothing(ctx context.Context, e effect.Effect) bool {
	return !e.Has("worktree") && !e.Path.Partial && e.Path.Exists && g.Watched.Shows(ctx, e.Path.Extent(), func(work git.Work) bool {
		sparesChanges := e.Has("untracked") && !e.Has("changes") && !e.Has("routine") ||
			e.Has("assumed") && !e.Has("untracked") && !e.Has("changes") && !work.Assumed
		takesIgnored := e.Has("ignored") || e.Has("untracked") && e.Has("routine")
		takesOthers := e.Has("untracked") && work.Untracked || takesIgnored && work.Ignored
		return !takesOthers && (sparesChanges || work.Committed && !work.Changed)
	})
}

// bringsCommit reports whether a discard puts another commit's files in place.
func bringsCommit(e effect.Effect) bool {
	return e.Name != "" && e.Name != head && !e.Has("ambiguous")
}

// listDiscarded lists the files of the kinds that the effect discards.
func listDiscarded(ctx context.Context, repository git.Repository, e effect.Effect, pathspec string) (status git.Status, _ error) {
	switch {
	case e.Has("worktree"):
		return repository.Status(ctx, pathspec)
	case e.Has("changes"):
		return repository.Changes(ctx, pathspec)
	}
	var asking errgroup.Group
	list := func(names *[]string, options ...string) {
		asking.Go(func() (err error) {
			*names, err = repository.Names(ctx, slices.Concat([]string{"ls-files", "-z", "--others", "--exclude-standard"}, options, []string{"--", pathspec})...)
			return err
		})
	}
	if list(&status.Untracked); e.Has("ignored") {
		list(&status.Ignored, "--ignored", "--directory")
	}
	err := asking.Wait()
	return status, err
}

// routineLoss names what git shows that a routine command would lose. Where git cannot tell, undo stands in.
func (g Gatherer) routineLoss(ctx context.Context, e effect.Effect, earlier []effect.Effect) string {
	dir := e.Path.Extent()
	if e.Path.Partial {
		dir = e.Site.Dir
	}
	c, ok := g.checkoutOf(dir)
	if !ok || e.Has("worktree") && (e.Path.Partial || c.Dir != dir) {
		return ""
	}
	var asking errgroup.Group
	var left int
	// An earlier part of the call may give the commits a branch.
	if e.Has("leaves") && !anyHas(earlier, "switch") {
		asking.Go(func() (err error) {
			left, err = leftBehind(ctx, c.Repository, e.Name)
			return err
		})
	}
	var status git.Status
	var ignored []string
	switch {
	case (e.Has("untracked") || e.Has("assumed") || e.Has("unstaged")) && g.losesNothing(ctx, e):
	case e.Has("untracked"):
		found, _ := c.Status(ctx, pathspecOf(e.Path))
		status = git.Status{Changed: found.Unstaged, Hidden: found.Hidden, Untracked: append(found.Untracked, found.Ignored...)}
	case e.Has("assumed"):
		status.Hidden, _ = c.AssumedUnchanged(ctx, pathspecOf(e.Path))
	case e.Has("unstaged"):
		found, _ := c.Changes(ctx, pathspecOf(e.Path))
		status = git.Status{Changed: found.Unstaged, Hidden: found.Hidden}
	case e.Has("sparse"):
		ignored, _ = c.outsideCone(ctx, e)
	case e.Has("worktree"):
		ignored, _ = c.ignored(ctx)
	case e.Has("replaces"):
		for _, commit := range broughtIn(e) {
			names, _ := c.replacedBy(ctx, e, commit, ".")
			ignored = append(ignored, names...)
		}
	}
	_ = asking.Wait() // a failure leaves the count at zero
	slices.Sort(ignored)
	status.Ignored = slices.Compact(ignored)
	return g.loss(status, left)
}

// pathspecOf selects all that git may take a path for.
func pathspecOf(p *place.Path) string {
	switch {
	case p.Partial || !p.Exists && strings.Contains(p.Resolved, "/:"): // the colon starts a pathspec's magic
		return "."
	case p.Exists || p.Pattern:
		return ":(literal)" + p.Extent()
	}
	return p.Resolved
}

func isCommit(ctx context.Context, repository git.Repository, name string) bool {
	_, err := repository.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return err == nil
}

// inThrowawayRepository reports whether the same call makes the repository, in a new scratch folder.
func inThrowawayRepository(e effect.Effect, earlier []effect.Effect) bool {
	return e.Path.Place == place.Scratch && slices.ContainsFunc(earlier, func(made effect.Effect) bool {
		if !made.Has("repository") || made.Path.Exists || strings.Contains(made.Path.Resolved, value.Unknown) {
			return false
		}
		return paths.Within(e.Path.Resolved, made.Path.Resolved) && madeBy(earlier, made.Path.Resolved)
	})
}
