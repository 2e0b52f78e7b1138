//go:build unix

package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

func TestCommandIsReadInTheLanguageOfItsShell(t *testing.T) {
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "pwsh"), nil, 0o700))
	quote := func(text string) []byte { data, _ := json.Marshal(text); return data }
	direct := func(arguments string) string {
		return fmt.Sprintf(`{"payload":{"type":"function_call","name":"exec_command","arguments":%s,"call_id":"c"}}`+"\n", quote(arguments))
	}
	script := func(code string) string {
		return fmt.Sprintf(`{"payload":{"type":"custom_tool_call","call_id":"s","name":"exec","input":%s}}`+"\n", quote(code))
	}
	own := func(shell string) string {
		return `{"payload":{"type":"message","role":"user","content":[{"text":"<shell>` + shell + `</shell>"}],` +
			`"internal_chat_message_metadata_passthrough":{"content_item_kinds":["environments.environment_context"]}}}` + "\n"
	}
	const underPowerShell = "PSModulePath=/m"
	for name, c := range map[string]struct{ id, rows, variable, want string }{
		"as a rule":                {"c", direct(`{"cmd":"a"}`), "", "posix"},
		"named":                    {"c", direct(`{"shell":"/opt/pwsh"}`), "", "powershell"},
		"named, long ago":          {"c", direct(`{"shell":"pwsh"}`) + strings.Repeat("{}\n", 100_000), "", "powershell"},
		"named but missing":        {"c", direct(`{"shell":"pwsh"}`), "PATH=/nowhere", "posix powershell"},
		"unknown to Codex":         {"c", direct(`{"shell":"fish"}`), "", "posix"},
		"the user's own":           {"c", own("powershell") + direct(`{}`), underPowerShell, "powershell"},
		"not the user's own":       {"c", own("powershell") + direct(`{"shell":"bash"}`), underPowerShell, "posix"},
		"only Codex's parent":      {"c", own("bash") + direct(`{}`), underPowerShell, "posix"},
		"not told":                 {"c", "", underPowerShell, "posix powershell"},
		"in a script":              {"exec-1", script(`tools.exec_command({cmd: "a", shell: "pwsh"})`), "", "powershell"},
		"in an earlier script":     {"exec-1", script(`tools.exec_command({shell: "pwsh"})`) + script(`tools.exec_command({cmd: "grep shell: a"})`), "", "posix"},
		"for some of its commands": {"exec-1", script(`tools.exec_command({"shell":'pwsh'}); tools.exec_command({})`), "", "posix powershell"},
		"computed":                 {"exec-1", script(`tools.exec_command({cmd, shell})`), "", "posix powershell"},
	} {
		path := filepath.Join(t.TempDir(), "rollout.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(`{"type":"session_meta"}`+"\n"+c.rows), 0o600))
		payload := fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"a"},"tool_use_id":%q,"transcript_path":%q}`, c.id, path)
		event, err := New().Parse(payload, hooks.NewEnv("/home/dev", []string{"PATH=" + bin, c.variable}))
		require.NoError(t, err)
		var got []string
		for _, action := range event.Call.Actions {
			if code, ok := action.(call.Code); ok {
				got = append(got, code.Language)
			} else {
				got = append(got, "posix")
			}
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
}

func TestEntryIsForTheUsersShell(t *testing.T) {
	setup := newSetup(t, "")
	setup.Hook = "/it's ‘here’; $a/sayso-hook"
	_, err := New().Install(setup)
	require.NoError(t, err)

	setup.Vars = map[string]string{"SHELL": "/usr/bin/pwsh"}
	if problems := New().Examine(setup, setup.Home).Problems; assert.Len(t, problems, 1) {
		assert.Contains(t, problems[0].What, "another shell")
	}
	_, err = New().Install(setup)
	require.NoError(t, err)
	health := New().Examine(setup, setup.Home)
	assert.Empty(t, health.Problems)
	assert.Equal(t, []string{setup.Hook, "codex", "--home", setup.Home}, health.Command)
}

func TestKeyIsPassedOnToOurServerAlone(t *testing.T) {
	const ours, theirs = "[mcp_servers.jev]\r\n", "command = '/bin/sayso'\r\nargs = ['mcp']\r\n[mcp_servers.jev.env]\r\nA = 'a'\r\n[mcp_servers.other]\r\ncommand = 'x'\r\n"
	setup := newSetup(t, ours+theirs)
	for range 2 {
		_, err := New().Install(setup)
		require.NoError(t, err)
		assert.Contains(t, read(t, configFile(setup)), ours+"env_vars = [\"TYPESAFE_API_KEY\"]\r\n"+theirs)
	}
}
