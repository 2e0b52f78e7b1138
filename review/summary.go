package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/mask"
)

const lineBytes = 300

// Summary is the report for a person, with at most limit findings and limit
// effects. Nothing in the package can add a line to it or move the cursor.
func (r *Report) Summary(limit int) string {
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > limit {
			lines = append(lines[:limit], fmt.Sprintf("… and %d more", len(lines)-limit))
		}
		for _, line := range lines {
			fmt.Fprintf(&text, "%-10s %s\n", title, mask.Line(line, lineBytes))
			title = ""
		}
	}
	line := func(title, format string, args ...any) { section(title, []string{fmt.Sprintf(format, args...)}) }

	m := r.Manifest
	line("package", "%s %s (%s)", m.Name, m.Version, cmp.Or(strings.Join(m.Kinds, ", "), "of no known kind"))
	if r.Commit != "" {
		line("commit", "%s", r.Commit)
	}
	line("digest", "%s (%d files)", r.Digest, len(r.Files))
	for _, c := range r.Compatibility {
		line("host", "%s is %s: %s", strings.TrimSpace(c.Host+" "+c.Version), c.Status, c.Why)
	}
	var effects, findings []string
	for _, analysis := range r.Code {
		where := analysis.Path
		if analysis.When != atUse {
			where += " (" + analysis.When + ")"
		}
		for _, effect := range analysis.Effects {
			effects = append(effects, where+": "+effect.Kind+" "+effect.Target)
		}
	}
	section("can do", slices.Compact(effects))
	for _, f := range r.Findings {
		findings = append(findings, fmt.Sprintf("%s %s %s: %s", f.Risk, f.Code, f.Path, f.Detail))
	}
	section("findings", findings)
	line("risk", "%s", r.Risk)
	if r.Fit != "" {
		line("fit", "%s", r.Fit)
		section("obstacles", r.Obstacles)
		line("advice", "%s", r.Recommendation)
	}
	return text.String()
}
