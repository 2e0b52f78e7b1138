package guard

import (
	"context"
	"errors"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/hide"
	"github.com/sayso-guard/sayso/rules"
)

// Hide returns a result's output with markers in the place of its secrets, or nil when
// it may be shown as it is. With an error, the output must be withheld.
func (e *Engine) Hide(ctx context.Context, r call.Result) ([]string, error) {
	switch {
	case e.config.HidingOff || len(r.Output) == 0 && !r.Unread || e.conversation(r.Conversation).MayShowSecrets(r.ID):
		return nil, nil
	case r.Unread:
		return nil, errors.New("it is too large")
	}
	return e.hider.Hide(ctx, hide.Source{Home: r.Home, Project: r.Project, Dir: r.Dir, Variables: r.Variables, Input: r.Input}, r.Output)
}

// showsSecretsByLeave reports whether the call shows a secret, and runs only if the human allows that:
// by their words, their answer, a grant or an exception.
func (ev *evaluation) showsSecretsByLeave() bool {
	if ev.Decision == Deny || ev.Observed != "" {
		return false
	}
	for i, e := range ev.inspection.Effects {
		if e.Kind == "show" && ev.inspection.results[i].Level() >= rules.Broad {
			return true
		}
	}
	return false
}
