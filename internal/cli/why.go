package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/rules"
)

// Explanation is one row, and what the human did about it afterwards.
type Explanation struct {
	ledger.Row
	Answer  string `json:"answer,omitempty"`  // when the host asked and told us
	Granted bool   `json:"granted,omitempty"` // its code was approved and used

	open bool // its code can still be approved
}

// sequel is what the human did after the rows that are still to be read.
type sequel struct {
	answers ledger.Answers
	used    map[string]bool // codes
}

func newSequel() sequel { return sequel{ledger.Answers{}, map[string]bool{}} }

// explain takes the rows newest first.
func (s sequel) explain(row ledger.Row) Explanation {
	if s.answers.Note(row); !isStopped(row) && row.Code != "" {
		s.used[row.Code] = true
	}
	return Explanation{Row: row, Answer: s.answers.To(row), Granted: isStopped(row) && s.used[row.Code]}
}

func isStopped(row ledger.Row) bool {
	return row.Kind == ledger.Call && decision(row) != string(guard.Pass)
}

// Why finds the row with this id or grant code, or the newest whose id has
// this prefix. With no id it finds the latest call that was stopped, or failing that the
// latest that needed a say-so.
func Why(state, id string) (Explanation, error) {
	id = strings.ToLower(id)
	later := newSequel()
	var explanation *Explanation
	err := ledger.In(state).Backward(func(row ledger.Row) bool {
		explained, stopped := later.explain(row), isStopped(row)
		exact := id == "" && stopped || id != "" && (strings.HasPrefix(row.ID, id) || stopped && row.Code == id)
		if exact || id == "" && explanation == nil && row.Level >= rules.Broad {
			explanation, explained.open = &explained, canApprove(state, row)
		}
		return !exact
	})
	switch {
	case err != nil:
		return Explanation{}, err
	case explanation != nil:
		return *explanation, nil
	case id == "":
		return Explanation{}, errors.New(`the ledger holds no call that needed your say-so; "sayso log" lists the rest`)
	}
	return Explanation{}, fmt.Errorf(`the ledger holds no row %q; "sayso log" lists the ids`, id)
}

// Write prints the explanation as labelled fields.
func (s Explanation) Write(w io.Writer) error {
	colors := ColorsFor(w)
	var text strings.Builder
	field := func(label, value string) {
		if value = strings.TrimSpace(value); value != "" {
			// A line of the value must not look like a field.
			value = strings.ReplaceAll(mask.Terminal(value), "\n", "\n"+strings.Repeat(" ", 13))
			fmt.Fprintf(&text, "%s %s\n", colors.Dim(fmt.Sprintf("%-12s", label)), value)
		}
	}
	fmt.Fprintf(&text, "%s  %s\n\n", colors.forDecision(decision(s.Row))(mask.Terminal(cmp.Or(s.Decision, string(s.Kind)))), mask.Terminal(s.Cause))
	if s.Observed != "" {
		field("observe mode", "it ran; the decision would have been "+s.Observed)
	}
	field("call", s.Text)
	field("folder", s.Dir)
	field("when", s.Time.Local().Format(time.DateTime))
	field("host", s.Host+" "+s.Tool)
	field("conversation", s.Conversation)
	field("id", s.ID)
	for _, f := range s.Findings {
		field("finding", strings.ReplaceAll(f.String(), "\n  ", "\n"))
	}
	for _, authority := range s.Authority {
		field("allowed by", strings.TrimSpace(authority.Kind+" "+authority.ID)+": "+authority.Text)
	}
	field("kept", s.Kept)
	if s.Approved {
		field("approved", "the host was told not to ask")
	}
	field("you", s.humanResponse())
	field("next time", s.exceptionHint())
	if s.Jev != nil {
		text.WriteString("\n")
		describeExchange(*s.Jev, field)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (s Explanation) humanResponse() string {
	switch {
	case s.Answer != "":
		return "answered " + s.Answer
	case s.Granted:
		return "approved it once, with code " + s.Code
	case s.open:
		return "can approve it once: sayso allow " + s.Code
	case s.Decision == string(guard.Ask):
		return "were asked; the host has not told sayso the answer"
	}
	return ""
}

// exceptionHint says how to let such calls pass in future.
func (s Explanation) exceptionHint() string {
	if len(s.Findings) == 0 || s.Level == rules.Forbidden || decision(s.Row) == string(guard.Pass) {
		return ""
	}
	if s.Exceptions == nil {
		return fmt.Sprintf("No narrow exception is known for this call. One with rule = %q would let all that meets that rule pass.", s.Findings[0].Rule)
	}
	return fmt.Sprintf("To let such calls pass, run `sayso allow --always %s`. It adds this to your settings:\n%s%s",
		s.ID, settings.ExceptionText(s.Exceptions), settings.ExceptionReach(s.Exceptions))
}

func describeExchange(exchange ledger.Exchange, field func(label, value string)) {
	if reply := exchange.Reply; reply == nil {
		field("Jev", fmt.Sprintf("no answer after %d ms", exchange.Millis))
	} else {
		field("Jev", fmt.Sprintf("%s, %d ms, %d tokens, $%.6f", reply.Model, exchange.Millis, reply.Usage.InputTokens, reply.Usage.Cost))
		var lines []string
		for _, id := range slices.Sorted(maps.Keys(reply.Answers)) {
			lines = append(lines, id+": "+describeAnswer(reply.Answers[id]))
		}
		field("answers", strings.Join(lines, "\n"))
	}
	if exchange.P != nil {
		field("thresholds", fmt.Sprintf("pass from %v, ask from %v", exchange.Allow, exchange.Ask))
	}
	var shown bytes.Buffer
	if json.Indent(&shown, exchange.Shown, "", "  ") == nil {
		field("was shown", shown.String())
	}
}

func describeAnswer(answer jev.Answer) string {
	if answer.Type == jev.TypeNoul {
		return fmt.Sprint(answer.Noul)
	}
	options := slices.SortedFunc(maps.Keys(answer.Probabilities), func(a, b string) int {
		return cmp.Or(cmp.Compare(answer.Probabilities[b], answer.Probabilities[a]), cmp.Compare(a, b))
	})
	for i, option := range options {
		options[i] = fmt.Sprint(option, " ", answer.Probabilities[option])
	}
	return strings.Join(options, ", ")
}
