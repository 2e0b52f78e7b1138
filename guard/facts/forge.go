package facts

import (
	"context"
	"maps"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// onOwnRepository completes the identity of an act on a forge from the remote, as the forge's CLI would.
func onOwnRepository(ctx context.Context, repository git.Repository, e effect.Effect, earlier []effect.Effect) effect.Effect {
	if value.HasHole(e.Site.Dir) {
		return e
	}
	own := effect.Identity{}
	own.SetRepository(baseRepository(ctx, repository))
	if own["forge"] == "" { // the remote is a folder, or there is none
		cli, _, _ := strings.Cut(e.Program, " ")
		if e.Identity["repository"] == "" || defaultForges[cli] == "" {
			return e
		}
		own = effect.Identity{"forge": defaultForges[cli]}
	}
	base := maps.Clone(own)
	maps.Copy(own, e.Identity)
	e.Identity = own
	e.Facts = &effect.Facts{OwnRemote: own["forge"] == base["forge"] && own["repository"] == base["repository"] && !anyHas(earlier, "reroutes")}
	return e
}

var defaultForges = map[string]string{"gh": "github.com", "glab": "gitlab.com"}

// baseRepository is the address of the remote that `gh repo set-default` chose, or else that gh prefers by its name.
func baseRepository(ctx context.Context, repository git.Repository) string {
	settings, _ := repository.Config(ctx, nil) // no remotes, no identity
	urls, preferred := map[string]string{}, []string{"upstream", "github", "origin"}
	for _, setting := range settings {
		key, text, _ := strings.Cut(setting, "\n")
		key, isRemote := strings.CutPrefix(key, "remote.")
		if !isRemote || !strings.HasSuffix(key, ".url") && !strings.HasSuffix(key, ".gh-resolved") {
			continue
		}
		if remote, ok := strings.CutSuffix(key, ".url"); ok {
			urls[remote], preferred = text, append(preferred, remote)
		} else if remote = strings.TrimSuffix(key, ".gh-resolved"); text == "base" {
			preferred = append([]string{remote}, preferred...)
		} else {
			return effect.HostOf(urls[remote]) + "/" + text
		}
	}
	for _, remote := range preferred {
		if urls[remote] != "" {
			return urls[remote]
		}
	}
	return ""
}
