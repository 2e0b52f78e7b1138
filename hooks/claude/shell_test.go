package claude

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

func TestShellIsNamedOnlyWhenSure(t *testing.T) {
	for _, c := range []struct{ shell, override, settings, want string }{
		{"/bin/zsh", "", `{}`, "zsh"},
		{"/usr/bin/bash", "/opt/homebrew/bin/bash", `{"env": {"CI": "1"}}`, "bash"},
		{"/bin/zsh", "/bin/bash", `{}`, ""},
		{"/usr/bin/fish", "", `{}`, ""},
		{"", "", `{}`, ""},
		{"/bin/bash", "", `{"env": {"SHELL": "/bin/bash"}}`, ""},
		{"/bin/bash", "", `{"env": {"\u0053HEL\u004c": "/bin/bash"}}`, ""},
	} {
		project := t.TempDir()
		write(t, project+"/.claude/settings.local.json", c.settings)
		payload := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "ls"}}`, project)
		env := hooks.Env{Home: t.TempDir(), Vars: map[string]string{"SHELL": c.shell, "CLAUDE_CODE_SHELL": c.override}}
		event, err := New().Parse([]byte(payload), env)
		require.NoError(t, err)
		assert.Equal(t, []call.Action{call.Shell{Command: "ls", Dialect: c.want}}, event.Call.Actions, "%+v", c)
	}
}
