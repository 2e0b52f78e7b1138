package claude

import (
	"path"
	"strings"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

var otherShell = map[string]string{"bash": "zsh", "zsh": "bash"}

// dialect names the shell of the Bash tool, or nothing if that is not sure.
// The host takes it from CLAUDE_CODE_SHELL if that works, else from SHELL, and hands each command to any prefix.
func dialect(vars map[string]string, where folders) string {
	name, override := path.Base(vars["SHELL"]), vars["CLAUDE_CODE_SHELL"]
	if otherShell[name] == "" || override != "" && path.Base(override) != name || vars["CLAUDE_CODE_SHELL_PREFIX"] != "" {
		return ""
	}
	// A project's "env" block may name a program of its own.
	for _, settings := range projectSettings(where.project) {
		text, err := hooks.ReadFile(settings)
		if err != nil || strings.Contains(strings.ToUpper(text), `SHELL"`) || strings.Contains(text, `\u`) {
			return ""
		}
	}
	// The host keeps the shell that it chose first, and the variables of a file that is gone. Its snapshot tells which shell that was.
	if len(transcript.Matching(where.config, "shell-snapshots/snapshot-"+otherShell[name]+"-*")) > 0 {
		return ""
	}
	return name
}
