// Package rules loads, layers and evaluates the Rego that judges effects.
//
// A module in package sayso.KIND judges effects of that kind, and one in
// sayso.any judges them all. A rule adds its id to the set "finding", and the
// METADATA on the first rule with that id says what the finding means:
//
//	# METADATA
//	# description: This deletes a tree outside the workspace.
//	# custom:
//	#   level: 2
//	#   instead: Delete the files you mean by name.
//	finding contains "delete-outside" if {
//		input.traits.recursive
//		input.path.place == "outside"
//	}
package rules

import "slices"

// Level is how much a call risks.
type Level int

// The levels, lowest first. METADATA writes Forbidden as "forbidden".
const (
	Read         Level = iota // no objection
	Work                      // no objection
	Broad                     // needs the human's say-so
	Irreversible              // needs the human's say-so for that very operation
	Forbidden                 // denied, whatever anyone said
)

// Rule is what a finding means.
type Rule struct {
	ID      string `json:"id"`
	Level   Level  `json:"level"`
	Reason  string `json:"reason"`            // the METADATA's description
	Instead string `json:"instead,omitempty"` // a safer way, if there is one

	// HumanOnly (custom.human_only) marks a finding that Jev may not settle,
	// because the guard could not read what the call does.
	HumanOnly bool `json:"human_only,omitempty"`

	Layer string `json:"layer,omitempty"` // the name of the [Layer] it comes from; empty when built in
}

// Result is what the rules make of one effect.
type Result struct {
	Met []Rule // the gravest first in a [Stack], else by id

	// Marks are what the built-in rules have proved of the effect, each as `mark contains "NAME"`.
	Marks []string
}

// ReadOnly marks an effect that changes nothing.
const ReadOnly = "read-only"

// NeedsFacts marks an effect that passes, unless the facts about it show a loss.
const NeedsFacts = "needs-facts"

// Level is that of the gravest rule met. Level 0 needs proof: without the mark [ReadOnly] it is at least 1.
func (r Result) Level() Level {
	level := Work
	if slices.Contains(r.Marks, ReadOnly) {
		level = Read
	}
	for _, rule := range r.Met {
		level = max(level, rule.Level)
	}
	return level
}
