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

func (g Gatherer) deletion(ctx context.Context, e effect.Effect, earlier []effect.Effect) effect.Facts {
	target, folder := e.Path, e.Path.Extent()
	if !exists(folder) {
		return effect.Facts{NothingLost: madeBy(earlier, folder), Ignored: g.ignores(ctx, target)}
	}
	// Asked from the parent, git sees a repository at the target as a folder it does not track.
	status, err := git.Repository{Dir: path.Dir(folder), Home: g.Home}.Status(ctx, ":(literal)"+path.Base(folder))
	isRepository := exists(folder + "/.git")
	// A pattern may lead through a link to files that git knows nothing of.
	committed := err == nil && !isRepository && status.Committed() && (status.Links == 0 || !target.Pattern)

	past := g.Past()
	created := slices.ContainsFunc(past.Created, func(made string) bool { return paths.Within(folder, made) }) &&
		!slices.ContainsFunc(past.Filled, func(filled string) bool { return overlap(filled, folder) }) &&
		status.Ignored+status.Changed == 0 && ctx.Err() == nil

	facts := effect.Facts{
		NothingLost: (committed || created) && undisturbed(earlier, e),
		Ignored:     err == nil && !isRepository && status == git.Status{Ignored: status.Ignored} && g.ignores(ctx, target),
	}
	if !target.Pattern || target.Contents {
		facts.Loss = loss(status, 0)
	}
	return facts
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

// ignores reports whether the repository's rules ignore the folder, which need not exist.
// Only a name that may be a build's output is worth the question.
func (g Gatherer) ignores(ctx context.Context, target *place.Path) bool {
	folder := target.Named()
	if !target.Is("output") || folder != target.Extent() {
		return false
	}
	_, err := git.Repository{Dir: path.Dir(folder), Home: g.Home}.Run(ctx, "check-ignore", "--quiet", "--", "./"+path.Base(folder)+"/")
	return err == nil
}
