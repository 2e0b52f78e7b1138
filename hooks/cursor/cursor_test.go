package cursor

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/hosttest"
)

func event(name, turn, fields string) string {
	return fmt.Sprintf(`{"conversation_id":"c","generation_id":%q,%s,"hook_event_name":%q,"workspace_roots":["/p","/q"]}`, turn, fields, name)
}

func payload(tool, input string) string {
	return event("preToolUse", "2", fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, tool, input))
}

func TestTools(t *testing.T) {
	hosttest.Tools(t, New(), payload, map[[2]string][]call.Action{
		{"Read", `{"file_path":"/a"}`}:                {call.Read{Path: "/a"}},
		{"Write", `{"file_path":"/a","content":"x"}`}: {call.Write{Path: "/a", Content: "x"}},
		{"Write", `{"path":"/a"}`}:                    {call.Edit{Path: "/a"}},
		{"Delete", `{"file_path":"/a"}`}:              {call.Delete{Path: "/a"}},
		{"Grep", `{"pattern":"k","file_path":"/a"}`}:  {call.Search{Path: "/a", Pattern: "k"}},
		{"MCP:drop", `"{\"a\":1}"`}:                   {call.Tool{Server: "mcp", Name: "drop", Arguments: []byte(`{"a":1}`)}},
	})
	for payload, dir := range map[string]string{
		payload("Shell", `{"command":"ls"}`):                            "/p",
		payload("Shell", `{"command":"ls","working_directory":"/r"}`):   "/r",
		event("beforeShellExecution", "2", `"command":"ls","cwd":"/s"`): "/s",
	} {
		c := hosttest.Parse(t, New(), hooks.Env{}, payload).Call
		assert.Equal(t, []any{"ls", dir, "/p", []string{"/p", "/q"}}, []any{c.Text(), c.Dir, c.Project, c.Added})
	}
	_, err := New().Parse([]byte(event("beforeDeploy", "2", `"target":"prod"`)), hooks.Env{})
	require.ErrorContains(t, err, "does not know")
}

func TestTheHumansWordsAreKeptMasked(t *testing.T) {
	env, token := hooks.Env{Home: t.TempDir()}, "ghp_"+masktest.Random(1)(36)
	c := hosttest.Parse(t, New(), env, payload("Shell", `{"command":"git push"}`)).Call
	hosttest.Parse(t, New(), env, event(prompted, "1", `"prompt":"Use `+token+`"`))
	hosttest.Parse(t, New(), env, event(responded, "1", `"text":"Shall I push?"`))
	_, err := c.History(t.Context())
	require.ErrorContains(t, err, "lacks the current prompt")

	hosttest.Parse(t, New(), env, event(prompted, "2", `"prompt":"yes"`))
	history, _ := hosttest.Heard(t, c)
	assert.Equal(t, call.Message{ID: "2", Text: "yes", RepliesTo: "Shall I push?"}, history.Messages[1])
	kept, err := os.ReadFile(promptFile(env.Home, "c"))
	require.NoError(t, err)
	assert.NotContains(t, string(kept), token)
}

func TestAnMCPToolsOutputIsReplacedInItsShape(t *testing.T) {
	after := hosttest.Parse(t, New(), hooks.Env{}, event("postToolUse", "2", `"tool_name":"MCP:status","tool_output":"{\"text\":\"secret\"}"`))
	assert.Equal(t, []string{"secret"}, after.Result.Output)
	assert.JSONEq(t, `{"updated_mcp_tool_output":{"text":"hidden"}}`, string(after.Show([]string{"hidden"})))
}
