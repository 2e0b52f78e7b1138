package guard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
)

// How much of a call "sayso allow" shows.
const (
	maxOfferText     = 8 << 10
	maxOfferFindings = 50
)

// grantSubject binds a grant to the exact call, its folder and conversation,
// the scripts it runs, and its targets as they resolve now: the same command can
// later name another branch, or follow a new symbolic link.
func (ev *evaluation) grantSubject(risky []finding.Finding) string {
	targets := make([]string, len(risky))
	for i, f := range risky {
		targets[i] = f.Key()
	}
	slices.Sort(targets)
	scripts := map[string]string{}
	maps.Copy(scripts, ev.inspection.Scripts) // nil and empty must not differ
	return memory.Digest("call", ev.call.Conversation, ev.call.Dir, ev.call.Actions, scripts, targets)
}

// offerGrant gives a denied call a code. Without a usable state folder it gets none.
func (ev *evaluation) offerGrant() {
	if ev.subject == "" {
		return
	}
	text := mask.Clip(mask.Terminal(mask.Secrets(ev.call.Text())), maxOfferText)
	what := []string{
		"Call:\n  | " + strings.ReplaceAll(text, "\n", "\n  | "),
		"Folder: " + mask.Line(ev.call.Dir, maxCause),
		"Conversation: " + mask.Terminal(mask.Clip(ev.call.Host+" "+ev.call.Conversation, maxCause)),
	}
	found := lossesFirst(ev.Findings)
	for _, f := range found[:min(len(found), maxOfferFindings)] {
		what = append(what, f.String())
	}
	if more := len(found) - maxOfferFindings; more > 0 {
		what = append(what, fmt.Sprintf("… and %d more.", more))
	}
	if ev.Undoable != "" {
		what = append(what, ev.Undoable)
	}
	if ev.Covers != "" {
		what = append(what, ev.Covers)
	}
	ev.Code, _ = ev.engine.grants.After(ev.said).Offer(ev.subject, strings.Join(what, "\n"))
}

// withoutGrants takes the messages that say "sayso allow CODE" out of the
// history. Each covers only what its offer said, so Jev must not read more
// into it, and it does not count as the human saying something new. It returns
// the codes that no other message has followed, since any may take a grant back.
func withoutGrants(history call.History) (_ call.History, codes []string) {
	history.Messages = slices.DeleteFunc(slices.Clone(history.Messages), func(message call.Message) bool {
		code, ok := memory.CodeIn(message.Text)
		if ok {
			codes = append(codes, code)
		} else {
			codes = nil
		}
		return ok
	})
	return history, codes
}
