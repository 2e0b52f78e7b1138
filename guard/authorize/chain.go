// Package authorize looks for the human's say-so for a call of level 2 or 3.
//
// A [Chain] puts a [Request] to each [Authorizer] in turn, and the first with an
// opinion decides. There is one authorizer a file: [Grant], [EarlierRefusal], [Jev],
// and [Around] Jev, the standing yes and the plain request that settle a [Repeatable] act.
package authorize

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/memory"
)

// Authorizer is one way in which the human may have allowed or refused a call.
type Authorizer interface {
	Authorize(context.Context, Request) Opinion
}

// Request is a call that needs the human's say-so.
type Request struct {
	ID       string // of its row in the ledger
	Call     call.Call
	Findings []finding.Finding // those of level 2 and 3
	Switches bool              // the call may check out another branch

	History    call.History // without the messages that say "sayso allow CODE"
	HistoryErr error        // why History is empty, if it could not be read
	Codes      []string     // the codes in those of them that came last

	Subject string // what a one-time grant for this call is bound to
	Memory  memory.Conversation
	DryRun  bool // nothing may be spent or stored
}

// Opinion is what an [Authorizer] makes of a request.
type Opinion struct {
	// Outcome is empty when the authorizer leaves the call to the next one.
	Outcome Outcome
	// Cause says why. Without an Outcome it may say why there is none.
	Cause string

	Refused map[string]memory.Refusal // the effects to remember as not passed, by [memory.Digest] of their key
	Code    string                    // of the grant that was spent
	Jev     *ledger.Exchange          // set when Jev was asked

	Authority []ledger.Authority // what settled its repeatable acts

	keyless bool // Jev has no opinion because there is no key
}

// Chain is the authorizers in the order in which they are tried.
type Chain []Authorizer

// Decide returns the first opinion that has an outcome, and stores what that
// refuses. When none has, the human is asked, and told the last cause given.
func (chain Chain) Decide(ctx context.Context, r Request) Opinion {
	var opinion Opinion
	for _, authorizer := range chain {
		next := authorizer.Authorize(ctx, r)
		next.Cause, next.Jev = cmp.Or(next.Cause, opinion.Cause), cmp.Or(next.Jev, opinion.Jev)
		if opinion = next; opinion.Outcome != "" {
			break
		}
	}
	if opinion.Outcome == "" {
		opinion.Outcome, opinion.Refused = Ask, r.refusals(nil)
	}
	return r.remember(opinion)
}

func (r Request) remember(opinion Opinion) Opinion {
	// A pass is stored as well, to prove that an earlier refusal could have been. Spending a grant has proved it.
	passed := opinion.Outcome == Pass && opinion.Code == ""
	if r.DryRun || !passed && len(opinion.Refused) == 0 {
		return opinion
	}
	err := r.Memory.Remember(memory.Decision{CallID: r.Call.ID, Position: r.position(), Refused: opinion.Refused})
	if err != nil && passed {
		opinion.Outcome, opinion.Cause = Ask, fmt.Sprint("the state folder cannot be written, so a refusal may have been lost: ", err)
	}
	return opinion
}

// refusals gives each risky effect its earlier refusal, or else [memory.Undecided].
func (r Request) refusals(earlier map[string]memory.Refusal) map[string]memory.Refusal {
	refusals := map[string]memory.Refusal{}
	for _, f := range r.Findings {
		key := memory.Digest(f.Key())
		var whole memory.Refusal // of the loss that this is a step towards
		if facts := f.Effect.Facts; facts != nil {
			whole = earlier[memory.Digest(facts.Refused)]
		}
		refusals[key] = cmp.Or(earlier[key], whole, memory.Undecided)
	}
	return refusals
}

// position is zero when the history could not be read.
func (r Request) position() memory.Position {
	if r.HistoryErr != nil {
		return memory.Position{}
	}
	return memory.Position{Message: messageID(r.History, len(r.History.Messages)-1), Adopted: len(r.History.Adopted)}
}

// messageID identifies the message at i, or with -1 the start of the conversation.
func messageID(history call.History, i int) string {
	var message call.Message
	if i >= 0 {
		message = history.Messages[i]
		// The count shrinks when a host compacts, so it is used only when there is no id.
		message.ID = cmp.Or(message.ID, fmt.Sprint(i+1))
	}
	return memory.Digest(message.ID, message.Text)
}
