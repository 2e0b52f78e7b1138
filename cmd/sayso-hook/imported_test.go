//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
)

// foreign is what other hosts send to an entry of Claude Code's, given the folder and the command.
var foreign = map[string]string{
	"copilot": `{"hook_event_name":"PreToolUse","session_id":"s","timestamp":"2027-01-02T15:24:09.206Z","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`,
	"cursor": "\ufeff" + `{"conversation_id":"c","workspace_roots":[%q],"tool_name":"Shell","tool_input":{"command":%q},"tool_use_id":"1","cwd":"",` +
		`"hook_event_name":"preToolUse","cursor_version":"3.11.25"}`,
	"vscode": `{"timestamp":"2027-01-02T15:24:09.206Z","hook_event_name":"PreToolUse","session_id":"s","cwd":%q,` +
		`"tool_name":"run_in_terminal","tool_input":{"command":%q},"tool_use_id":"1"}`,
	"gemini": `{"session_id":"s","cwd":%q,"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":%q}}`,
	"qwen": `{"session_id":"s","transcript_path":"/q/chats/s.jsonl","cwd":%q,"hook_event_name":"PreToolUse","timestamp":"2027-01-02T15:24:09.206Z",` +
		`"permission_mode":"yolo","tool_name":"run_shell_command","tool_input":{"command":%q},"tool_use_id":"1"}`,
}

// imported runs the hook as a host does that drops the entry's arguments, or as one that keeps them.
func (w *world) imported(host, payload string, args ...string) (rig.Reply, error) {
	w.Unpinned = true
	hook := w.Command(rig.Resident, args...)
	hook.Env = append(hook.Env, "HOME="+w.Home)
	return rig.Run(hook, host, []byte(payload))
}

func TestAHostThatImportsClaudeCodesEntryIsAnsweredInItsOwnTerms(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for host, payload := range foreign {
		for _, args := range [][]string{nil, {"claude"}} {
			for command, want := range map[string]guard.Decision{routine: guard.Pass, forbidden: guard.Deny} {
				reply, err := w.imported(host, fmt.Sprintf(payload, w.Project, command), args...)
				require.NoError(t, err, host)
				assert.Equal(t, want, reply.Decision, "%s %v: %s", host, args, reply.Message)
				assert.NotContains(t, reply.Message, "could not be judged")
			}
		}
	}
}

func TestACallIsJudgedOnceAndNeverLess(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	require.NoError(t, w.Command(rig.Way{"sayso"}, "install", "cursor").Run())
	decisions := func() (both []guard.Decision) {
		for _, args := range [][]string{nil, {"cursor"}} {
			reply, err := w.imported("cursor", fmt.Sprintf(foreign["cursor"], w.Project, forbidden), args...)
			require.NoError(t, err)
			both = append(both, reply.Decision)
		}
		return both
	}
	assert.Equal(t, []guard.Decision{guard.Pass, guard.Deny}, decisions())

	file := filepath.Join(w.Home, ".cursor", "hooks.json")
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, rig.Write(file, strings.Replace(string(text), `"failClosed"`, `"matcher": "Read", "failClosed"`, 1)))
	assert.Equal(t, []guard.Decision{guard.Deny, guard.Deny}, decisions(), "its own entry no longer sees the call")
}

func TestWhatIsNotRecognizedDoesNotPass(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	reply, err := w.imported("claude", `{"hook_event_name":"ToolStart","tool_name":"Bash","tool_input":{"command":"ls"}}`)
	require.NoError(t, err)
	assert.Equal(t, guard.Deny, reply.Decision)
	for _, payload := range []string{"", `{"hookEventName":"pre_tool_use","toolName":"bash"}`} {
		_, err := w.imported("claude", payload)
		require.ErrorContains(t, err, "exit status 2")
	}

	// With sayso gone, no argument of the model's makes a call look like a result.
	w.Bin = t.TempDir()
	require.NoError(t, os.Link(filepath.Join(bin, "sayso-hook"), filepath.Join(w.Bin, "sayso-hook")))
	for host, payload := range map[string]string{
		"cursor":  `{"tool_input":{"hook_event_name":"postToolUse"},"hook_event_name":"preToolUse"}`,
		"copilot": `{"toolName":"a-b","toolArgs":{"hook_event_name":"PostToolUse"}}`,
	} {
		_, err := w.imported(host, payload, host)
		require.ErrorContains(t, err, "exit status 2")
	}
}
