package guard_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/policies"
)

// mutant is a change to a clause that some case must notice.
type mutant struct {
	kind, lacks string
	change      func(*program.Clause)
	touches     func(*program.Invocation) bool // if set, no other command can notice it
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
				selects := func(ran *program.Invocation) bool {
					return selector == "$stdin" || ran.Select(program.Words{selector}) != nil
				}
				all = append(all, mutant{"selector", selector + " in its " + key, drop, selects})
			}
		}
	}
	return all
}

func minus(words program.Words, gone string) program.Words {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == gone })
}

// expressions are a clause's regular expressions as they are written.
type expressions struct{ Match, Unless, Pick, Skip string }

// writtenExpressions reads the tables, and returns a function that looks a clause up in them.
func writtenExpressions(t *testing.T) func(*program.Clause) expressions {
	files, err := filepath.Glob("../policies/programs/*.toml")
	require.NoError(t, err)
	written := map[string]expressions{}
	for _, file := range files {
		var sections map[string]struct{ Does []expressions }
		_, err := toml.DecodeFile(file, &sections)
		require.NoError(t, err)
		for header, section := range sections {
			for i, clause := range section.Does {
				written[fmt.Sprintf("%s %d %q", filepath.Base(file), i+1, header)] = clause
			}
		}
	}
	place := regexp.MustCompile(`^.*?([^/]+):\d+: clause (\d+) \S+ of \[(.*)\]$`)
	return func(c *program.Clause) expressions {
		key := place.ReplaceAllString(c.String(), "$1 $2 $3")
		found, ok := written[key]
		require.True(t, ok, "no table has %s", key)
		return found
	}
}

// alternativeMutants drop each alternative of each of the clause's regular expressions.
func alternativeMutants(t *testing.T, c *program.Clause, written expressions) (all []mutant) {
	add := func(key, source string, tested program.Words, set func(*program.Clause, program.Regexp)) {
		whole := regexp.MustCompile(source)
		for _, span := range alternatives(source) {
			// One that can never match is as good as gone, and the groups keep their numbers.
			text := source[:span.start] + `[^\s\S]` + source[span.start:]
			lesser := regexp.MustCompile(text)
			var changed program.Regexp
			require.NoError(t, changed.UnmarshalText([]byte(text)))
			differs := func(word value.Value) bool {
				return !slices.Equal(whole.FindStringSubmatch(word.Text), lesser.FindStringSubmatch(word.Text))
			}
			all = append(all, mutant{
				kind:   "alternative",
				lacks:  fmt.Sprintf("`%s` at %d in its %s", source[span.start:span.end], span.start, key),
				change: func(c *program.Clause) { set(c, changed) },
				touches: func(ran *program.Invocation) bool {
					return slices.ContainsFunc(ran.Select(tested), differs) || slices.ContainsFunc(ran.Args, differs)
				},
			})
		}
	}
	add("match", written.Match, c.With, func(c *program.Clause, r program.Regexp) { c.Match = r })
	add("unless", written.Unless, c.Without, func(c *program.Clause, r program.Regexp) { c.Unless = r })
	add("pick", written.Pick, c.On, func(c *program.Clause, r program.Regexp) { c.Pick = r })
	add("skip", written.Skip, c.On, func(c *program.Clause, r program.Regexp) { c.Skip = r })
	return all
}

type span struct{ start, end int }

// regexpToken matches an escape, a character class, a setting of flags, the start of a group, or one character.
var regexpToken = regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?[a-zA-Z-]*[:)]|\(\?P?<\w+>|.`)

// alternatives finds what stands on either side of each |, at any depth.
// Package regexp/syntax would not do: it merges alternatives that start alike.
func alternatives(source string) (all []span) {
	type group struct {
		start   int // of its latest alternative
		divided bool
	}
	source += ")"
	open := []group{{}}
	for _, at := range regexpToken.FindAllStringIndex(source, -1) {
		token, inner := source[at[0]:at[1]], &open[len(open)-1]
		switch {
		case token == "|":
			all = append(all, span{inner.start, at[0]})
			*inner = group{at[1], true}
		case token == ")":
			if inner.divided {
				all = append(all, span{inner.start, at[0]})
			}
			open = open[:len(open)-1]
		case token[0] == '(' && !strings.HasSuffix(token, ")"):
			open = append(open, group{start: at[1]})
		}
	}
	return all
}

func TestAlternativesAreFound(t *testing.T) {
	for source, want := range map[string][]string{
		`^(a)[|(]\|$`:          nil,
		`(?i)^(?:get|got)$`:    {"get", "got"},
		`a(b|)|[]|[:alpha:]|]`: {"b", "", "a(b|)", "[]|[:alpha:]|]"},
	} {
		var got []string
		for _, span := range alternatives(source) {
			got = append(got, source[span.start:span.end])
		}
		require.Equal(t, want, got, source)
	}
}
