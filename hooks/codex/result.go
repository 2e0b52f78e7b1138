package codex

import (
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// afterCall is the event for a result. Codex takes no new output from a hook. But when one
// says not to continue, the model gets its reason in the place of the output, and the turn goes on.
func afterCall(p pretool.Payload, r *call.Result) hooks.Event {
	r.Outer = p.OuterID // the command of a patch in a here-document
	output := pretool.ReadOutput(p.Response)
	if p.Tool != "request_user_input" { // the human's own answer
		r.Output, r.Unread = output.Texts, !p.Response.Exists()
	}
	return hooks.Event{Result: r, Show: func(texts []string) []byte {
		if texts == nil {
			return nil
		}
		reason := texts[0]
		if p.Response.Type != gjson.String {
			reason = string(output.With(texts))
		}
		return pretool.Encode(map[string]any{"continue": false, "stopReason": reason})
	}}
}
