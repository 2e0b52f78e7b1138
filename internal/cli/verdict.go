package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/rules"
)

// maxShownFindings limits the text. The JSON has them all.
const maxShownFindings = 8

// Verdict is a verdict with its secrets masked, in the form of "sayso check --json".
type Verdict struct {
	Decision guard.Decision   `json:"decision"`
	Approved bool             `json:"approved,omitempty"`
	Level    rules.Level      `json:"level"`
	Cause    string           `json:"cause,omitempty"`
	Findings []ledger.Finding `json:"findings"`
}

// NewVerdict describes a verdict.
func NewVerdict(v guard.Verdict) Verdict {
	return Verdict{v.Decision, v.Approved, v.Level, v.Cause, ledger.Describe(v.Findings)}
}

// Write shows the decision on the first line, then each part at fault.
func (v Verdict) Write(w io.Writer) error {
	colors := ColorsFor(w)
	headline, footnote := v.Cause, ""
	if v.Decision == guard.Ask {
		headline, footnote = "This needs your say-so.", v.Cause
	} else if v.Cause == "" {
		headline = fmt.Sprintf("No objection (%s).", levelLabel(v.Level))
	}
	if v.Approved {
		headline += " Approved: the host need not ask."
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n", colors.forDecision(string(v.Decision))(string(v.Decision)), headline)

	faults := slices.DeleteFunc(slices.Clone(v.Findings), func(f ledger.Finding) bool { return f.Level < rules.Broad })
	for _, f := range faults[:min(len(faults), maxShownFindings)] {
		fmt.Fprintf(&text, "\n  %s\n", colors.Bold(f.Part))
		for _, row := range [][2]string{
			{"in", f.Script},
			{"target", f.Target},
			{"loses", f.Loss},
			{"rule", fmt.Sprintf("%s (%s)", f.Rule, levelAndLayer(f.Level, f.Layer))},
			{"why", f.Reason},
			{"instead", f.Instead},
		} {
			if row[1] != "" {
				fmt.Fprintf(&text, "    %s %s\n", colors.Dim(fmt.Sprintf("%-8s", row[0])), row[1])
			}
		}
	}
	if more := len(faults) - maxShownFindings; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more; --json lists them all\n", more)
	}
	if footnote != "" {
		fmt.Fprintf(&text, "\n%s\n", colors.Dim(footnote))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// levelLabel names a level in words.
func levelLabel(level rules.Level) string {
	return [...]string{"level 0, read", "level 1, work", "level 2, broad", "level 3, irreversible", "hard rule"}[level]
}

func levelAndLayer(level rules.Level, layer string) string {
	if layer == "" {
		return levelLabel(level)
	}
	return levelLabel(level) + "; " + layer + " layer"
}
