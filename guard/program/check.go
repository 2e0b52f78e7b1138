package program

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/policies"
)

// checker holds a section against the vocabulary, and keeps the first fault.
type checker struct {
	*section
	words policies.Words
	isOwn func(word string) bool
	err   error
}

func (s *section) check(isOwn func(word string) bool) error {
	entry, err := s.parse()
	if err != nil {
		return err
	}
	c := checker{section: s, words: policies.Vocabulary(), isOwn: isOwn}
	for name := range strings.FieldsFuncSeq(s.header, func(r rune) bool { return r == '|' || r == ' ' }) {
		if _, err := path.Match(name, ""); err != nil && strings.Contains(name, "*") {
			c.fail(name, err)
		}
	}
	c.entry(entry)
	return c.err
}

func (c *checker) fail(word string, err error) { c.err = cmp.Or(c.err, c.faultAt(c.lineOf(word), err)) }

// oneOf lets an empty word pass, since most keys may be left out.
func (c *checker) oneOf(what, word string, known []string) {
	switch {
	case word == "" || slices.Contains(known, word):
	case len(known) == 0:
		c.fail(word, fmt.Errorf("this action takes no %s, and has %q", what, word))
	default:
		c.fail(word, fmt.Errorf("unknown %s %q; the nearest is %q", what, word, policies.Nearest(word, known)))
	}
}

func (c *checker) trait(trait string) {
	if _, derived := c.words.DerivedTraits[trait]; !derived && !c.isOwn(trait) {
		c.oneOf("trait", trait, keys(c.words.Traits))
	}
}

func (c *checker) entry(e *Entry) {
	c.oneOf("style", e.Style, keys(c.words.Styles))
	for _, trait := range keys(e.Traits) {
		c.trait(trait)
	}
	for _, part := range keys(e.Identity) {
		c.oneOf("part of an identity", part, keys(c.words.Identity))
	}
	for _, selector := range e.selectors() {
		if _, ok := (&Invocation{}).positional(selector); !ok && strings.HasPrefix(selector, "$") {
			c.fail(selector, fmt.Errorf("unknown selector %q", selector))
		}
	}
	for _, declared := range e.Values {
		if _, count, _ := strings.Cut(declared, ":"); !slices.Contains([]string{"", "0", "2", "?"}, count) {
			c.fail(declared, fmt.Errorf("in %q, only 0, 2 or ? may follow the colon", declared))
		}
	}
	for i := range e.Does {
		c.clause(&e.Does[i], len(e.Traits) > 0)
	}
	for i := range e.Passwords {
		if clause := &e.Passwords[i]; clause.On == nil || clause.Do != "" || clause.Default != nil {
			c.fail("passwords", fmt.Errorf("password %d needs the key on, and takes neither do nor default", i+1))
		}
		c.patterns(&e.Passwords[i])
	}
}

func (c *checker) clause(clause *Clause, entryHasTraits bool) {
	c.oneOf("action", clause.Do, keys(c.words.Actions))
	action := c.words.Actions[clause.Do]
	if action.Language {
		action.As = c.words.Languages
	}
	c.oneOf("variant", clause.As, keys(action.As))
	if !c.isOwn(clause.System) {
		c.oneOf("system", clause.System, strings.Fields(action.Systems))
	}
	for _, trait := range clause.Traits {
		c.trait(trait)
	}

	has := map[string]bool{
		"do": clause.Do != "", "on": clause.On != nil, "default": clause.Default != nil, "to": clause.To != nil,
		"as": clause.As != "", "system": clause.System != "", "traits": clause.Traits != nil || entryHasTraits,
		"with": clause.With != nil, "without": clause.Without != nil,
	}
	needs := append([]string{"do"}, action.Needs...)
	if clause.Match.IsSet() {
		needs = append(needs, "with")
	}
	if clause.Unless.IsSet() {
		needs = append(needs, "without")
	}
	for _, need := range needs {
		if either := strings.Fields(need); !slices.ContainsFunc(either, func(key string) bool { return has[key] }) {
			c.fail(clause.Do, fmt.Errorf("clause %d needs the key %s", clause.number+1, strings.Join(either, " or ")))
		}
	}
	c.patterns(clause)
}

func (c *checker) patterns(clause *Clause) {
	for _, r := range []Regexp{clause.Match, clause.Unless, clause.Pick, clause.Skip} {
		if !r.IsSet() {
			continue
		}
		if _, err := r.compiled(); err != nil {
			c.fail(clause.Do, err)
		}
	}
}

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
