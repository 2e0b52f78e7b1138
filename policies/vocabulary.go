package policies

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
)

//go:embed vocabulary.toml
var vocabulary string

// Glossary says what each word means.
type Glossary map[string]string

// Words is vocabulary.toml.
type Words struct {
	Kinds []string

	Keys       Glossary
	ClauseKeys Glossary `toml:"clause_keys"`
	Actions    map[string]Action

	Styles, Languages, Systems, Traits, Identity Glossary

	DerivedTraits Glossary `toml:"derived_traits"`
}

// Action is what a clause's "do" may name.
type Action struct {
	Means    string
	Needs    []string // each lists keys, of which the clause must have one
	Systems  string   // those that it may name, with spaces between
	As       Glossary
	Language bool // "as" names a language
}

// Vocabulary returns every word that a program table may use. Only checking a table needs it.
var Vocabulary = sync.OnceValue(func() (words Words) {
	if _, err := toml.Decode(vocabulary, &words); err != nil {
		panic(err) // the file is embedded, and tested
	}
	return words
})

// Nearest returns the known word that a misspelt one is most like.
func Nearest(word string, known []string) string {
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}
