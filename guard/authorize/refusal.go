package authorize

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sayso-guard/sayso/guard/memory"
)

// EarlierRefusal repeats a denial or an ask until the human says something new.
// Jev's answers to one request vary, so an agent could otherwise retry until one passes.
type EarlierRefusal struct {
	// Settled ends a doubt to which the human has since given a standing yes.
	Settled Repeatable
}

// Authorize implements [Authorizer].
func (e EarlierRefusal) Authorize(_ context.Context, r Request) Opinion {
	earlier, err := r.Memory.Refusals(r.position())
	if err != nil {
		return Opinion{Outcome: Ask, Cause: fmt.Sprint("the state folder cannot be read, so earlier refusals are not known: ", err)}
	}
	refused := r.refusals(earlier)
	switch kinds := slices.Collect(maps.Values(refused)); {
	case slices.Contains(kinds, memory.Denied):
		return Opinion{Outcome: Deny, Cause: "This was refused earlier in the conversation, and you have said nothing new since."}
	case slices.Contains(kinds, memory.Doubted) && !e.Settled.stands(r, refused):
		return Opinion{Outcome: Ask, Cause: "This was in doubt earlier in the conversation, and you have said nothing new since.", Refused: refused}
	}
	return Opinion{}
}
