package guard

import (
	"context"
	"errors"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/memory"
)

// Finished takes note of what a call has changed, whether or not it failed.
// If the guard asked about it, the human must have said yes.
func (e *Engine) Finished(ctx context.Context, r call.Result) (err error) {
	e.conversation(r.Conversation).Ended(r.ID)
	if store, on := e.Undo(); on && r.ID != "" && !r.Background {
		if r.Outer != "" {
			store.Discard(r.Conversation, r.Outer)
		}
		err = store.Finish(ctx, r.Conversation, r.ID, r.Took)
	}
	if page := authorize.PageIn(r.Output); page != "" && r.ID != "" {
		e.conversation(r.Conversation).Note(memory.Event{Page: page, CallID: r.ID})
	}
	if e.conversation(r.Conversation).CloseAsk(r.ID) {
		err = errors.Join(err, e.recordAnswer(r.Conversation, r.ID, true, true))
	}
	return err
}

// Starting is for a host that says when the human has let a call run, and waits.
// What they saved while the question was open is kept, and does not count as the call's change.
func (e *Engine) Starting(ctx context.Context, conversation, callID string) error {
	if store, on := e.Undo(); on {
		return store.Start(ctx, conversation, callID)
	}
	return nil
}

// Answered records what the human chose when the host asked about a call.
// After a no, its effects stay refused until the human says something new.
// An answer that is known already, or to a question of the host's own, is ignored.
func (e *Engine) Answered(conversation, callID string, yes bool) error {
	wasOpen := e.conversation(conversation).CloseAsk(callID)
	if store, on := e.Undo(); on && wasOpen && !yes {
		store.Discard(conversation, callID)
	}
	return e.recordAnswer(conversation, callID, yes, wasOpen)
}

func (e *Engine) recordAnswer(conversation, callID string, yes, wasOpen bool) error {
	isNew, err := e.conversation(conversation).Answer(callID, yes)
	if !isNew && !wasOpen {
		return err
	}
	e.conversation(conversation).Note(memory.Event{CallID: callID, Yes: yes, No: !yes})
	row := ledger.Row{Kind: ledger.Answer, Conversation: conversation, CallID: callID, Decision: ledger.No}
	if yes {
		row.Decision = ledger.Yes
		e.conversation(conversation).AllowCall(callID)
	}
	_, appendErr := e.ledger.Append(row)
	return errors.Join(err, appendErr)
}
