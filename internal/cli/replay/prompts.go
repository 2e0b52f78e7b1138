package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/rules"
)

const maxSuggestions = 3

// gated is a call that needed a say-so.
type gated struct {
	job
	risky        []finding.Finding
	conversation *Conversation
}

// talk is what the guard would have known of one conversation.
type talk struct {
	history   call.History
	approvals memory.Approvals
}

// countPrompts goes through the gated calls in order, with no key and a yes to every prompt.
func (t *tally) countPrompts(ctx context.Context) []*Suggestion {
	slices.SortFunc(t.gated, func(a, b gated) int { return a.order - b.order })
	talks, saved := map[*Conversation]*talk{}, map[string]*Suggestion{}
	for _, g := range t.gated {
		if talks[g.conversation] == nil {
			talks[g.conversation] = &talk{}
		}
		if !talks[g.conversation].asks(ctx, g) {
			continue
		}
		t.total.Prompts++
		g.conversation.Prompts++
		if exceptions := ledger.Narrowest(g.risky); len(exceptions) == 1 && !slices.ContainsFunc(g.risky, isWorthAsking) {
			text := settings.ExceptionText(exceptions)
			saved[text] = cmp.Or(saved[text], &Suggestion{Exception: text})
			saved[text].Prompts++
		}
	}
	suggestions := slices.DeleteFunc(slices.AppendSeq([]*Suggestion{}, maps.Values(saved)), func(s *Suggestion) bool { return s.Prompts < 2 })
	slices.SortFunc(suggestions, func(a, b *Suggestion) int { return cmp.Or(b.Prompts-a.Prompts, cmp.Compare(a.Exception, b.Exception)) })
	return suggestions[:min(len(suggestions), maxSuggestions)]
}

// isWorthAsking holds for what no report should talk anyone out of.
func isWorthAsking(f finding.Finding) bool {
	return f.Level > rules.Broad || slices.Contains([]string{"show", "delete", "discard"}, f.Effect.Kind)
}

func (t *talk) asks(ctx context.Context, g gated) bool {
	if g.call.History != nil { // a subagent's file has none, and comes after its parent's
		if history, _ := g.call.History(ctx); history.Messages != nil {
			t.history = history
		}
	}
	r := authorize.Request{Call: g.call, Findings: g.risky, History: t.history, Switches: true} // level 1 calls are not seen here
	if used, ok := g.project.repeatable.Settle(r, g.risky, t.approvals); ok {
		t.approvals.Add(memory.Event{Used: used})
		return false
	}
	id := fmt.Sprint(g.order)
	t.approvals.Add(memory.Event{Offered: g.project.repeatable.Offered(r), CallID: id})
	t.approvals.Add(memory.Event{Yes: true, CallID: id})
	return true
}
