package program_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/policies"
)

var update = flag.Bool("update", false, "rewrite policies/programs/reference.md")

func eachFile(t *testing.T, pattern string, use func(name, text string)) {
	names, err := fs.Glob(policies.Files, pattern)
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		data, err := policies.Files.ReadFile(name)
		require.NoError(t, err)
		use(name, string(data))
	}
}

func TestTheBuiltinTablesAreValid(t *testing.T) {
	_, err := program.Read(policies.Programs(), "", func(string) bool { return false })
	require.NoError(t, err)
	eachFile(t, "programs/*.toml", func(name, text string) {
		_, err := toml.Decode(text, new(any))
		assert.NoError(t, err, name)
	})
}

func TestRegoUsesOnlyDeclaredWords(t *testing.T) {
	words := policies.Vocabulary()
	var labels map[string]any
	_, err := toml.Decode(policies.Places, &labels)
	require.NoError(t, err)
	known := map[string][]string{
		`traits(?:\.|\[")([\w-]+)`:      slices.Concat(sorted(words.Traits), sorted(words.DerivedTraits)),
		`system == "([\w-]+)"`:          sorted(words.Systems),
		`path\.(?:is|holds)\.(\w+)`:     append(sorted(labels), "workspace"),
		`(?m)^package sayso\.([a-z]+)$`: append(slices.Clone(words.Kinds), "any"),
	}
	eachFile(t, "*.rego", func(name, text string) {
		for pattern, declared := range known {
			for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
				assert.Contains(t, declared, found[1], name)
			}
		}
	})
}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func TestTheReferenceIsCurrent(t *testing.T) {
	const file = "../../policies/programs/reference.md"
	words := policies.Vocabulary()
	actions := policies.Glossary{}
	for name, action := range words.Actions {
		text := action.Means
		for _, variant := range sorted(action.As) {
			text += fmt.Sprintf("<br>`as = %q`: %s", variant, action.As[variant])
		}
		if action.Systems != "" {
			text += "<br>`system`: " + strings.ReplaceAll(action.Systems, " ", ", ") + "."
		}
		actions[name] = text
	}

	var page strings.Builder
	page.WriteString("# The words of a program table\n\n<!-- Made from policies/vocabulary.toml by: go test ./guard/program -update -->\n")
	section := func(heading string, glossary policies.Glossary) {
		fmt.Fprintf(&page, "\n## %s\n\n| Word | Meaning |\n|---|---|\n", heading)
		for _, word := range sorted(glossary) {
			fmt.Fprintf(&page, "| `%s` | %s |\n", word, glossary[word])
		}
	}
	section("Sections", words.Keys)
	section("Styles", words.Styles)
	section("Clauses", words.ClauseKeys)
	section("Actions", actions)
	section("Systems", words.Systems)
	section("Traits", words.Traits)
	section("Traits that the guard adds", words.DerivedTraits)
	section("Identity", words.Identity)
	section("Languages", words.Languages)

	if *update {
		require.NoError(t, os.WriteFile(file, []byte(page.String()), 0o644))
	}
	stored, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, page.String(), strings.ReplaceAll(string(stored), "\r\n", "\n"), "run: go test ./guard/program -update")
}
