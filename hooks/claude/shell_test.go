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
	for _, c := range []struct{ shell, override, prefix, settings, snapshot, want string }{
		{shell: "/bin/zsh", snapshot: "zsh", want: "zsh"},
		{shell: "/usr/bin/bash", override: "/opt/homebrew/bin/bash", settings: `{"env": {"CI": "1"}}`, want: "bash"},
		{shell: "/bin/zsh", override: "/bin/bash"},
		{shell: "/bin/bash", prefix: "/bin/zsh -c"},
		{shell: "/bin/bash", snapshot: "zsh"},
		{shell: "/usr/bin/fish"},
		{shell: ""},
		{shell: "/bin/bash", settings: `{"env": {"SHELL": "/bin/bash"}}`},
		{shell: "/bin/bash", settings: `{"env": {"\u0053HEL\u004c": "/bin/bash"}}`},
	} {
		project := t.TempDir()
		write(t, project+"/.claude/settings.local.json", c.settings)
		payload := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "ls"}}`, project)
		env := hooks.Env{Home: t.TempDir(), Vars: map[string]string{"SHELL": c.shell, "CLAUDE_CODE_SHELL": c.override, "CLAUDE_CODE_SHELL_PREFIX": c.prefix}}
		write(t, env.Home+"/.claude/shell-snapshots/snapshot-"+c.snapshot+"-1-a.sh", "")
		event, err := New().Parse([]byte(payload), env)
		require.NoError(t, err)
		assert.Equal(t, []call.Action{call.Shell{Command: "ls", Dialect: c.want}}, event.Call.Actions, "%+v", c)
	}
}
