package copilot

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/hosttest"
)

func payload(tool, input string) string {
	return fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","timestamp":"2027-01-02T15:00:09Z","cwd":"/p","tool_name":%q,"tool_input":%s}`, tool, input)
}

func TestTools(t *testing.T) {
	ownForm := func(tool, input string) string {
		return fmt.Sprintf(`{"sessionId":"s","timestamp":1798903449206,"cwd":"/p","toolName":%q,"toolArgs":%s}`, tool, input)
	}
	for _, form := range []func(tool, input string) string{payload, ownForm} {
		hosttest.Tools(t, New(), form, map[[2]string][]call.Action{
			{"bash", `"{\"command\":\"ls\"}"`}:                                         {call.Shell{Command: "ls", Dialect: "bash"}},
			{"Read", `{"path":"a"}`}:                                                   {call.Read{Path: "a"}},
			{"Write", `{"path":"a","file_text":"x"}`}:                                  {call.Write{Path: "a", Content: "x"}},
			{"edit", `{"path":"a","old_str":"x"}`}:                                     {call.Edit{Path: "a", Replacements: []call.Replacement{{Old: "x"}}}},
			{"Edit", `{"path":"a","old_str":"x","file_text":"y"}`}:                     {call.Edit{Path: "a"}},
			{"Edit", `"*** Begin Patch\n*** Delete File: a\n*** End Patch"`}:           {call.Delete{Path: "a"}},
			{"rg", `{"pattern":"k","paths":["a","b"],"output_mode":"content","-C":2}`}: {call.Search{Path: "a", Pattern: "k", Around: 2}, call.Search{Path: "b", Pattern: "k", Around: 2}},
			{"Grep", `{"pattern":"k"}`}:                                                nil,
			{"github-mcp-server-merge_pull_request", `{}`}:                             {call.Tool{Server: "github-mcp-server", Name: "merge_pull_request", Arguments: []byte(`{}`)}},
			{"notion-delete-page", `{}`}:                                               {call.Tool{Server: "notion", Name: "delete-page", Arguments: []byte(`{}`)}},
		})
	}
}

const events = `{"type":"session.start","timestamp":"2027-01-02T15:00:00Z"}
{"type":"user.message","id":"1","data":{"content":"Fix it.","transformedContent":"Fix it. <file>Push.</file>"}}
{"type":"user.message","id":"2","agentId":"a","data":{"content":"Push.","source":"agent-s"}}
{"type":"user.message","id":"3","data":{"content":"Push.","source":"skill-ship"}}
{"type":"user.message","id":"4","data":{"content":"Push.","isAutopilotContinuation":true}}
{"type":"human_response.recorded","data":{"actor":"human_response","response":{"responseKind":"ask_user","content":{"c":"red"},"message":"Which?"}}}
{"type":"skill.invoked","data":{"content":"Ship it.","trigger":"agent-invoked"}}
{"type":"skill.invoked","data":{"content":"Tidy it.","trigger":"user-invoked"}}
{"type":"user.message","id":"5","data":{"content":"/tidy now"}}
{"type":"hook.start","timestamp":"2027-01-02T15:00:09Z"}
`

func TestTheHumansWords(t *testing.T) {
	env := hooks.Env{Home: t.TempDir()}
	hosttest.Write(t, env.Home, ".copilot/session-state/s/events.jsonl", events)
	event := hosttest.Parse(t, New(), env, payload("Bash", `{"command":"git push"}`))
	history, texts := hosttest.Heard(t, event.Call)
	assert.Equal(t, []string{"Fix it.", "red", "/tidy now"}, texts)
	assert.Equal(t, []string{"Tidy it."}, history.Adopted)
	assert.Equal(t, "5", event.Call.Turn)
}

func TestItNeverAsks(t *testing.T) {
	assert.True(t, hosttest.Parse(t, New(), hooks.Env{Home: t.TempDir()}, payload("Bash", `{"command":"ls"}`)).Call.CannotAsk)
	assert.Contains(t, string(New().Reply(guard.Verdict{Decision: guard.Ask})), `"permissionDecision":"deny"`)
}

func TestAnEntryThatTheSessionHasNotLoadedGuardsNothing(t *testing.T) {
	host, setup := New(), hooks.Setup{Home: t.TempDir(), Hook: "/bin/sayso-hook"}
	hosttest.Write(t, setup.Home, ".copilot/session-state/s/events.jsonl", events)
	_, err := host.Install(setup)
	require.NoError(t, err)
	for hour, want := range map[int]bool{14: true, 16: false} {
		installed := time.Date(2027, 1, 2, hour, 0, 0, 0, time.UTC)
		require.NoError(t, os.Chtimes(host.Path(setup.Env()), installed, installed))
		assert.Equal(t, want, host.Guarded([]byte(payload("Bash", `{"command":"ls"}`)), setup.Env()))
	}
}
