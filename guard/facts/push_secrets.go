package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// maxPushedBytes bounds the patches of a push that are looked at.
const maxPushedBytes = 8 << 20

// secretsOf looks through the commits that the remote is not known to have, and those that the call makes first.
func (g Gatherer) secretsOf(ctx context.Context, repository git.Repository, p *push, earlier []effect.Effect, facts *effect.Facts) {
	for _, e := range earlier {
		if e.Kind == "commit" && e.Facts != nil {
			facts.Secret = e.Facts.Secret
			return
		}
	}
	if p.sources == nil {
		return
	}
	sources := slices.Clone(p.sources)
	for i, source := range sources {
		if value.HasHole(source) { // any branch may be meant
			sources[i] = "--branches"
		}
	}
	args := slices.Concat([]string{"-U0", "--cc", "--ignore-missing"}, sources, []string{"--not", "--remotes=" + p.remote, "--"})
	patch, whole := repository.WithoutIndex().Patch(ctx, "log", args, maxPushedBytes)
	if facts.Unexamined = !whole; !whole { // the files that matter most may still fit
		secret, _ := repository.WithoutIndex().Patch(ctx, "log", append(args, g.Labels.SecretPathspecs()...), maxPushedBytes)
		patch += "\n" + secret
	}
	text := leak.ReadPatch(patch, true, g.Labels.OfRelative)
	facts.Secret = text.Where(text.Secrets())
}

// addSource notes a local ref that is pushed.
func (p *push) addSource(ref string) {
	switch {
	case strings.Contains(ref, "*"):
		p.sources = append(p.sources, "--glob="+ref)
	case !strings.HasPrefix(ref, "-"):
		p.sources = append(p.sources, ref)
	}
}
