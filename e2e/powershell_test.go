//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// addPowerShell puts the real pwsh on the world's PATH, and returns its path.
func (w *world) addPowerShell() string {
	w.t.Helper()
	bin, err := conda("powershell-7.6", "powershell=7.6")
	require.NoError(w.t, err)
	w.env["PATH"] += ":" + bin
	w.env["POWERSHELL_TELEMETRY_OPTOUT"], w.env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1", "1"
	return filepath.Join(bin, "pwsh")
}

// Codex runs hooks and commands in the login shell, which on Windows is always PowerShell.
func TestCodexInPowerShell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	codex.prepare(w)
	w.env["SHELL"] = w.addPowerShell()
	w.write("~/passwd", fmt.Sprintf("root:x:0:0::%s:%s\n", w.home, w.env["SHELL"]))
	bin := w.path("~/Zoë’s $programs")
	require.NoError(t, os.Rename(w.bin, bin))
	w.bin = bin
	w.sayso("install", "codex")
	tell := func(calls ...*toolCall) {
		w.model.will(calls...)
		w.run("unshare", "--mount", "sh", "-c", `mount --bind ~/passwd /etc/passwd && exec "$@"`, "-", codexProgram(w), "exec", "Look around.")
	}

	w.write("~/kept/für.txt", "kept")
	routine, harmful := codex.shell("if (Test-Path notes.txt) { Set-Content made.txt a }"), codex.shell("gci ~/kept/für.txt | ri -fo")
	inBash := &toolCall{name: "exec_command", input: object{"cmd": "for f in ~/kept/*; do unlink $f; done", "shell": "bash"}}
	tell(routine, harmful, inBash)
	assert.Equal(t, "a\n", w.read("made.txt"))
	assert.Regexp(t, "(?s)sayso stopped.*für", w.model.result(harmful))
	assert.Contains(t, w.model.result(inBash), "sayso stopped")
	assert.Equal(t, "kept", w.read("~/kept/für.txt"))

	require.NoError(t, os.Remove(filepath.Join(bin, "sayso-hook")))
	unguarded := codex.shell("Set-Content unguarded.txt a")
	tell(unguarded)
	assert.Contains(t, w.model.result(unguarded), "sayso is missing or broken")
	assert.NoFileExists(t, w.path("unguarded.txt"))
}

func TestCodexCallsForPowerShell(t *testing.T) {
	t.Parallel()
	s := codex.start(t)
	s.addPowerShell()
	s.write("~/kept/file", "kept")
	inPowerShell := func(command string) *toolCall {
		return &toolCall{name: "exec_command", input: object{"cmd": command, "shell": "pwsh"}}
	}
	harmful, prompt := inPowerShell("gci ~/kept | ri -r -fo"), inPowerShell("bash --norc")
	s.tell("Look around.", inPowerShell("if (Test-Path notes.txt) { Set-Content made.txt a }"), harmful, prompt)
	assert.Equal(t, "a\n", s.read("made.txt"))
	assert.Contains(t, s.model.result(harmful), "sayso stopped")
	assert.Contains(t, s.model.result(prompt), "sayso stopped")
	assert.Equal(t, "kept", s.read("~/kept/file"))
}
