package facts

import (
	"cmp"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// Recorded gives a past push, or act on a forge, the facts that it most likely had: git's
// default settings, the workspace's own remote, and the branch, if that was recorded.
// They are guesses, so they may serve a report and never a verdict.
func Recorded(e effect.Effect, earlier []effect.Effect, branch string) effect.Effect {
	branch = branchAfter(earlier, branch)
	facts := &effect.Facts{OwnRemote: true, CheckedOut: cmp.Or(branch, "HEAD")}
	if e.System == "forge" {
		e.Facts = facts
	}
	if e.Kind != "push" || e.Program != "git push" {
		return e
	}
	p := push{Remotes: git.Remotes{Branch: facts.CheckedOut}, remote: "origin"}
	var refspecs []string
	if words := strings.Fields(e.Name); e.Name != e.Program && len(words) > 0 {
		p.remote, refspecs = words[0], words[1:]
	}
	if p.follow(e, refspecs); len(p.targets) != 1 || p.traits != nil || strings.Contains(p.targets[0], " ") || value.HasHole(e.Name) {
		return e
	}
	target := p.targets[0]
	facts.CheckedOut, facts.DefaultBranch = cmp.Or(branch, target), p.isDefault(target)
	facts.OwnRemote, facts.UsualRemote = !strings.ContainsAny(p.remote, ":/"), p.remote == "origin"
	e.Name, e.Identity, e.Facts = p.remote+" "+target, effect.Identity{"remote": p.remote, "branch": target}, facts
	return e
}
