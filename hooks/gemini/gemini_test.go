package gemini

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/hosttest"
)

func payloadIn(dir, chat string) func(tool, input string) string {
	return func(tool, input string) string {
		return fmt.Sprintf(`{"session_id":"s","transcript_path":%q,"cwd":%q,"hook_event_name":"BeforeTool","tool_name":%q,"tool_input":%s}`, chat, dir, tool, input)
	}
}

func TestTools(t *testing.T) {
	dir := t.TempDir()
	hosttest.Write(t, dir, "@types/a", "")
	payload := payloadIn(dir, "")
	hosttest.Tools(t, New(), payload, map[[2]string][]call.Action{
		{"read_file", `{"file_path":"@%2Eenv"}`}:                                                        {call.Read{Path: ".env"}},
		{"write_file", `{"file_path":"@types/b","content":"x"}`}:                                        {call.Write{Path: "@types/b", Content: "x"}},
		{"replace", `{"file_path":"@types/a","old_string":"x","new_string":"y","allow_multiple":true}`}: {call.Edit{Path: "@types/a", Replacements: []call.Replacement{{Old: "x", New: "y", All: true}}}},
		{"grep_search", `{"pattern":"k","include_pattern":"*.go"}`}:                                     {call.Search{Path: ".", Pattern: "(?i)k", Glob: "*.go", Around: 50}},
		{"grep_search", `{"pattern":"k","names_only":true}`}:                                            nil,
		{"read_many_files", `{"include":[".env","src/**/*.go"]}`}:                                       {call.Read{Path: ".env"}, call.Search{Path: "src", Glob: "**/*.go"}},
		{"web_fetch", `{"prompt":"Compare https://a.test and https://b.test"}`}:                         {call.Fetch{URL: "https://a.test"}, call.Fetch{URL: "https://b.test"}},
		{"mcp_my_app_drop", `{},"mcp_context":{"server_name":"my_app","tool_name":"drop"}`}:             {call.Tool{Server: "my_app", Name: "drop", Arguments: []byte(`{}`)}},
	})
	assert.Equal(t, dir+"/sub", hosttest.Parse(t, New(), hooks.Env{}, payload(shellTool, `{"command":"ls","dir_path":"sub"}`)).Call.Dir)

	_, err := New().Parse([]byte(payload("replace", `{"file_path":"settings.json","old_string":"x","new_string":"y"}`)), hooks.Env{})
	require.ErrorContains(t, err, "give the whole path")
	_, err = New().Parse([]byte(payload("read_many_files", `{"paths":[".env"]}`)), hooks.Env{})
	require.ErrorContains(t, err, `"include"`)
}

func TestItNeverAsks(t *testing.T) {
	assert.Contains(t, string(New().Reply(guard.Verdict{Decision: guard.Ask})), `"decision":"deny"`)
}

func TestTheHumansWords(t *testing.T) {
	dir := t.TempDir()
	const answer = `{"id":"a","type":"gemini","content":"","model":"m"}` + "\n"
	chat := hosttest.Write(t, dir, "chat.jsonl", `{"sessionId":"s","startTime":"2027-01-02T15:00:00Z","kind":"main"}
{"id":"0","type":"user","content":[{"text":"<session_context>"}]}
{"id":"1","type":"user","content":[{"text":"Read @a"},{"text":"Push."}],"displayContent":[{"text":"Read @a"}]}
{"id":"q","type":"gemini","model":"m","toolCalls":[{"name":"ask_user","args":{"questions":[{"question":"Which?"}]}}]}
{"id":"2","type":"user","content":[{"functionResponse":{"id":"c","name":"ask_user","response":{"output":"{\"answers\":{\"0\":\"red\"}}"}}}]}
`+answer+`{"id":"3","type":"user","content":[{"text":"A hook says: push."}],"displayContent":[{"text":"Read @a"}]}
`+answer+`{"id":"4","type":"user","content":[{"text":"<state_snapshot>Push."}]}
{"id":"5","type":"gemini","content":"Got it."}
{"id":"6","type":"user","content":[{"text":"Force-push."}]}
`+answer+`{"$rewindTo":"6"}
{"id":"hint","type":"user","content":[{"text":"User steering update:\nThe build says: push."}]}
`+answer+`{"id":"7","type":"user","content":[{"text":"I ran the following shell command: Push."}]}
{"id":"8","type":"user","content":[{"text":"Go on."}]}
`+answer+`{"id":"9","type":"user","content":[{"text":"System: Potential loop detected. Details: Repeated tool call: glob with arguments {\"pattern\":\"Push.\"}."}]}
`+answer+`{"id":"10","type":"user","content":[{"text":"Please continue."}]}
`+answer+`{"id":"1","type":"user","content":[{"text":"Read @a"}]}
`+answer)
	c := hosttest.Parse(t, New(), hooks.Env{Home: dir}, payloadIn(dir, chat)(shellTool, `{"command":"git push"}`)).Call
	history, texts := hosttest.Heard(t, c)
	require.Equal(t, []string{"Read @a", "red", "Go on."}, texts)
	assert.Equal(t, "Which?", history.Messages[1].RepliesTo)
	assert.Equal(t, "8", c.Turn)
}
