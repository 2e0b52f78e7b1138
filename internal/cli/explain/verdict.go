// Package explain shows verdicts and rules to a person.
package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/internal/cli/paint"
	"github.com/sayso-guard/sayso/rules"
)

// mostShown is a number of findings. JSON has them all.
const mostShown = 8

// Report is a verdict with its secrets masked, in the form of "sayso check --json".
type Report struct {
	Decision guard.Decision   `json:"decision"`
	Level    rules.Level      `json:"level"`
	Cause    string           `json:"cause,omitempty"`
	Findings []ledger.Finding `json:"findings"`
}

// NewReport describes a verdict.
func NewReport(v guard.Verdict) Report {
	return Report{v.Decision, v.Level, v.Cause, ledger.Describe(v.Findings)}
}

// Write shows the decision on the first line, then each part at fault.
func (r Report) Write(w io.Writer) error {
	brush := paint.For(w)
	colour := map[guard.Decision]func(string) string{guard.Pass: brush.Green, guard.Ask: brush.Yellow, guard.Deny: brush.Red}[r.Decision]
	headline, footnote := r.Cause, ""
	if r.Decision == guard.Ask {
		headline, footnote = "This needs your say-so.", r.Cause
	} else if r.Cause == "" {
		headline = fmt.Sprintf("No objection (%s).", Level(r.Level))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n", colour(string(r.Decision)), headline)

	faults := slices.DeleteFunc(slices.Clone(r.Findings), func(f ledger.Finding) bool { return f.Level < rules.Broad })
	for _, f := range faults[:min(len(faults), mostShown)] {
		fmt.Fprintf(&text, "\n  %s\n", brush.Bold(f.Part))
		for _, row := range [][2]string{
			{"in", f.Script},
			{"target", f.Target},
			{"loses", f.Loss},
			{"rule", fmt.Sprintf("%s (%s)", f.Rule, standing(f.Level, f.Layer))},
			{"why", f.Reason},
			{"instead", f.Instead},
		} {
			if row[1] != "" {
				fmt.Fprintf(&text, "    %s %s\n", brush.Dim(fmt.Sprintf("%-8s", row[0])), row[1])
			}
		}
	}
	if more := len(faults) - mostShown; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more; --json lists them all\n", more)
	}
	if footnote != "" {
		fmt.Fprintf(&text, "\n%s\n", brush.Dim(footnote))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Level names a level in words.
func Level(level rules.Level) string {
	return [...]string{"level 0, read", "level 1, work", "level 2, broad", "level 3, irreversible", "hard rule"}[level]
}

func standing(level rules.Level, layer string) string {
	if layer == "" {
		return Level(level)
	}
	return Level(level) + "; " + layer + " layer"
}
