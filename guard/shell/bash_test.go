//go:build unix

package shell_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

var scripts = flag.Int("scripts", 50, "how many generated scripts to compare with each shell")

// Each stand-in logs its folder, name and arguments in a file of its own.
const standIn = `#!/bin/sh
printf '%s\037' "$PWD" "${0##*/}" "$@" >> "$LOG/$$"
printf '\036' >> "$LOG/$$"
case $0 in *no) exit 1;; *say) echo said it;; esac
`

// sandbox runs a real shell in a scratch folder, with only the stand-ins on PATH.
type sandbox struct {
	dialect   shell.Dialect
	command   []string
	root, dir string
}

func bashSandbox(t *testing.T) sandbox {
	bash, err := exec.LookPath("bash")
	if err != nil || exec.Command(bash, "-c", "((BASH_VERSINFO >= 5))").Run() != nil {
		t.Skip("needs Bash 5")
	}
	return newSandbox(t, shell.Bash, bash, "--norc", "-c")
}

func newSandbox(t *testing.T, dialect shell.Dialect, command ...string) sandbox {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	s := sandbox{dialect, command, root, filepath.Join(root, "work")}
	for _, dir := range []string{"bin", "work/sub/sub"} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, dir), 0o700))
	}
	for _, name := range []string{"bin/ok", "bin/no", "bin/say", "work/a.txt", "work/b.txt"} {
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(standIn), 0o700))
	}
	return s
}

func (s sandbox) ran(t *testing.T, code string) []string {
	log := t.TempDir()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.command[0], slices.Concat(s.command[1:], []string{code})...)
	cmd.Dir, cmd.WaitDelay = s.dir, 5*time.Second
	cmd.Env = []string{"PATH=" + s.root + "/bin", "HOME=" + s.dir, "LOG=" + log, "GIVEN=g", "LC_ALL=C.UTF-8"}
	_, _ = cmd.CombinedOutput() // any exit status will do
	files, err := os.ReadDir(log)
	require.NoError(t, err)
	var calls []string
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(log, file.Name()))
		require.NoError(t, err)
		records := strings.Split(string(text), "\036")
		calls = append(calls, records[:len(records)-1]...)
	}
	return calls
}

// foresees reports whether cmd stands for a logged call.
func foresees(cmd shell.Command, call string) bool {
	holes := strings.NewReplacer("\n"+value.Unknown, "(\n.*)?", value.Unknown, ".*", value.Name, "[^/]+")
	globs := regexp.MustCompile(`(\\\\)*\\[*?]|\\\[.*\\\]|\\\\`)
	expr := "(?s)^" + holes.Replace(regexp.QuoteMeta(cmd.Dir)) + "\037"
	for i, arg := range cmd.Args {
		if i == 0 { // a stand-in logs its name alone
			arg.Text = strings.TrimPrefix(arg.Text, value.Unknown+"/bin/")
		}
		text := regexp.QuoteMeta(strings.ToValidUTF8(arg.Text, value.Unknown))
		if arg.Glob {
			text = globs.ReplaceAllString(text, ".*")
		}
		if expr += "(" + holes.Replace(text) + "\037)"; arg.Glob || strings.Trim(arg.Text, value.Unknown) == "" && arg.Text != "" {
			expr += "?"
		}
	}
	return regexp.MustCompile(expr + "$").MatchString(call)
}

// compare checks that all that the shell runs was foreseen, whether or not the walk was told
// which shell it is. It returns how many calls there were and how many were foreseen with no hole.
func (s sandbox) compare(t *testing.T, code string) (calls, exact int) {
	t.Helper()
	var ran []string
	for _, dialect := range []shell.Dialect{s.dialect, shell.AnyDialect} {
		var r recorder
		require.NoError(t, shell.Walk(t.Context(), code, shell.Start{Dir: s.dir, Home: s.dir, Dialect: dialect}, &r))
		if slices.Contains(r.notices, shell.Unreadable) || slices.Contains(r.notices, shell.UnknownCode) {
			return 0, 0
		}
		if ran == nil {
			ran = s.ran(t, code)
		}
		known := map[string]bool{}
		for _, cmd := range r.commands {
			known[cmd.Dir+"\037"+value.Join(cmd.Args, "\037").Text+"\037"] = true
		}
		for _, call := range ran {
			if calls++; known[call] {
				exact++
			} else if !slices.ContainsFunc(r.commands, func(cmd shell.Command) bool { return foresees(cmd, call) }) {
				short := strings.NewReplacer(s.dir, "~", "\037", "|")
				assert.Fail(t, "not foreseen", "as %q: %s\nran: %s\nsaw: %s", dialect, code, short.Replace(call), short.Replace(r.trace()))
				return calls, exact
			}
		}
	}
	return calls, exact
}

