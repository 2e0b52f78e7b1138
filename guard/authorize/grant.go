package authorize

import (
	"context"
	"fmt"

	"github.com/sayso-guard/sayso/guard/memory"
)

// Grant passes a call that the human approved with "sayso allow", and spends the grant.
type Grant struct{ Grants memory.Grants }

// Authorize implements [Authorizer].
func (g Grant) Authorize(_ context.Context, r Request) Opinion {
	if r.DryRun {
		return Opinion{}
	}
	code, ok := g.Grants.Spend(r.Subject, r.Codes)
	if !ok {
		return Opinion{}
	}
	return Opinion{Outcome: Pass, Cause: fmt.Sprintf("The human approved this once, with code %s.", code), Code: code}
}
