package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/rules"
)

const lineLimit = 400

// WriteRules lists rules, which come ordered by level, under a heading for each level.
func WriteRules(w io.Writer, all []rules.Rule) error {
	colors := ColorsFor(w)
	width := 0
	for _, rule := range all {
		width = max(width, len(rule.ID))
	}
	var text strings.Builder
	for i, rule := range all {
		if i == 0 || rule.Level != all[i-1].Level {
			fmt.Fprintf(&text, "\n%s\n", colors.Bold(levelLabel(rule.Level)))
		}
		reason := rule.Reason
		if rule.Layer != "" {
			reason += " (" + rule.Layer + " layer)"
		}
		fmt.Fprintf(&text, "  %-*s  %s\n", width, mask.Terminal(rule.ID), mask.Line(reason, lineLimit))
	}
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}