func (s sandbox) compareFile(t *testing.T, name string) {
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		code := strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "⏎", "\n")
		calls, _ := s.compare(t, code)
		assert.Positive(t, calls, "code: %s\nwas not followed or ran nothing", code)
	}
}

func (s sandbox) compareGenerated(t *testing.T, g generator) {
	var calls, exact int
	for seed := range *scripts {
		g.Rand = rand.New(rand.NewPCG(uint64(seed), 0))
		c, e := s.compare(t, "x=1 y='2 3' a=(4 '5 6'); set -- 7 '8 9'; "+g.fill("F; S; S; S; ok $x \"$y\" \"${a[@]}\" \"$@\"", 3))
		calls, exact = calls+c, exact+e
	}
	t.Logf("%d calls, %d foreseen exactly", calls, exact)
	assert.Greater(t, exact, calls/2)
}

func TestForeseesWhatBashRuns(t *testing.T) { bashSandbox(t).compareFile(t, "testdata/bash.txt") }

func TestForeseesGeneratedScripts(t *testing.T) {
	bashSandbox(t).compareGenerated(t, generator{
		statements: slices.Concat(simpleStatements, []string{"mapfile -t a <<< W"}), compounds: compoundStatements, words: words,
	})
}

// generator fills in templates: S is a statement, W a word, V a variable and F
// the definition of f. No script writes a file or loops for ever.
type generator struct {
	*rand.Rand
	statements, compounds, words []string
}

var (
	simpleStatements = []string{
		"ok W W", "ok W", "no W", "say W", "V=W", "V=W", "V+=W", "a=(W W)", "a+=(W)", "a[1]=W", "unset V", "export V=W",
		"local V=W", "cd sub", "cd missing", "cd", "cd -", "pushd sub", "popd", "set -- W W", "shift", "set -e", "set +e",
		"echo W", "printf '%s-' W W", "printf -v V %s W", "read V V <<< W", "f W W", "V=W f", "true", "false", "return", "return 1",
		"exit", "break", "continue", `[ -n "$V" ]`, "[[ -z $V ]]", "IFS=:", "eval 'V=e; ok $V'", "trap 'ok $V' EXIT",
	}
	compoundStatements = []string{
		"S; S", "S && S", "S || S", "S && S || S", "{ S; } | { S; }", "( S; S )", "{ S; S; } 2>/dev/null", "! { S; }",
		"if S; then S; fi", "if S; then S; else S; fi", "case W in 1) S;; b*) S;& *) S;; esac", "for V in W W; do S; S; done",
		"while read V; do S; done <<< $'l\\nm n'", "for ((i=0; i<3; i++)); do S; S; done", "V=$( S; S )", `ok "$( S; S )"`,
	}
	words = []string{
		"b", "c:d", "'e f'", `""`, "$V", `"$V"`, "$V/$V", `"${a[@]}"`, "${a[1]}", `"${a[*]}"`, `"$@"`, "$1", `"$2"`, "$*", "${V:-b}",
		`"${V-b c}"`, "${V:+b}", "${V:=k}", "${V%?}", "${V#*/}", "${V/ /_}", "${V:1}", "${#V}", "$GIVEN", `"$UNSET"`, "$UNSET",
		"{m,n}", "*.txt", "~/t", "$PWD", "$(say)", "$(echo W)", `"$(echo W)"`, "$((1 + 2))", `$'\x41\t'`, `\$`, `"$V"''b`,
	}
)

func (g generator) fill(template string, depth int) string {
	oneOf := func(options []string) string { return options[g.IntN(len(options))] }
	return regexp.MustCompile(`\b[SWVF]\b`).ReplaceAllStringFunc(template, func(slot string) string {
		switch {
		case slot == "V":
			return oneOf([]string{"x", "y"})
		case slot == "W":
			return g.fill(oneOf(g.words), 0)
		case slot == "F":
			return fmt.Sprintf("f() { %s; }", strings.NewReplacer(" f ", " ok ", " f;", " ok;").Replace(g.fill(" S; S;", 1)+" :"))
		case depth > 0 && g.IntN(2) == 0:
			return g.fill(oneOf(g.compounds), depth-1)
		}
		return g.fill(oneOf(g.statements), 0)
	})
}
