package facts

import (
	"context"
	"os"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// staysHere looks for proof that tests or a migration reach no other machine's database: the host is this
// machine's name or a service of the project's, or the project never names the variables that hold it.
func staysHere(ctx context.Context, repository git.Repository, e effect.Effect) bool {
	if e.Host == "" || value.HasHole(e.Host) {
		return false
	}
	if own, _ := os.Hostname(); strings.EqualFold(own, e.Host) || !strings.ContainsAny(e.Host, ".:") && repository.HasService(ctx, e.Host) {
		return true
	}
	var names []string
	for _, origin := range e.Carries {
		names = append(names, origin.Name)
	}
	return e.Has("ambient") && repository.NeverNames(ctx, names)
}
