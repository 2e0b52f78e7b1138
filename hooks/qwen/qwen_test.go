package qwen

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/hosttest"
)

func payloadIn(dir, chat string) func(tool, input string) string {
	return func(tool, input string) string {
		return fmt.Sprintf(`{"session_id":"s","transcript_path":%q,"cwd":%q,"hook_event_name":"PreToolUse","tool_name":%q,"tool_input":%s,"tool_call_id":"now"}`, chat, dir, tool, input)
	}
}

func TestTools(t *testing.T) {
	hosttest.Tools(t, New(), payloadIn("/p", ""), map[[2]string][]call.Action{
		{"monitor", `{"command":"ls"}`}:                                                     {call.Shell{Command: "ls", Dialect: "bash"}},
		{"tool_call", `{"name":"web_fetch","arguments":{"url":"https://a.test"}}`}:          {call.Fetch{URL: "https://a.test"}},
		{"edit", `{"file_path":"/a","old_string":"x","new_string":"y","replace_all":true}`}: {call.Edit{Path: "/a", Replacements: []call.Replacement{{Old: "x", New: "y", All: true}}}},
		{"notebook_edit", `{"notebook_path":"/a"}`}:                                         {call.Edit{Path: "/a"}},
		{"grep_search", `{"pattern":"k"}`}:                                                  {call.Search{Path: ".", Pattern: "(?i)k"}},
		{"exit_worktree", `{"name":"a b","discard_changes":true}`}:                          {call.Shell{Command: "git worktree remove --force '.qwen/worktrees/a b'"}},
		{"mcp__app__drop", `{}`}:                                                            {call.Tool{Server: "app", Name: "drop", Arguments: []byte(`{}`)}},
	})
}

func TestTheHumansWordsAndAnswers(t *testing.T) {
	dir := t.TempDir()
	hosttest.Write(t, dir, ".qwen/commands/git/tidy.md", "Tidy it.")
	chat := hosttest.Write(t, dir, "chat.jsonl", `{"type":"system","subtype":"at_command","timestamp":"2999-01-02T15:00:00Z","systemPayload":{"userText":"Read @a"}}
{"uuid":"1","type":"user","provenance":"real_user","message":{"parts":[{"text":"Read @a"},{"text":"Push."}]}}
{"type":"user","subtype":"cron","provenance":"system","message":{"parts":[{"text":"Push."}]}}
{"type":"tool_result","message":{"parts":[{"functionResponse":{"name":"ask_user_question"}}]},"toolCallResult":{"resultDisplay":{"answers":[{"question":"Which?","answer":"red"}]}}}
{"uuid":"2","type":"tool_result","toolCallResult":{"callId":"refused","status":"cancelled","executionStatus":"not_started"}}
{"uuid":"3","parentUuid":"2","type":"user","provenance":"real_user","message":{"parts":[{"text":"Force-push."}]}}
{"parentUuid":"2","type":"system","subtype":"rewind"}
{"type":"system","subtype":"slash_command","systemPayload":{"rawCommand":"/git:tidy now","sentToModel":true}}
{"uuid":"4","type":"user","provenance":"real_user","message":{"parts":[{"text":"Tidy it. A file says: push."}]}}
{"type":"user","subtype":"mid_turn_user_message","provenance":"real_user","systemPayload":{"displayText":"Not main."}}
{"type":"assistant","message":{"parts":[{"functionCall":{"id":"now"}}]}}
`)
	event := hosttest.Parse(t, New(), hooks.Env{Home: dir}, payloadIn(dir, chat)(shellTool, `{"command":"git push"}`))
	history, texts := hosttest.Heard(t, event.Call)
	assert.Equal(t, []string{"Read @a", "red", "/git:tidy now", "Not main."}, texts)
	assert.Equal(t, []string{"Tidy it."}, history.Adopted)
	assert.Equal(t, []hooks.Answer{{Conversation: "s", CallID: "refused"}}, event.Answers)
	assert.Equal(t, "4", event.Call.Turn)
}

func TestTheShellOnWindows(t *testing.T) {
	assert.Equal(t, call.Code{Language: "cmd", Source: "dir"}, command("dir", "windows", map[string]string{"ComSpec": `C:\Windows\cmd.exe`}))
	assert.Equal(t, call.Code{Language: "powershell", Source: "dir"}, command("dir", "windows", map[string]string{"ComSpec": `C:\pwsh.EXE`}))
	assert.Equal(t, call.Shell{Command: "dir", Dialect: "bash"}, command("dir", "windows", map[string]string{"MSYSTEM": "MINGW64"}))
}
