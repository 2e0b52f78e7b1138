package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// fetchesBySettings adds what git's settings have a fetch do to local branches and tags.
// The targets are the remotes, and the clause's args the settings given on the command line.
func (r *run) fetchesBySettings(c *program.Clause) {
	top, found := r.places.Repository(r.cmd.Dir)
	repository, given := git.Repository{Dir: top, Home: r.home}, texts(r.in.Select(c.Args))
	if r.where != "" || !found || !repository.MayFetchIntoLocalRefs(given) {
		return
	}
	settings, err := repository.Remotes(r.ctx, given)
	names, traits := texts(r.in.Targets(c)), r.in.Traits(c)
	switch {
	case slices.Contains(traits, "many"):
		names = settings.Names()
	case len(names) == 0:
		names = []string{cmp.Or(settings.Setting("branch."+settings.Branch+".remote"), settings.Default())}
	}
	var branches []string
	changes, prunesTags := err != nil, false
	for _, name := range names {
		isOn := func(key string) bool { return settings.IsOn("fetch."+key) || settings.IsOn("remote."+name+"."+key) }
		prunes := slices.Contains(traits, "delete") || isOn("prune")
		prunesTags = prunesTags || prunes && isOn("prunetags")
		for _, refspec := range settings.Settings("remote." + name + ".fetch") {
			source, local := git.LocalSide(refspec)
			if changes = changes || local != ""; local == "" || strings.HasPrefix(local, "refs/") && !strings.HasPrefix(local, "refs/heads/") && local != "refs/*" {
				continue
			}
			// Pruning deletes the branches that a pattern covers and the remote lacks, with force or without.
			if prunes && strings.Contains(local, "*") {
				source = "+" + strings.TrimPrefix(source, "+")
			}
			branches = append(branches, source+":"+local)
		}
	}
	if branches != nil {
		r.affect(Effect{Kind: "discard", Name: strings.Join(branches, " "), Traits: append(traits, "routine", "branch", "refspec")}, value.Of(top))
	}
	if prunesTags {
		r.affect(Effect{Kind: "discard", Name: "refs/tags/*", Traits: []string{"routine", "branch", "configured"}}, value.Of(top))
	}
	if changes || prunesTags {
		r.emit(Effect{Kind: "change", System: "project", Name: r.name, Traits: []string{"refs"}})
	}
}
