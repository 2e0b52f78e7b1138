package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/rules"
)

const maxExample = 100

// tally counts what workers found, in whatever order they finish.
type tally struct {
	mu            sync.Mutex
	gated         []gated
	total         Counts
	rules         map[string]*Rule
	conversations map[[2]string]*Conversation
}

func newTally() *tally {
	return &tally{rules: map[string]*Rule{}, conversations: map[[2]string]*Conversation{}}
}

func (t *tally) count(j job, found guard.Inspection, err error) {
	if err != nil { // the guard would ask
		found.Level = rules.Broad
		found.Findings = []finding.Finding{{Rule: rules.Rule{ID: "(not examined)", Level: rules.Broad, Reason: err.Error()}}}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	c := t.conversations[[2]string{j.call.Host, j.call.Conversation}]
	if c == nil {
		c = &Conversation{Host: j.call.Host, ID: mask.Line(j.call.Conversation, maxExample), Project: mask.Terminal(j.call.Project), Rules: map[string]int{}}
		t.conversations[[2]string{j.call.Host, strings.Clone(j.call.Conversation)}] = c
	}
	t.total.add(found.Level)
	c.add(found.Level)
	if found.Level >= rules.Broad && found.Level != rules.Forbidden {
		risky := slices.DeleteFunc(slices.Clone(found.Findings), func(f finding.Finding) bool { return f.Level < rules.Broad })
		t.gated = append(t.gated, gated{j, risky, c})
	}

	counted := map[string]bool{}
	for _, f := range found.Findings {
		if f.Level < rules.Broad || counted[f.ID] {
			continue
		}
		counted[f.ID] = true
		c.Rules[f.ID]++
		rule := t.rules[f.ID]
		if rule == nil {
			rule = &Rule{ID: f.ID, Level: ledger.LevelName(f.Level), Reason: mask.Line(f.Reason, 3*maxExample)}
			t.rules[f.ID] = rule
		}
		if rule.Calls++; rule.Calls == 1 || j.order < rule.order {
			rule.order, rule.Example = j.order, mask.Line(cmp.Or(f.Effect.Site.Text, j.call.Text()), maxExample)
		}
	}
}

func (c *Counts) add(level rules.Level) {
	c.Calls++
	if level == rules.Forbidden {
		c.Denied++
	} else if level >= rules.Broad {
		c.Gated++
	}
}

func (t *tally) report(ctx context.Context, files int, unread []string) *Report {
	suggestions := t.countPrompts(ctx)
	r := &Report{Counts: t.total, Files: files, Suggestions: suggestions, Unread: unread}
	r.Rules = slices.AppendSeq([]*Rule{}, maps.Values(t.rules))
	slices.SortFunc(r.Rules, func(a, b *Rule) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.ID, b.ID)) })
	r.Conversations = slices.AppendSeq([]*Conversation{}, maps.Values(t.conversations))
	slices.SortFunc(r.Conversations, func(a, b *Conversation) int {
		return cmp.Or(b.Denied-a.Denied, b.Prompts-a.Prompts, b.Gated-a.Gated, cmp.Compare(a.Host+a.ID, b.Host+b.ID))
	})
	return r
}
