package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/advice/gate"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

// scratchHome keeps the settings of whoever runs the tests out of them.
func scratchHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	return home
}

func commitAll(t *testing.T, dir string) {
	t.Helper()
	write(t, dir, "tracked.txt", "before\n")
	git(t, dir, "init", "--quiet")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "--quiet", "-m", "first")
}

func TestDiffRunsNoProgramOfTheRepository(t *testing.T) {
	for _, setting := range []string{
		"core.fsmonitor", "filter.a=b.clean", "filter.a=b.process", "diff.x.textconv", "diff.x.command", "diff.external",
	} {
		t.Run(setting, func(t *testing.T) {
			home, repository := scratchHome(t), t.TempDir()
			marker, submodule := filepath.Join(home, "ran"), filepath.Join(repository, "sub")
			script := "#!/bin/sh\ntouch '" + marker + "'\n"
			write(t, home, "program", script)
			commitAll(t, submodule)
			commitAll(t, repository)
			for _, dir := range []string{repository, submodule} {
				git(t, dir, "config", setting, filepath.Join(home, "program"))
				git(t, dir, "config", "diff.submodule", "diff")
				write(t, dir, ".git/info/attributes", "* filter=a=b diff=x\n")
				write(t, dir, "tracked.txt", "edited\n")
			}
			write(t, repository, "new.txt", "added\n")

			diff, err := gate.Diff(t.Context(), repository, "")

			require.NoError(t, err)
			assert.Regexp(t, `(?s)-before\n\+edited.*\+added.*submodule "sub" has uncommitted changes`, diff)
			assert.NoFileExists(t, marker)
			_ = exec.Command("git", "-C", repository, "diff", "HEAD").Run() // the program is no real filter, so git may fail
			assert.FileExists(t, marker, "plain git runs it")
		})
	}
}

func TestDiffHeedsTheUsersIgnoreRules(t *testing.T) {
	for name, variables := range map[string]func(home string) map[string]string{
		".config/git/ignore": func(string) map[string]string { return nil },
		"xdg/git/ignore":     func(home string) map[string]string { return map[string]string{"XDG_CONFIG_HOME": home + "/xdg"} },
		"ignore": func(home string) map[string]string {
			return map[string]string{"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.excludesFile", "GIT_CONFIG_VALUE_0": home + "/ignore"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			home, repository := scratchHome(t), t.TempDir()
			commitAll(t, repository)
			git(t, repository, "config", "filter.unused.clean", "cat")
			write(t, home, name, "*.private\n")
			for variable, value := range variables(home) {
				t.Setenv(variable, value)
			}
			write(t, repository, "notes.private", "diary\n")
			write(t, repository, "größe.txt", "added\n")

			diff, err := gate.Diff(t.Context(), repository, "")

			require.NoError(t, err)
			assert.Contains(t, diff, "größe.txt")
			assert.NotContains(t, diff, "diary")
		})
	}
}

func TestDiffOfATouchedFileIsEmptyAndLeavesTheIndex(t *testing.T) {
	scratchHome(t)
	repository := t.TempDir()
	write(t, repository, "binary", "\x00\x01")
	commitAll(t, repository)
	for _, name := range []string{"binary", "tracked.txt"} {
		require.NoError(t, os.Chtimes(filepath.Join(repository, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	before, err := os.ReadFile(filepath.Join(repository, ".git", "index"))
	require.NoError(t, err)

	_, err = gate.Diff(t.Context(), repository, "")

	require.ErrorContains(t, err, "no uncommitted changes")
	after, err := os.ReadFile(filepath.Join(repository, ".git", "index"))
	require.NoError(t, err)
	assert.Equal(t, before, after)
}
