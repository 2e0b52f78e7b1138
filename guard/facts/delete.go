package facts

import (
	"context"
	"os"
	"path"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/internal/git"
)

func (g Gatherer) deletion(ctx context.Context, e effect.Effect, earlier []effect.Effect) effect.Facts {
	target, names := e.Path, e.Path.Reached
	facts := effect.Facts{Ignored: g.ignores(ctx, target)}
	if facts.Ignored && !target.HoldsIrreplaceable() {
		return facts
	}
	if names == nil {
		if names = []string{target.Extent()}; !exists(names[0]) {
			facts.NothingLost = madeBy(earlier, names[0])
			return facts
		}
	}
	var total git.Status
	facts.NothingLost = undisturbed(earlier, e)
	for _, name := range names {
		isCommitted := func(work git.Work) bool { return work == git.Work{Committed: true} }
		if !target.Pattern && !exists(name+"/.git") && g.Watched.Shows(ctx, name, isCommitted) {
			continue
		}
		// Asked from the parent, git sees a repository at the target as a folder it does not track.
		status, err := git.Repository{Dir: path.Dir(name), Home: g.Home}.Status(ctx, ":(literal)"+path.Base(name))
		total.AddFiles(status)
		if target.Is("ambiguous") && target.Reached != nil && !target.HoldsIrreplaceable() && len(status.Changed) == 0 {
			// Under such a name, what git ignores is a build's output.
			status.Tracked, status.Ignored = max(status.Tracked, 1), nil
		}
		// A pattern may lead through a link to files that git knows nothing of.
		committed := err == nil && !exists(name+"/.git") && status.Committed() && (status.Links == 0 || !target.Pattern)
		facts.NothingLost = facts.NothingLost && (committed || len(status.Ignored)+len(status.Changed) == 0 && g.isAgentsOwn(ctx, name)) && ctx.Err() == nil
	}
	if !target.Pattern || target.Contents || target.Reached != nil {
		facts.Loss = g.loss(total, 0)
	}
	return facts
}

// ignores reports whether the repository's rules ignore all that the target reaches, or the
// folder that it would be. Only a name that may be a build's output is worth the question.
func (g Gatherer) ignores(ctx context.Context, target *place.Path) bool {
	names := target.Reached
	if names == nil && target.Named() == target.Extent() {
		names = []string{target.Named()}
	}
	if !target.Is("output") || target.Tracked || target.Unignored || names == nil || target.Exists && !target.Folder {
		return false
	}
	args := []string{"check-ignore", "--"}
	for _, name := range names {
		args = append(args, name+"/")
	}
	dir := path.Dir(names[0])
	for !exists(dir) && dir != path.Dir(dir) {
		dir = path.Dir(dir)
	}
	ignored, err := git.Repository{Dir: dir, Home: g.Home}.Run(ctx, args...)
	return err == nil && strings.Count(ignored, "\n")+1 == len(names)
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}
