// Package facts finds out what an effect would really lose, and where a push
// would go. It claims that nothing is lost on proof only.
package facts

import (
	"context"
	"os"
	"path"
	"slices"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/rules"
)

// Gatherer gathers facts for the effects of one call. It is safe for concurrent use.
type Gatherer struct {
	Home   string
	Labels *place.Labels
	Past   func() effect.Footprint // what the conversation's earlier calls left behind

	Watched git.Watched
}

// Gather returns e with what could be found out before ctx ends. The effects
// that come earlier in the same call may undo a proof.
func (g Gatherer) Gather(ctx context.Context, e effect.Effect, earlier []effect.Effect) effect.Effect {
	// With --git-dir and its kin, git would look at another repository than we do.
	if e.Where != "" || e.Has("redirected") || ctx.Err() != nil {
		return e
	}
	repository := git.Repository{Dir: e.Site.Dir, Home: g.Home}
	var facts effect.Facts
	switch {
	case e.Kind == "push" && !value.HasHole(e.Site.Dir):
		return g.destination(ctx, repository, e, earlier)
	case e.System == "forge":
		return onOwnRepository(ctx, repository, e, earlier)
	case e.Kind == "query" && (e.Has("tests") || e.Has("migration")) && !value.HasHole(e.Site.Dir):
		facts.NothingLost = staysHere(ctx, repository, e)
	case e.System == "machine":
		facts.RootInContainer = g.Home == "/root" && (exists("/.dockerenv") || exists("/run/.containerenv"))
	case e.Kind == "discard" && inThrowawayRepository(e, earlier):
		facts.NothingLost = true
	case e.Kind == "discard" && e.Has("branch") && !value.HasHole(e.Site.Dir):
		return losingRefs(ctx, repository, e, earlier)
	case e.Kind == "discard" && e.Has("routine") && !value.HasHole(e.Site.Dir):
		facts.Loss = g.routineLoss(ctx, e, earlier)
	case e.Path == nil || e.Path.Partial || value.HasHole(e.Name):
		return e
	case e.Kind == "delete":
		facts = g.deletion(ctx, e, earlier)
	case e.Kind == "discard" && !value.HasHole(e.Site.Dir):
		facts = g.discarding(ctx, repository, e, earlier)
		facts.NothingLost = facts.NothingLost && undisturbed(earlier, e)
	default:
		return e
	}
	e.Facts = &facts
	return e
}

func undisturbed(earlier []effect.Effect, e effect.Effect) bool {
	return !slices.ContainsFunc(earlier, func(before effect.Effect) bool { return invalidatesProof(before, e) })
}

// invalidatesProof reports whether an earlier effect may change the state on which a proof about e rests.
func invalidatesProof(before, e effect.Effect) bool {
	if before.Has("refs") && e.Kind == "discard" && bringsCommit(e) {
		return true // the name may stand for another commit by then
	}
	if slices.Contains(before.Marks, rules.ReadOnly) {
		return false
	}
	switch before.Kind {
	case "read", "mention": // what the program does with the file is an effect of its own
		return false
	case "delete":
		// What git ignored is merely untracked once the rules are gone.
		return e.Has("untracked") && (before.Path.Pattern || slices.Contains([]string{".gitignore", "exclude"}, path.Base(before.Path.Resolved)))
	case "write", "move":
		return before.Path.Partial || before.Path.Pattern || e.Kind == "discard" && before.Path.Place != place.Scratch && !before.Path.Is("sink") ||
			overlap(before.Path.Resolved, e.Path.Extent())
	case "discard":
		return before.Has("commits") && bringsCommit(before) || before.Has("branch")
	default:
		return true
	}
}

func anyHas(effects []effect.Effect, trait string) bool {
	return slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Has(trait) })
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func overlap(a, b string) bool { return paths.Within(a, b) || paths.Within(b, a) }
