package facts

import (
	"context"
	"path"
	"slices"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// isAgentsOwn reports whether the conversation created the file or folder, and nothing of anyone else's has come into it.
func (g Gatherer) isAgentsOwn(ctx context.Context, name string) bool {
	past := g.Past()
	if !slices.ContainsFunc(past.Created, func(made string) bool { return paths.Within(name, made) }) ||
		slices.ContainsFunc(past.Filled, func(filled string) bool { return overlap(filled, name) }) {
		return false
	}
	if !isFolder(name) {
		return changedByAgent(past, name)
	}
	own := true
	whole := g.Labels.Walk(ctx, []string{name}, func(found place.Found) bool {
		switch {
		case !own:
		case found.DirEntry.Name() == ".git":
			own = g.isPushed(ctx, path.Dir(found.Name))
		case found.Irreplaceable != "":
			own = false
		case !found.IsDir():
			own = changedByAgent(past, found.Name) || g.Labels.IsGenerated(found.DirEntry.Name())
		}
		return own
	})
	return own && whole
}

// changedByAgent reports whether the file last changed while one of the conversation's calls was running.
func changedByAgent(past effect.Footprint, file string) bool {
	at, err := changeTime(file)
	return err == nil && slices.ContainsFunc(past.Running, func(s effect.Span) bool { return !at.Before(s.From) && !at.After(s.To) })
}

// isPushed reports whether a remote has all the work in a repository.
func (g Gatherer) isPushed(ctx context.Context, top string) bool {
	repository := git.Repository{Dir: top, Home: g.Home}
	unpushed, err := repository.Run(ctx, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "refs/stash", "--branches", "--not", "--remotes", "--")
	if err != nil || unpushed != "" {
		return false
	}
	status, err := repository.Status(ctx, ".")
	return err == nil && len(status.Changed)+len(status.Untracked) == 0
}

// madeBy reports whether the effects make a folder that is missing now, and bring nothing into it.
func madeBy(effects []effect.Effect, folder string) bool {
	made := false
	for _, e := range effects {
		if e.Kind != "write" {
			continue
		}
		if (e.Has("move") || e.Has("symbolic")) && (e.Path.Partial || overlap(e.Path.Extent(), folder)) {
			return false
		}
		made = made || e.Has("folder") && paths.Within(e.Path.Resolved, folder)
	}
	return made
}
