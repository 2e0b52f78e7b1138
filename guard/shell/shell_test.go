package shell_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

func TestSites(t *testing.T) {
	code := "((a) ); X=1 b 'c' >/dev/null; sh -c 'd e'; sh self.sh"
	var sites [][3]string
	for _, c := range walk(t, code).commands {
		sites = append(sites, [3]string{c.Text, c.Site.Script, code[c.Start:c.End]})
	}
	assert.Equal(t, [][3]string{
		{"a", "", "a"},
		{"X=1 b 'c' >/dev/null", "", "X=1 b 'c' >/dev/null"},
		{"sh -c 'd e'", "", "sh -c 'd e'"},
		{"d e", "", "sh -c 'd e'"},
		{"sh self.sh", "", "sh self.sh"},
		{`run "$0" "$BASH_SOURCE" "$@"`, "self.sh", "sh self.sh"},
	}, sites)
}

func TestWithCommandHonoursChangesToTheCommand(t *testing.T) {
	var r recorder
	var output value.Value
	err := shell.WithCommand(t.Context(), shell.Start{Dir: project, Home: home}, &r, func(c shell.Command) {
		c.Dir, c.Env, c.Stdin = "/srv", map[string]value.Value{"A": value.Of("1")}, new(value.Of("in"))
		c.Start, c.End = 3, 5
		output = c.Script(shell.Script{Code: value.Of("r ~ $A; echo out"), Home: "/root"})
	})
	require.NoError(t, err)
	assert.Equal(t, "A=1 r /root 1 <in @/srv", r.trace())
	assert.Equal(t, shell.Site{Text: "r ~ $A", Dir: "/srv", Start: 3, End: 5}, r.commands[0].Site)
	assert.Equal(t, value.Unknown+"out\n", output.Text)
}

func TestWithoutComments(t *testing.T) {
	for code, want := range map[string]string{
		"a":                               "a",
		"# only":                          "",
		"#!/bin/sh\na # b\n# c\nd # e":    "\na\n\nd",
		"a '# b' \"# c\" d#e $# ${f#g}":   "a '# b' \"# c\" d#e $# ${f#g}",
		"a <<E # b\n# c\nE\n":             "a <<E\n# c\nE\n",
		"if a; then # b\n c # d\n# e\nfi": "if a; then\n c\n\nfi",
		"a=( # b\n c # d\n)":              "a=(\n c\n)",
		"a $(b # c\n) | # d\n e":          "a $(b\n) |\n e",
		"a # b \\\nc":                     "a\nc",
		"a `b # c`; d":                    "a `b # c`; d",
		"((a) ) # b":                      "((a) )",
		"a ( # b":                         "a ( # b",
	} {
		assert.Equal(t, want, shell.WithoutComments(code), "code: %s", code)
	}
}

func FuzzWalk(f *testing.F) {
	for _, name := range []string{"testdata/bash.txt", "testdata/zsh.txt"} {
		seeds, err := os.ReadFile(name)
		require.NoError(f, err)
		for line := range strings.Lines(string(seeds)) {
			f.Add(strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	f.Add(`for x (a b) r ${(f)x} *(.) ${${y:h}[1,2]} =(s) &!; () { t; }; exec 3<>f > >(sh -c "$(cat)")`)
	f.Fuzz(func(t *testing.T, code string) {
		for _, c := range slices.Concat(walkAs(t, shell.AnyDialect, code).commands, walkAs(t, shell.Zsh, code).commands) {
			require.NotEmpty(t, c.Args)
			require.NotEmpty(t, c.Dir)
			require.True(t, 0 <= c.Start && c.Start <= c.End && c.End <= len(code), "offsets %d to %d", c.Start, c.End)
		}
		require.LessOrEqual(t, len(shell.WithoutComments(code)), len(code))
	})
}

func BenchmarkUsualCommand(b *testing.B) {
	for name, dialect := range map[string]shell.Dialect{"bash": shell.Bash, "zsh": shell.Zsh, "unknown": shell.AnyDialect} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				const code = `cd src && go test ./... -run "$NAME" 2>&1 | tail -20`
				require.NoError(b, shell.Walk(b.Context(), code, shell.Start{Dir: project, Home: home, Dialect: dialect}, &counter{}))
			}
		})
	}
}
