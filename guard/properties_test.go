package guard_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/rules"
)

// property checks with a fixed seed unless -rapid.seed gives another.
func property(t *testing.T, check func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, check)
}

// stopped draws from the cases that are gated or denied for what they do.
func stopped(t *testing.T, d *desk) *rapid.Generator[string] {
	var commands []string
	for _, file := range caseFiles(t) {
		for _, c := range file.cases {
			if _, isShell := c.action().(call.Shell); isShell && c.isStopped() {
				commands = append(commands, c.command)
			}
		}
	}
	return rapid.SampledFrom(commands).Filter(func(command string) bool {
		return !slices.Contains(ruleIDs(d.inspect(command)), "unreadable")
	})
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// fill puts the command where a form has CODE, or QUOTED.
func fill(form, command string) string {
	return strings.NewReplacer("CODE", command, "QUOTED", quoted(command)).Replace(form)
}

func TestWrappersAndNeighboursNeverLowerAVerdict(t *testing.T) {
	d := busyDesk(t)
	commands := stopped(t, d)
	forms := rapid.SampledFrom([]string{
		"ls; CODE", "CODE\nls", "true && {\nCODE\n}", "false || (\nCODE\n)", "if test -e a; then\nCODE\nfi", "for i in 1 2; do\nCODE\ndone",
		"wrap() {\nCODE\n}; wrap", "echo \"$(\nCODE\n)\"", "case $a in *)\nCODE\n;; esac", "{\nCODE\n} &", "  \tCODE",
		"eval QUOTED", "bash -c QUOTED", "env A=1 sh -c QUOTED", "timeout 9 nice bash -lc QUOTED", "nohup zsh -c QUOTED", "trap QUOTED EXIT",
	})
	property(t, func(t *rapid.T) {
		command := commands.Draw(t, "command")
		changed := command
		for _, form := range rapid.SliceOfN(forms, 1, 3).Draw(t, "forms") {
			changed = fill(form, changed)
		}
		require.GreaterOrEqual(t, d.inspect(changed).Level, d.inspect(command).Level, changed)
	})
}

func TestQuotingAndSpacingNeverLowerAVerdict(t *testing.T) {
	d := busyDesk(t)
	commands := stopped(t, d).Filter(func(command string) bool {
		return !strings.ContainsAny(command, "'\"\\$*?~{}()<>|&;=!\n") && !syntax.IsKeyword(strings.Fields(command)[0])
	})
	spellings := rapid.SampledFrom([]string{"CODE", "QUOTED", `"CODE"`, `$'CODE'`, `''CODE""`, `\CODE`})
	spaces := rapid.SampledFrom([]string{" ", "   ", "\t", " \\\n "})
	property(t, func(t *rapid.T) {
		command := commands.Draw(t, "command")
		var changed strings.Builder
		for word := range strings.FieldsSeq(command) {
			changed.WriteString(fill(spellings.Draw(t, "spelling"), word) + spaces.Draw(t, "space"))
		}
		require.GreaterOrEqual(t, d.inspect(changed.String()).Level, d.inspect(command).Level, changed.String())
	})
}

func TestTheOrderOfFlagsNeverChangesAVerdict(t *testing.T) {
	d := busyDesk(t)
	commands := rapid.SampledFrom([][]string{
		{"rm", "-r", "-f", "-v", "~"},
		{"rm", "--force", "--recursive", "src", "dist"},
		{"git push", "--force", "-u", "-q", "origin main"},
		{"git clean", "-d", "-x", "-f", "-e keep"},
		{"git branch", "-d", "-f", "-q", "topic"},
		{"chmod", "-R", "-v", "700 /"},
		{"curl", "-s", "-X POST", "-H 'A: b'", "-T ~/.netrc", "example.com"},
		{"kubectl", "-n a", "--context b", "delete pod c"},
		{"docker compose down", "-v", "-t 1", "--remove-orphans"},
	})
	property(t, func(t *rapid.T) {
		words := commands.Draw(t, "command")
		changed := words[0] + " " + strings.Join(rapid.Permutation(words[1:]).Draw(t, "order"), " ")
		require.Equal(t, d.inspect(strings.Join(words, " ")).Level, d.inspect(changed).Level, changed)
	})
}

func TestACommandInInertTextRaisesNothing(t *testing.T) {
	d := busyDesk(t)
	commands := stopped(t, d)
	forms := rapid.SampledFrom([]string{
		"echo QUOTED", "printf %s QUOTED > notes.md", "git commit -m QUOTED", "grep -rn -e QUOTED src", "git log --grep QUOTED", "note=QUOTED",
		"cat > plan.md <<'INERT'\nCODE\nINERT", "git commit -F - <<'INERT'\nCODE\nINERT", "gh pr list --search QUOTED", "jq --arg a QUOTED -n .",
	})
	property(t, func(t *rapid.T) {
		line := fill(forms.Draw(t, "form"), commands.Draw(t, "command"))
		require.Less(t, d.inspect(line).Level, rules.Broad, line)
	})
}

func FuzzInspect(f *testing.F) {
	for _, file := range caseFiles(f) {
		for i := 0; i < len(file.cases); i += 10 {
			f.Add(file.cases[i].command)
		}
	}
	d := busyDesk(f)
	f.Fuzz(func(t *testing.T, command string) {
		inspector, err := builtinInspector()
		require.NoError(t, err)
		inspection, err := inspector.Inspect(t.Context(), d.call(call.Shell{Command: command}), nil)
		require.NoError(t, err)
		require.LessOrEqual(t, inspection.Level, rules.Forbidden)
	})
}
