package program

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Entry is one section of the table: how a program or subcommand is spelled,
// and what it does. policies/vocabulary.toml explains each field.
type Entry struct {
	Style       string
	Values      Words
	Abbreviates bool
	Stop        int
	Dry         Words
	Dir         Words
	Options     Words
	Traits      map[string]Words
	Identity    map[string]Words
	Does        []Clause
	Passwords   []Clause // without an action
}

// Clause is one thing that a program does, and when.
type Clause struct {
	Do string

	With, And, Without Words
	Match, Unless      Regexp
	Always             bool

	On, Default Words
	Pick, Skip  Regexp
	To, Args    Words

	As, System string
	Traits     Words

	section *section
	number  int // in the section, from 0
}

// String says where the clause is written.
func (c *Clause) String() string {
	return fmt.Sprintf("%s:%d: clause %d (%s) of [%q]", c.section.file, c.section.line, c.number+1, c.Do, c.section.header)
}

// Words is a list that the table writes as one string with spaces.
type Words []string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (w *Words) UnmarshalText(text []byte) error {
	*w = strings.Fields(string(text))
	return nil
}

// Has reports whether word is in the list.
func (w Words) Has(word string) bool { return slices.Contains(w, word) }

// Regexp is a regular expression that is compiled on first use, since most
// clauses of a large program never get that far.
type Regexp struct {
	compiled func() (*regexp.Regexp, error)
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Regexp) UnmarshalText(text []byte) error {
	source := string(text)
	r.compiled = sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(source) })
	return nil
}

// IsSet reports whether the table gives the expression.
func (r Regexp) IsSet() bool { return r.compiled != nil }

// find returns the first group that matched in text, or all of text when there is none.
func (r Regexp) find(text string) (string, bool) {
	compiled, err := r.compiled()
	if err != nil {
		panic(err) // [Read] leaves such a section out
	}
	groups := compiled.FindStringSubmatch(text)
	if groups == nil {
		return "", false
	}
	if i := slices.IndexFunc(groups[1:], func(group string) bool { return group != "" }); i >= 0 {
		return groups[1+i], true
	}
	return text, true
}

func (r Regexp) matches(text string) bool {
	_, found := r.find(text)
	return found
}

// selectors lists all with which the entry picks words.
func (e *Entry) selectors() Words {
	all := slices.Concat(e.Dry, e.Options)
	for _, options := range mergeSelectors(e.Traits, e.Identity) {
		all = append(all, options...)
	}
	for _, c := range slices.Concat(e.Does, e.Passwords) {
		all = append(all, slices.Concat(c.With, c.And, c.Without, c.On, c.Default, c.To, c.Args)...)
	}
	return all
}
