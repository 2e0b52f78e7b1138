package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/rules"
)

const (
	toldFindings = 3  // are told in full, besides every loss
	maxFindings  = 30 // are named at all
)

// Message tells the human what was stopped and why, and after a denial tells the agent what to do next.
// It is empty for a pass. It is masked and holds no control characters but newlines.
//
// Some hosts show only the first line, so that says the most. Others join the lines, so each is whole sentences.
func (v Verdict) Message() string {
	if v.Decision == Pass {
		return ""
	}
	found, cause := lossesFirst(v.Findings), mask.Line(v.Cause, maxCause)
	var first ledger.Finding
	if len(found) > 0 {
		first, found = found[0], found[1:]
	}
	var lines []string
	if v.Decision == Ask {
		lines = []string{"sayso: " + headline(first, "needs your say-so"), detail(first)}
		lines = append(append(lines, others(found)...), v.Undoable, cause, v.Covers)
	} else {
		lines = []string{join("sayso stopped "+cmp.Or(part(first), "this call")+".", labelled("It would lose ", first.Loss), first.Reason, cause, v.invitation()), detail(first)}
		lines = append(append(lines, others(found)...), v.Undoable)
		if v.Code != "" {
			lines = append(lines, v.Covers)
		}
		lines = append(lines, v.advice(first))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// lossesFirst describes the risky findings. Only a hard rule comes before a loss.
func lossesFirst(findings []finding.Finding) []ledger.Finding {
	rank := func(f ledger.Finding) int {
		return slices.Index([]bool{f.Level == rules.Forbidden, f.Loss != "", true}, true)
	}
	described := ledger.Describe(riskyAmong(findings))
	slices.SortStableFunc(described, func(a, b ledger.Finding) int { return rank(a) - rank(b) })
	return described
}

func part(f ledger.Finding) string {
	switch {
	case f.Part == "":
		return ""
	case f.Script != "":
		return "`" + f.Part + "` in " + f.Script
	}
	return "`" + f.Part + "`"
}

// headline says what a part of the call would lose, or else what is given.
func headline(f ledger.Finding, otherwise string) string {
	if f.Loss != "" {
		otherwise = "would lose " + f.Loss
	}
	return join(cmp.Or(part(f), "this call")+" "+otherwise+".", f.Reason)
}

// detail leaves out a target that only repeats the command.
func detail(f ledger.Finding) string {
	words := strings.Fields(f.Part)
	if !slices.ContainsFunc(strings.Fields(f.Target), func(word string) bool { return !slices.Contains(words, word) }) {
		f.Target = ""
	}
	return join(labelled("Target: ", f.Target), labelled("Found in: ", f.Secret), labelled("Rule: ", f.Rule))
}

func others(found []ledger.Finding) (lines []string) {
	var named []string
	for i, f := range found[:min(len(found), maxFindings)] {
		if i < toldFindings-1 || f.Loss != "" || f.Secret != "" || f.Part == "" {
			lines = append(lines, join("Also,", headline(f, "is risky"), detail(f)))
		} else {
			named = append(named, part(f))
		}
	}
	if more := len(found) - maxFindings; more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return append(lines, labelled("Also risky: ", strings.Join(slices.Compact(named), ", ")))
}

func (v Verdict) invitation() string {
	if v.Code == "" {
		return ""
	}
	return "To allow it once, reply `sayso allow " + v.Code + "`."
}

// advice tells the agent what to do after a denial.
func (v Verdict) advice(first ledger.Finding) string {
	next := "If it is needed, tell the human what was stopped and why."
	if v.Unattended {
		next = "Go on with other work, and say at the end that this was not done."
	} else if v.Level == rules.Forbidden {
		next = "If it is really needed, tell the human, who must do it themselves."
	}
	if v.Code != "" {
		next += fmt.Sprintf(" Only the human may use the code, within %.0f minutes, as their whole message or in a terminal. Then repeat the call exactly.", memory.GrantLife.Minutes())
	}
	return join("To the agent: the lines above speak to the human.", first.Instead,
		"Do not work around the guard by rewording the call, moving it into a script or using another tool.", next)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text + "."
}

func join(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}
