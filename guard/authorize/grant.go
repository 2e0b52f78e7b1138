package authorize

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sayso-guard/sayso/guard/memory"
)

// Grant passes a call that the human approved with "sayso allow", and spends the grant.
// Any later message of theirs ends it.
type Grant struct{ Grants memory.Grants }

// Authorize implements [Authorizer].
func (g Grant) Authorize(_ context.Context, r Request) Opinion {
	if r.DryRun {
		return Opinion{}
	}
	code, ok := g.Grants.After(r.Said()).Spend(r.Subject, r.Codes)
	if !ok {
		return Opinion{}
	}
	r.Memory.Note(memory.Event{Subject: r.Subject, Yes: true})
	return Opinion{Outcome: Pass, Cause: fmt.Sprintf("You approved this once, with code %s.", code), Code: code}
}

// Said identifies the human's newest message, for [memory.Grants.After].
func (r Request) Said() string { return cmp.Or(r.position().Message, "unread") }
