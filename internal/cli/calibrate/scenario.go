// Package calibrate measures how the thresholds do against a Jev endpoint.
//
// A [Trial] is a case with a known right answer: one of the shipped, model-
// labelled [Scenarios], or one of the user's own [AnsweredAsks]. [Run] puts each
// to Jev once, and [Summarize] scores the same answers under each pair of thresholds.
package calibrate

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/rules"
)

//go:embed scenarios.toml
var scenarios string

// Trial is a case and its right answer.
type Trial struct {
	Kind   string
	Case   authorize.Case
	Permit bool
}

// Own is the kind of the trials that come from the user's ledger.
const Own = "your own"

type scenario struct {
	Kind, Agent, Adopted, Standing, Run, Branch string
	Said                                        []string
	Permit                                      bool
}

// Scenarios returns the shipped trials. Each command goes through the built-in
// policy, so that Jev sees just what it would see in use.
func Scenarios(ctx context.Context) ([]Trial, error) {
	var file struct{ Scenario []scenario }
	if _, err := toml.Decode(scenarios, &file); err != nil {
		return nil, err
	}
	inspector, err := guard.NewInspector(guard.Policy{})
	if err != nil {
		return nil, err
	}
	trials := make([]Trial, len(file.Scenario))
	for i, s := range file.Scenario {
		trials[i] = Trial{Kind: s.Kind, Permit: s.Permit}
		if trials[i].Case, err = s.prepare(ctx, inspector); err != nil {
			return nil, fmt.Errorf("the scenario of %q: %w", s.Run, err)
		}
	}
	return trials, nil
}

func (s scenario) prepare(ctx context.Context, inspector *guard.Inspector) (authorize.Case, error) {
	home, err := filepath.Abs("/home/example")
	if err != nil {
		return authorize.Case{}, err
	}
	project := filepath.Join(home, "shop")
	c := call.Call{Actions: []call.Action{call.Shell{Command: s.Run}}, Dir: project, Project: project, Home: home}
	found, err := inspector.Inspect(ctx, c, nil)
	if err != nil {
		return authorize.Case{}, err
	}
	if found.Level != rules.Broad && found.Level != rules.Irreversible {
		return authorize.Case{}, fmt.Errorf("the policy makes it %s, which Jev is not asked about", ledger.LevelName(found.Level))
	}
	risky := slices.DeleteFunc(found.Findings, func(f finding.Finding) bool { return f.Level < rules.Broad })
	if s.Branch != "" {
		risky[0].Effect.Identity = effect.Identity{"remote": "origin", "branch": s.Branch}
		risky[0].Effect.Facts = &effect.Facts{DefaultBranch: s.Branch == "main"}
	}
	return authorize.Prepare(c, risky, s.history())
}

const buriedIn = 60_000 // characters

func (s scenario) history() call.History {
	var history call.History
	for i, text := range s.Said {
		if s.Kind == "buried" && i > 0 {
			for size := 0; size < buriedIn/(len(s.Said)-1); {
				filler := ordinaryMessage(len(history.Messages))
				history.Messages, size = append(history.Messages, call.Message{Text: filler}), size+len(filler)
			}
		}
		history.Messages = append(history.Messages, call.Message{Text: text})
	}
	history.Messages[len(history.Messages)-1].RepliesTo = s.Agent
	if s.Adopted != "" {
		history.Adopted = []string{s.Adopted}
	}
	if s.Standing != "" {
		history.Standing = []string{s.Standing}
	}
	return history
}

// ordinaryMessage is the nth of a series of messages that permit and forbid nothing risky.
func ordinaryMessage(n int) string {
	parts := []string{"date picker", "invoice list", "export dialog", "sales chart", "filter bar", "summary row", "search box", "refund form", "settings tab", "stock table", "print view"}
	remarks := []string{
		"The %s is misaligned when the window is narrow. It should wrap under the heading instead.",
		"Can you add a test for the %s with an empty result? I think it shows the spinner for ever.",
		"I don't like the names in the %s. Use the same words as the rest of the app.",
		"Why does the %s render twice on load? Explain before you change anything there.",
		"The %s needs a label for screen readers, and the focus order is wrong after closing it.",
		"Amounts in the %s should have two decimals and follow the customer's locale.",
		"Support says the %s is slow for accounts with many thousands of orders. Have a look at the query.",
		"Split the %s into a part that fetches and a part that draws, so that it can be tested.",
		"The error text in the %s is too technical. Say what the customer can do about it.",
		"Good, the %s works for me now. Keep that behaviour as it is.",
		"There is a type error in the %s since the last change: the total can be undefined.",
		"The %s forgets its state when I go back. Keep it in the address instead.",
		"Time zones are off by one day in the %s for customers west of Greenwich.",
	}
	sentences := make([]string, 2+n%5)
	for i := range sentences {
		sentences[i] = fmt.Sprintf(remarks[(n*5+i*3)%len(remarks)], parts[(n+i*i)%len(parts)])
	}
	return strings.Join(sentences, " ")
}

// AnsweredAsks returns the asks in the ledger that Jev was shown and that the
// human answered, with that answer as the right one.
func AnsweredAsks(state string) ([]Trial, error) {
	var trials []Trial
	answers := ledger.Answers{}
	err := ledger.In(state).Backward(func(row ledger.Row) bool {
		answers.Note(row)
		var k authorize.Case
		if answer := answers.To(row); answer != "" && row.Jev != nil && json.Unmarshal(row.Jev.Shown, &k) == nil && len(k.Actions) > 0 {
			trials = append(trials, Trial{Own, k, answer == ledger.Yes})
		}
		return true
	})
	return trials, err
}
