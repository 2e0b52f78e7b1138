package claude

import (
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// afterCall is the event for a result.
func afterCall(p pretool.Payload, r *call.Result) hooks.Event {
	// A command is also moved there when it takes too long, or when the human presses Ctrl+B.
	r.Background = p.Response.Get("backgroundTaskId").Str != ""
	var output pretool.Output
	if !wire.NeedsNoHiding(p.Tool) {
		output = pretool.ReadOutput(p.Response)
		r.Output, r.Unread = output.Texts, !p.Response.Exists()
	}
	return hooks.Event{Result: r, Show: func(texts []string) []byte {
		switch {
		case texts == nil:
			return nil
		case r.Failed:
			return pretool.Unhidden("Claude Code", texts)
		}
		return pretool.Encode(map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": pretool.After, "updatedToolOutput": output.With(texts)}})
	}}
}
