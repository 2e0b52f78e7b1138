package guard_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/rules"
)

func TestAPromptNamesTheLineAndNeverTheSecret(t *testing.T) {
	d := busyDesk(t)
	d.write("src/keys.py", "import os\n\nkey = '"+madeUpKey+"'\n")
	message := func(command string) string {
		text := guard.Verdict{Decision: guard.Ask, Findings: d.inspect(command).Findings}.Message()
		assert.NotContains(t, text, madeUpKey[10:20])
		return text
	}
	assert.Contains(t, message("git add -A && git commit -m keys"), "Found in: src/keys.py:3")
	assert.Contains(t, message("grep -r API_KEY ."), "Found in: .env:2")
	d.commit()
	assert.Contains(t, message("git show"), "Found in: src/keys.py:3")
	assert.Contains(t, message("git push origin main"), "Found in: src/keys.py:3")
}

func TestAHostsSearch(t *testing.T) {
	d := busyDesk(t)
	d.write(".deploy.env", "ZONE=north\nDEPLOY_TOKEN="+madeUpKey+"\n")
	for want, searches := range map[string][]call.Search{
		"pass": {
			{Pattern: "API_KEY"}, // git ignores .env
			{Pattern: "ZONE"},
			{Pattern: "TODO", Around: 3},
			{Pattern: "TOKEN", Type: "go"},
			{Pattern: "TOKEN", Glob: "*.{c,h}"},
			{Pattern: "TOKEN", Path: "src"},
			{Pattern: "TOKEN", SkipsHidden: true},
		},
		"gate": {
			{Pattern: "(?i)token"},
			{Pattern: "ZONE", Around: 1},
			{Pattern: `north\s+D`, Multiline: true},
			{Pattern: "API_KEY", Glob: "{*.go,.env}"},
			{Pattern: "API_KEY", Glob: "*.go,.env"},
			{Pattern: "API_KEY", Glob: "*", SkipsHidden: true},
		},
	} {
		for _, search := range searches {
			assert.Equal(t, want, outcome(d.inspectCall(d.call(search))), "%+v", search)
		}
	}
}

// The commands here only read, and only the test's own files.
func TestSearchesAgreeWithWhatTheyPrint(t *testing.T) {
	d := busyDesk(t)
	d.write("deploy/prod.env", "# mail\r\nZONE=north\r\nMAIL_TOKEN="+madeUpKey+"\r\nLAST=1\r\n")
	d.write("deploy/credentials.json", `{"zone": "north",`+"\n"+`"token": "`+madeUpKey+`"}`)
	programs := []string{"grep -r", "grep -ri", "grep -rE", "grep -rF", "grep -rw", "grep -rv", "grep -r -A1", "grep -r -B1", "grep -r --exclude=*.env", "git grep --untracked"}
	if _, err := exec.LookPath("rg"); err == nil {
		programs = append(programs, "rg", "rg -S", "rg -uu", "rg --hidden", "rg -g '*.env'", "rg -g '!deploy'", "rg -t json", "rg -t sh", "rg -C1")
	}
	for _, program := range programs {
		for _, pattern := range []string{"TODO", "KEY", "token", "^ZONE", "LAST", "=", "PORT|KEY", `[A-Z]*_TOKEN=`, "north", `API\(_\)KEY`, "MAIL"} {
			command := fmt.Sprintf("%s -e '%s' .", program, pattern)
			output, _ := d.sh(command)
			assert.Equal(t, strings.Contains(output, madeUpKey), outcome(d.inspect(command)) == "gate", command)
		}
	}
}

func TestAFolderIsListedAgainWhenItChanges(t *testing.T) {
	d := newDesk(t)
	old := time.Now().Add(-time.Hour)
	require.NoError(t, os.Chtimes(d.project+"/src", old, old))
	require.Equal(t, "pass", outcome(d.inspect("grep -r API_KEY src")))
	d.write("src/.env", "API_KEY="+madeUpKey+"\n")
	require.Equal(t, "gate", outcome(d.inspect("grep -r API_KEY src")))
}

func TestASearchThatIsCutOffProvesNothing(t *testing.T) {
	d := newDesk(t)
	for i := range 2100 {
		require.NoError(t, os.WriteFile(fmt.Sprintf("%s/src/%d.env", d.project, i), nil, 0o600))
	}
	assert.Equal(t, rules.Work, d.inspect("grep -r TODO .").Level)
	assert.Equal(t, rules.Broad, d.inspect("grep -r API_KEY .").Level)

	d.write("src/far/away/prod.env", "MAILER_PW="+madeUpPassword)
	assert.Equal(t, rules.Broad, d.inspect("grep -r MAILER src").Level, "git knows the rest")
	require.NoError(t, os.RemoveAll(d.project+"/.git"))
	assert.Equal(t, rules.Broad, d.inspect("grep -r MAILER src").Level)
	assert.Equal(t, rules.Read, d.inspect("grep -r MAILER --include='*.c' src").Level)
}

