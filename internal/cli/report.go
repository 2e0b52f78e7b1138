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

	Ran, Stops calls // the risky calls
}

// calls are the latest of a sort, the newest first.
type calls struct {
	Latest []reportedCall
	All    int
}

type reportedCall struct {
	Explanation
	Faults []ledger.Finding
}

func (c *calls) add(e Explanation) {
	if c.All++; len(c.Latest) < reportedCalls {
		e.Decision, e.Time = decision(e.Row), e.Time.Local()
		faults := slices.DeleteFunc(e.Findings, func(f ledger.Finding) bool { return f.Level < rules.Broad })
		c.Latest = append(c.Latest, reportedCall{e, faults})
	}
}

// WriteReport writes one HTML page, with no script and nothing to fetch, about the
// calls since the given time. The bands are drawn on the chart of probabilities.
func WriteReport(w io.Writer, state string, since time.Time, bands authorize.Bands) error {
	r := &report{Bands: bands, hours: map[time.Time]*Tally{}, rules: map[string]*ruleTally{}}
	later := newSequel()
	err := ledger.In(state).Backward(func(row ledger.Row) bool {
		if row.Time.Before(since) {
			return false
		}
		if explained := later.explain(row); row.Kind == ledger.Call {
			r.add(explained)
		}
		return true
	})
	if err != nil {
		return err
	}
	return template.Must(template.New("").Funcs(template.FuncMap{
		"line":    func(text string) string { return mask.Line(text, 300) },
		"part":    func(text string) string { return mask.Line(text, 600) }, // whole, since the ledger has cut it already
		"level":   ledger.LevelName,
		"percent": func(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) },
	}).Parse(page)).Execute(w, r)
}

// add takes the rows newest first.
func (r *report) add(e Explanation) {
	row := e.Row
	r.Tally.add(row)
	r.addToTimeline(row)
	if row.Kept != "" {
		r.Kept++
	}
	if row.Observed != "" {
		r.Observed++
	}

	counted := map[string]bool{}
	for _, f := range row.Findings {
		if f.Level < rules.Broad || counted[f.Rule] {
			continue
		}
		counted[f.Rule] = true
		rule := cmp.Or(r.rules[f.Rule], &ruleTally{Finding: f})
		r.rules[f.Rule] = rule
		rule.add(row)
		if e.Answer == ledger.Yes || e.Granted {
			rule.Yes++
		} else if e.Answer == ledger.No {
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
	if ran := row.Decision == string(guard.Pass) || e.Answer == ledger.Yes; ran && (row.Level >= rules.Broad || isStopped(row)) {
		r.Ran.add(e)
	} else if isStopped(row) {
		r.Stops.add(e)
	}
}

// addToTimeline puts a row from a clock that was ahead at the start of the period, where the ledger reads it.
func (r *report) addToTimeline(row ledger.Row) {
	at := row.Time.Local()
	if now := time.Now(); at.After(now) {
		at = cmp.Or(r.From, now)
	}
	r.From, r.To = at, cmp.Or(r.To, at)
	hour := time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), 0, 0, 0, time.UTC) // local wall-clock time, in UTC so that every day has 24 hours
	r.hours[hour] = cmp.Or(r.hours[hour], &Tally{})
	r.hours[hour].add(row)
}

// RuleCount counts the rules that a call met.
func (r *report) RuleCount() int { return len(r.rules) }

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
