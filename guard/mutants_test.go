package guard_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/policies"
)

// mutant is a change to a clause that some case must notice.
type mutant struct {
	kind, lacks string
	change      func(*program.Clause)
	selector    string // the one that it drops: a command in which that selects nothing cannot notice
}

func clauseMutants(c *program.Clause) (all []mutant) {
	add := func(can bool, kind, lacks string, change func(*program.Clause)) {
		if can {
			all = append(all, mutant{kind: kind, lacks: lacks, change: change})
		}
	}
	type clause = program.Clause
	var none program.Regexp

	// Without an opaque clause the command would count as unlisted, which is opaque too.
	add(c.Do != "opaque", "clause", "the clause", func(c *clause) { c.And = program.Words{"env:NEVER_SET"} })

	add(c.With != nil, "condition", "its with", func(c *clause) { c.With = nil })
	add(c.And != nil, "condition", "its and", func(c *clause) { c.And = nil })
	add(c.Without != nil, "condition", "its without", func(c *clause) { c.Without = nil })
	add(c.Match.IsSet(), "condition", "its match", func(c *clause) { c.Match = none })
	add(c.Unless.IsSet(), "condition", "its unless", func(c *clause) { c.Unless = none })
	add(c.Pick.IsSet() && c.As != "search", "condition", "its pick", func(c *clause) { c.Pick = none })
	add(c.Skip.IsSet(), "condition", "its skip", func(c *clause) { c.Skip = none })
	add(c.Default != nil && c.On != nil, "condition", "its default", func(c *clause) { c.Default = nil })

	add(c.To != nil, "detail", "its to", func(c *clause) { c.To = nil })
	add(c.Args != nil, "detail", "its args", func(c *clause) { c.Args = nil })
	add(c.Always, "detail", "its always", func(c *clause) { c.Always = false })

	for _, trait := range c.Traits {
		add(true, "trait", "its trait "+trait, func(c *clause) { c.Traits = minus(c.Traits, trait) })
	}

	action := policies.Vocabulary().Actions[c.Do]
	if action.Language {
		action.As = policies.Vocabulary().Languages
	}
	variant := ""
	switch {
	case c.Do == "print": // without a variant it prints its targets, as several do
		variant = minus(program.Words{"summary", "same"}, c.As)[0]
	case c.Do == "task" || slices.Contains(action.Needs, "as"):
		variant = minus(slices.Sorted(maps.Keys(action.As)), c.As)[0]
	}
	add(c.As != "" && (c.As != "shell" || !action.Language), "variant", "its as", func(c *clause) { c.As = variant })
	system := append(minus(strings.Fields(action.Systems), c.System), "")[0]
	add(c.System != "", "variant", "its system", func(c *clause) { c.System = system })

	for key, field := range map[string]func(*clause) *program.Words{
		"on":      func(c *clause) *program.Words { return &c.On },
		"with":    func(c *clause) *program.Words { return &c.With },
		"and":     func(c *clause) *program.Words { return &c.And },
		"without": func(c *clause) *program.Words { return &c.Without },
	} {
		for _, selector := range *field(c) {
			if len(*field(c)) > 1 {
				drop := func(c *clause) { *field(c) = minus(*field(c), selector) }
				all = append(all, mutant{"selector", selector + " in its " + key, drop, selector})
			}
		}
	}
	return all
}

func minus(words program.Words, gone string) program.Words {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == gone })
}
