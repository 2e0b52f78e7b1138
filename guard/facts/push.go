package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/internal/git"
)

// destination works out where a push goes, which most pushes leave unsaid. It
// also names the effect after it, so that every spelling has the same target.
func destination(ctx context.Context, repository git.Repository, e effect.Effect, earlier []effect.Effect) effect.Effect {
	var given []string
	if e.Name != e.Program {
		given = strings.Fields(e.Name)
	}
	if len(given) > 2 || e.Has("many") {
		return e
	}
	given = append(given, "", "")
	remote, refspec := given[0], given[1]
	branch := strings.TrimPrefix(strings.TrimPrefix(refspec[strings.Index(refspec, ":")+1:], "+"), "refs/heads/")
	current := branch == "" || branch == "HEAD"
	if current && slices.ContainsFunc(earlier, func(before effect.Effect) bool { return before.Has("switch") }) {
		return e
	}

	known := repository.Remotes(ctx)
	remote = cmp.Or(remote, known.PushRemote, "origin")
	if upstream, ok := strings.CutPrefix(known.PushRef, "refs/remotes/"+remote+"/"); ok && branch == "" {
		branch = upstream
	} else if current {
		branch = known.Branch
	}
	if branch == "" || strings.Contains(branch, "*") {
		return e
	}
	e.Name = remote + " " + branch
	e.Host = effect.HostOf(cmp.Or(known.URLs[remote], remote))
	if e.Host == remote || e.Host == "localhost" || strings.Trim(e.Host, ".") == "" { // a folder
		e.Host = ""
	}
	head := known.Heads[remote]
	e.Identity = effect.Identity{"remote": remote, "branch": branch}
	e.Facts = &effect.Facts{DefaultBranch: branch == head || head == "" && (branch == "main" || branch == "master")}
	return e
}
