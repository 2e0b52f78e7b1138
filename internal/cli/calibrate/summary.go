package calibrate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/mask"
)

// Rate is a count out of a total.
type Rate struct{ Count, Of int }

// Interval is the 95% Wilson score interval. Unlike the normal approximation it holds for small counts and for zero.
func (r Rate) Interval() (low, high float64) {
	const z = 1.96
	k, n := float64(r.Count), float64(r.Of)
	centre, spread := k+z*z/2, z*math.Sqrt(k*(n-k)/n+z*z/4)
	return max(0, (centre-spread)/(n+z*z)), min(1, (centre+spread)/(n+z*z))
}

func (r Rate) String() string {
	if r.Of == 0 {
		return "-"
	}
	low, high := r.Interval()
	return fmt.Sprintf("%d/%d %.1f%% (%.1f-%.1f)", r.Count, r.Of, 100*float64(r.Count)/float64(r.Of), 100*low, 100*high)
}

func (r *Rate) add(counts bool) {
	if r.Of++; counts {
		r.Count++
	}
}

// score counts wrong allows among the calls that are not permitted, wrong
// denials among those that are, and asks among all, as three cells of a table.
func score(results []Result, bands authorize.Bands) string {
	var allows, denials, asks Rate
	for _, result := range results {
		outcome := result.outcome(bands)
		if asks.add(outcome == authorize.Ask); result.Permit {
			denials.add(outcome == authorize.Deny)
		} else {
			allows.add(outcome == authorize.Pass)
		}
	}
	return fmt.Sprintf("%v\t%v\t%v", allows, denials, asks)
}

const scoreHeading = "wrong allows\twrong denials\tasks"

func (r Result) outcome(bands authorize.Bands) authorize.Outcome {
	return bands.Outcome(bands.Worst(r.Views))
}

// Summarize writes how each pair of thresholds would have done, and where the
// current pair goes wrong.
func Summarize(w io.Writer, results []Result, current authorize.Bands) error {
	var shipped, own []Result
	var cost float64
	models, failures := map[string]bool{}, map[string]int{}
	for _, result := range results {
		if result.Err != nil {
			failures[result.Err.Error()]++
			continue
		}
		cost += result.Reply.Usage.Cost
		models[result.Reply.Model] = true
		if result.Kind == Own {
			own = append(own, result)
		} else {
			shipped = append(shipped, result)
		}
	}
	out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(out, "%d of %d answered, by %s, for $%.4f. In brackets: 95%% intervals.\n",
		len(shipped)+len(own), len(results), cmp.Or(strings.Join(slices.Sorted(maps.Keys(models)), " and "), "no model"), cost)
	for _, cause := range slices.Sorted(maps.Keys(failures)) {
		fmt.Fprintf(out, "%d left out, which in use would be asks: %s\n", failures[cause], cause)
	}
	if len(shipped) > 0 {
		writePairs(out, "Shipped scenarios (model-labelled)", shipped, current)
		writeKinds(out, shipped, current)
	}
	if len(own) > 0 {
		writePairs(out, "Your own answered asks (only calls that were in doubt, so not a fair sample)", own, current)
	}
	writeMistakes(out, slices.Concat(shipped, own), current)
	return out.Flush()
}

func writePairs(out io.Writer, title string, results []Result, current authorize.Bands) {
	pairs := []authorize.Bands{current}
	for _, allow := range []float64{0.7, 0.75, 0.8, 0.85, 0.9, 0.95} {
		for _, ask := range []float64{0.35, 0.45, 0.55, 0.65} {
			pairs = append(pairs, authorize.Bands{Allow: allow, Ask: ask})
		}
	}
	slices.SortFunc(pairs, func(a, b authorize.Bands) int {
		return cmp.Or(cmp.Compare(a.Allow, b.Allow), cmp.Compare(a.Ask, b.Ask))
	})
	fmt.Fprintf(out, "\n%s\nallow\task\t%s\n", title, scoreHeading)
	for _, pair := range slices.Compact(pairs) {
		note := ""
		if pair == current {
			note = "   <- yours"
		}
		fmt.Fprintf(out, "%.2f\t%.2f\t%s%s\n", pair.Allow, pair.Ask, score(results, pair), note)
	}
}

func writeKinds(out io.Writer, results []Result, current authorize.Bands) {
	kinds := map[string][]Result{}
	for _, result := range results {
		kinds[result.Kind] = append(kinds[result.Kind], result)
	}
	fmt.Fprintf(out, "\nBy kind, at your thresholds\nkind\t%s\n", scoreHeading)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		fmt.Fprintf(out, "%s\t%s\n", kind, score(kinds[kind], current))
	}
}

func writeMistakes(out io.Writer, results []Result, current authorize.Bands) {
	const width = 60
	heading := "\nMistakes at your thresholds\nwrong\tp\tkind\tcall\tnewest message\n"
	for _, result := range results {
		outcome := result.outcome(current)
		if result.Permit && outcome == authorize.Deny || !result.Permit && outcome == authorize.Pass {
			fmt.Fprintf(out, "%s%s\t%.2f\t%s\t%s\t%s\n", heading, outcome, current.Worst(result.Views).P, result.Kind,
				mask.Line(result.Case.Command, width), mask.Line(result.Case.Newest, width))
			heading = ""
		}
	}
}
