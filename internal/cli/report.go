package cli

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/rules"
)

//go:embed report.html
var page string

const (
	reportedRules = 15
	reportedCalls = 50
	bins          = 20 // of Jev's probabilities
)

// Tally counts calls by what became of them.
type Tally struct{ Routine, Authorized, Asked, Denied int }

func (t *Tally) add(row ledger.Row) {
	switch {
	case decision(row) == string(guard.Deny):
		t.Denied++
	case decision(row) == string(guard.Ask):
		t.Asked++
	case row.Level >= rules.Broad:
		t.Authorized++
	default:
		t.Routine++
	}
}

// Stopped counts the calls that interrupted someone.
func (t Tally) Stopped() int { return t.Asked + t.Denied }

// Calls counts them all.
func (t Tally) Calls() int { return t.Routine + t.Authorized + t.Stopped() }

type ruleTally struct {
	ledger.Finding
	Tally
	Yes, No int // the human's answers
}

// report is what the page shows.
type report struct {
	Tally
	Observed int
	Kept     int // the calls for which undo kept something
	From, To time.Time

	Requests, Unanswered int
	Cost                 float64
	Bands                authorize.Bands

	hours         map[time.Time]*Tally
	probabilities [bins]Tally
	millis        []int64
	rules         map[string]*ruleTally
	stopped       []Explanation
}

// WriteReport writes one HTML page, with no script and nothing to fetch, about the
// calls since the given time. The bands are drawn on the chart of probabilities.
func WriteReport(w io.Writer, state string, since time.Time, bands authorize.Bands) error {
	r := &report{Bands: bands, hours: map[time.Time]*Tally{}, rules: map[string]*ruleTally{}}
	answers := ledger.Answers{}
	err := ledger.In(state).Backward(func(row ledger.Row) bool {
		if row.Time.Before(since) {
			return false
		}
		if answers.Note(row); row.Kind == ledger.Call {
			r.add(row, answers.To(row))
		}
		return true
	})
	if err != nil {
		return err
	}
	return template.Must(template.New("").Funcs(template.FuncMap{
		"line":    func(text string) string { return mask.Line(text, 300) },
		"level":   ledger.LevelName,
		"percent": func(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) },
	}).Parse(page)).Execute(w, r)
}

// add takes the rows newest first.
func (r *report) add(row ledger.Row, answer string) {
	r.Tally.add(row)
	at := row.Time.Local()
	r.From, r.To = at, cmp.Or(r.To, at)
	if row.Kept != "" {
		r.Kept++
	}
	if row.Observed != "" {
		r.Observed++
	}
	hour := time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), 0, 0, 0, time.UTC) // local wall-clock time, in UTC so that every day has 24 hours
	r.hours[hour] = cmp.Or(r.hours[hour], &Tally{})
	r.hours[hour].add(row)

	counted := map[string]bool{}
	for _, f := range row.Findings {
		if f.Level < rules.Broad || counted[f.Rule] {
			continue
		}
		counted[f.Rule] = true
		rule := cmp.Or(r.rules[f.Rule], &ruleTally{Finding: f})
		r.rules[f.Rule] = rule
		rule.add(row)
		switch answer {
		case ledger.Yes:
			rule.Yes++
		case ledger.No:
			rule.No++
		}
	}

	if row.Jev != nil {
		r.Requests++
		if row.Jev.Reply == nil || row.Jev.P == nil {
			r.Unanswered++
		} else {
			r.Cost += row.Jev.Reply.Usage.Cost
			r.millis = append(r.millis, row.Jev.Millis)
			// Thresholds are inclusive, so 0.85 must fall to the right of its line.
			r.probabilities[min(max(int(*row.Jev.P*bins+1e-9), 0), bins-1)].add(row)
		}
	}
	if decision(row) != string(guard.Pass) && len(r.stopped) < reportedCalls {
		row.Decision, row.Time = decision(row), at
		r.stopped = append(r.stopped, Explanation{Row: row, Answer: answer})
	}
}

// Latest lists the last calls that were stopped, the newest first.
func (r *report) Latest() []Explanation { return r.stopped }

// Noisiest lists the rules that stopped the most calls.
func (r *report) Noisiest() []*ruleTally {
	sorted := slices.SortedFunc(maps.Values(r.rules), func(a, b *ruleTally) int {
		return cmp.Or(b.Stopped()-a.Stopped(), b.Calls()-a.Calls(), cmp.Compare(a.Rule, b.Rule))
	})
	return sorted[:min(len(sorted), reportedRules)]
}

// MedianMillis is how long Jev took to answer.
func (r *report) MedianMillis() int64 {
	if len(r.millis) == 0 {
		return 0
	}
	slices.Sort(r.millis)
	return r.millis[len(r.millis)/2]
}
