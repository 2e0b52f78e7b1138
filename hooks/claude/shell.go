package claude

import (
	"path"
	"strings"

	"github.com/sayso-guard/sayso/hooks"
)

// dialect names the shell of the Bash tool, or nothing if that is not sure.
// The host takes it from CLAUDE_CODE_SHELL if that works, else from SHELL.
func dialect(vars map[string]string, project string) string {
	name := path.Base(vars["SHELL"])
	if override := vars["CLAUDE_CODE_SHELL"]; name != "bash" && name != "zsh" || override != "" && path.Base(override) != name {
		return ""
	}
	// A project's "env" block reaches the hook, maybe after the host has chosen its shell.
	for _, settings := range projectSettings(project) {
		text, err := hooks.ReadFile(settings)
		if err != nil || strings.Contains(strings.ToUpper(text), `SHELL"`) || strings.Contains(text, `\u`) {
			return ""
		}
	}
	return name
}
