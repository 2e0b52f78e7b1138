package ledger

import (
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/rules"
)

// Finding is a [finding.Finding] as people see it.
type Finding struct {
	Rule    string      `json:"rule"`
	Level   rules.Level `json:"level"`
	Layer   string      `json:"layer,omitempty"` // of a rule that is not built in
	Reason  string      `json:"reason,omitempty"`
	Instead string      `json:"instead,omitempty"`
	Part    string      `json:"part,omitempty"`   // the part of the call at fault
	Script  string      `json:"script,omitempty"` // the file that the part stands in
	Target  string      `json:"target,omitempty"`
	Loss    string      `json:"loss,omitempty"`
	Secret  string      `json:"secret_at,omitempty"` // files and lines, never a value
}

// Describe puts findings, the gravest first, into words, each field masked and
// on one short line. The targets of one rule in one part of the call are listed
// together, and a lesser finding about the same part and target is left out.
func Describe(findings []finding.Finding) []Finding {
	type group struct {
		Finding
		targets, losses, secrets []string
	}
	var groups []*group
	byRule, gravest := map[[3]string]*group{}, map[[3]string]Finding{}
	for _, f := range findings {
		site, target := f.Effect.Site, f.Effect.Target()
		described := Finding{Rule: f.ID, Level: f.Level, Layer: f.Layer, Reason: f.Reason, Instead: f.Instead, Part: site.Text, Script: site.Script}
		about, rule := [3]string{site.Text, site.Script, target}, [3]string{site.Text, site.Script, f.ID}
		if before, seen := gravest[about]; !seen {
			gravest[about] = described
		} else if before.Level > f.Level || before.Rule == f.ID {
			continue
		}
		if byRule[rule] == nil {
			byRule[rule] = &group{Finding: described}
			groups = append(groups, byRule[rule])
		}
		g := byRule[rule]
		if g.targets = append(g.targets, target); f.Effect.Facts != nil && f.Effect.Facts.Loss != "" {
			g.losses = append(g.losses, f.Effect.Facts.Loss)
		}
		if f.Effect.Facts != nil && f.Effect.Facts.Secret != "" {
			g.secrets = append(g.secrets, f.Effect.Facts.Secret)
		}
	}

	described := make([]Finding, len(groups))
	for i, g := range groups {
		g.Part, g.Target, g.Loss, g.Secret = value.Show(g.Part), list(g.targets), list(g.losses), list(g.secrets)
		described[i] = g.masked()
	}
	return described
}

func list(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
	}
	return strings.Join(items, "; ")
}

func (f Finding) masked() Finding {
	for _, field := range []*string{&f.Rule, &f.Reason, &f.Instead, &f.Part, &f.Script, &f.Target, &f.Loss, &f.Secret} {
		*field = mask.Line(*field, maxField)
	}
	return f
}

// String is a few lines, of which all but the first are indented.
func (f Finding) String() string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	add("$ ", f.Part)
	add("In: ", f.Script)
	add("", strings.TrimSpace(fmt.Sprintf("%s (rule %s, %s)", f.Reason, f.Rule, LevelName(f.Level))))
	add("Target: ", f.Target)
	add("Would lose: ", f.Loss)
	add("Found in: ", f.Secret)
	add("Instead: ", f.Instead)
	return strings.Join(lines, "\n  ")
}

// LevelName is "level 2" and so on, or "hard rule".
func LevelName(level rules.Level) string {
	if level == rules.Forbidden {
		return "hard rule"
	}
	return fmt.Sprintf("level %d", int(level))
}