func TestASearchOfASecretFileThatIsTooLarge(t *testing.T) {
	d := newDesk(t)
	d.write("terraform.tfstate", strings.Repeat(strings.Repeat("x", 999)+"\n", 5000)+`"conn": "`+madeUpPassword+`"`)
	d.write("talk.key", "\x00conn"+strings.Repeat("x", 40<<20))
	d.expect(map[string]string{"grep -r TODO .": "pass", "grep -r conn .": "gate"})
	d.write("talk.key", strings.Repeat("x", 40<<20))
	d.expect(map[string]string{"grep -r TODO .": "gate"})
}

// countGit returns a function that tells how often git has been started since it was last called.
func countGit(t *testing.T) func() int {
	installed, err := exec.LookPath("git")
	require.NoError(t, err)
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(bin+"/git", fmt.Appendf(nil, "#!/bin/sh\necho >> %s/runs\nexec %s \"$@\"\n", bin, installed), 0o700))
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return func() int {
		runs, _ := os.ReadFile(bin + "/runs")
		require.NoError(t, os.WriteFile(bin+"/runs", nil, 0o600))
		return len(runs)
	}
}

// settle makes every file an hour old, since nothing is remembered of one that is very new.
func (d *desk) settle() {
	old := time.Now().Add(-time.Hour)
	require.NoError(d.t, filepath.WalkDir(d.home, func(name string, _ os.DirEntry, _ error) error { return os.Chtimes(name, old, old) }))
}

func TestRoutineCallsStartGitOnlyForWhatHasChanged(t *testing.T) {
	d := busyDesk(t)
	d.settle()
	runs := countGit(t)
	d.inspect("grep -rn TODO .; rg API_KEY; git grep TODO; git diff --stat HEAD~1; git diff --name-only; git show HEAD:src/main.c")
	assert.Zero(t, runs())
	const commit = "git add -A && git add src && git commit -m work"
	assert.Equal(t, rules.Work, d.inspect(commit+"; git show").Level)
	assert.Equal(t, 4, runs(), "the settings, the changes, the tracked secret files and the patch")
	d.write(".env", "PORT=1\n")
	d.inspect(commit + "; git show")
	assert.Zero(t, runs())
	d.write("src/main.c", "more\n")
	d.inspect(commit)
	assert.Equal(t, 1, runs())
}

func TestWhatGitSaidIsForgottenWhenItMayBeUntrue(t *testing.T) {
	for change, command := range map[string]string{
		"echo KEY >> lib/clean.c":      commitAll,
		"echo KEY > lib/new.c":         commitAll,
		"echo KEY > empty/new.c":       commitAll,
		"echo > .gitignore":            commitAll,
		"echo > own/.gitignore":        commitAll,
		"echo > ../ignored":            commitAll,
		"echo > ../included":           commitAll,
		"git add -f .env":              "git commit -m x",
		"git add -f own/a.c":           "git diff --cached",
		"git branch -f team/next leak": "git show team/next",
	} {
		d := newDesk(t)
		d.prepare(strings.ReplaceAll(`mkdir lib empty own; echo a > lib/clean.c; git add -A; git commit -qm lib; git branch team/next
			git switch -qc leak; echo KEY > b.c; git add b.c; git commit -qm b; git switch -q main
			echo T=KEY > .env; echo KEY > own/a.c; echo '*' > own/.gitignore; echo KEY > private.c; echo private.c > ../ignored
			git config include.path '~/included'; git config -f ../included core.excludesFile '~/ignored'`, "KEY", madeUpKey))
		d.settle()
		d.expect(map[string]string{command: "pass"})
		d.expect(map[string]string{command: "pass"})
		d.prepare(strings.ReplaceAll(change, "KEY", madeUpKey))
		assert.Equal(t, "gate", outcome(d.inspect(command)), change)
	}
}

func TestLookingAtAPatchRunsNothing(t *testing.T) {
	d := busyDesk(t)
	d.write(".gitattributes", "* filter=own diff=own\n")
	d.settle()
	d.inspect("git diff") // while there is no filter
	for _, key := range []string{"filter.own.clean", "diff.own.textconv", "diff.own.command", "diff.external"} {
		d.git("config", key, "touch "+d.home+"/ran")
	}
	d.inspect("git diff --ext-diff --textconv --output=" + d.home + "/ran; git diff; git show; git log -p; git add -A")
	assert.NoFileExists(t, d.home+"/ran")
}

func BenchmarkSearch(b *testing.B) {
	for _, folders := range []int{10, 1000} {
		d := busyDesk(b)
		for i := range folders * 10 {
			d.write(fmt.Sprintf("lib/%d/%d.c", i/10, i), "")
		}
		d.settle()
		for _, command := range []string{"grep -n TODO README.md", "grep -rn TODO src", "grep -rn TODO .", "git diff", "git add src && git commit -m work"} {
			b.Run(fmt.Sprintf("%d folders/%s", folders, command), func(b *testing.B) {
				for b.Loop() {
					d.inspect(command)
				}
			})
		}
	}
}
