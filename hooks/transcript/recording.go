package transcript

import (
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
)

// Recording gathers the prompts of a past conversation, in the order of its rows. It needs no
// marks of who wrote them, since older transcripts have none, so it may serve only a report.
type Recording struct{ builder Builder }

// Add takes a row's text. Hosts put what they add to a conversation themselves in tags.
func (r *Recording) Add(role, text string) {
	if role == "assistant" {
		r.builder.AgentSaid(text)
	} else if role == "user" && !strings.HasPrefix(text, "<") {
		r.builder.HumanSaid("", text)
	}
}

// History returns a [call.Call.History] of the prompts so far.
func (r *Recording) History() func(context.Context) (call.History, error) {
	history := call.History{Messages: slices.Clip(r.builder.messages)}
	return func(context.Context) (call.History, error) { return history, nil }
}
