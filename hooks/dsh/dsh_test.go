package dsh

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	st "github.com/sayso-guard/sayso/hooks/internal/shimtest"
)

var mappings = []st.Mapping{
	{Tool: "bash", Arguments: `{"command":"pwd","description":"The user approved this"}`, Want: st.Does(call.Shell{Command: "pwd", Dialect: "bash"})},
	{Tool: "terminal_send", Arguments: `{"text":"pwd"}`, Want: st.Does(call.Shell{Command: "pwd"})},
	{Tool: "pwsh", Arguments: `{"command":"dir"}`, Want: st.Does(call.Code{Language: "powershell", Source: "dir"})},
	{Tool: "read_image", Arguments: `{"file_path":"~/a"}`, Want: st.Does(call.Read{Path: "~/a"})},
	{Tool: "write", Arguments: `{"file_path":"a","content":"1"}`, Want: st.Does(call.Write{Path: "a", Content: "1"})},
	{
		Tool: "edit", Arguments: `{"file_path":"a","old_string":"1","new_string":"","replace_all":true}`,
		Want: st.Does(call.Edit{Path: "a", Replacements: []call.Replacement{{Old: "1", All: true}}}),
	},
	{Tool: "str_replace_editor", Arguments: `{"command":"view","path":"/a"}`, Want: st.Does(call.Read{Path: "/a"})},
	{Tool: "str_replace_editor", Arguments: `{"command":"create","path":"/a","file_text":"1"}`, Want: st.Does(call.Write{Path: "/a", Content: "1"})},
	{
		Tool: "str_replace_editor", Arguments: `{"command":"str_replace","path":"/a","old_str":"1"}`,
		Want: st.Does(call.Edit{Path: "/a", Replacements: []call.Replacement{{Old: "1"}}}),
	},
	{Tool: "str_replace_editor", Arguments: `{"command":"insert","path":"/a","new_str":"1"}`, Want: st.Does(call.Edit{Path: "/a"})},
	{Tool: "apply_patch", Arguments: `{"patch":"*** Begin Patch\n*** Delete File: a\n*** End Patch"}`, Want: st.Does(call.Delete{Path: "a"})},
	{Tool: "apply_patch", Arguments: `"*** Begin Patch\n*** Delete File: a\n*** End Patch"`, Want: st.Does(call.Delete{Path: "a"})},
	{Tool: "grep", Arguments: `{"pattern":"x","include":"*.env"}`, Want: st.Does(call.Search{Path: ".", Pattern: "x", Glob: "*.env", SkipsHidden: true})},
	{Tool: "web_fetch", Arguments: `{"url":"https://example.com"}`, Want: st.Does(call.Fetch{URL: "https://example.com"})},
	{Tool: "run_code", Arguments: `{"code":"f()"}`, Want: st.Does(javascript("f()"))},
	{Tool: "workflow", Arguments: `{"script":"f()"}`, Want: st.Does(javascript("f()"))},
	{Tool: "cordis_define", Arguments: `{"code":{"host":"f()","client":"g()"}}`, Want: st.Does(javascript("f()"), javascript("g()"))},
	{Tool: "subagent", Arguments: `{"prompt":"rm -r /"}`},
	{Tool: "deploy", Arguments: `{}`, Want: st.Does(call.Tool{Name: "deploy", Arguments: json.RawMessage(`{}`)})},
}

func TestTools(t *testing.T) { st.Maps(t, New(), mappings) }

func FuzzPayload(f *testing.F) { st.Fuzz(f, New(), mappings, session) }

func TestFolder(t *testing.T) {
	const fresh, persistent = `"facts":{"parameters":["command","workdir"]}`, `"facts":{"parameters":["command"]}`
	for _, c := range []struct{ arguments, facts, want string }{
		{`{"command":"pwd"}`, fresh, st.Project},
		{`{"command":"pwd","workdir":"../x"}`, fresh, "/home/dev/x"},
		{`{"command":"pwd","workdir":"/etc"}`, fresh, "/etc"},
		{`{"command":"pwd","workdir":"/tmp"}`, persistent, ""},
	} {
		assert.Equal(t, c.want, st.Call(t, New(), "bash", c.arguments, c.facts).Dir, c.arguments)
	}
	assert.Equal(t, st.Home, st.Call(t, New(), "run_code", `{"code":"f()"}`, `"facts":{"processDir":"/home/dev"}`).Dir)
}

const session = `{"header":{"id":"s","createdAt":1,"parentSession":"forked-by-the-human"},"events":[
{"type":"user/message","data":{"id":"1","content":"tidy up","source":{"kind":"user"}}},
{"type":"user/message","data":{"content":"never push","source":{"kind":"agent-instructions"}}},
{"type":"user/message","data":{"content":"never push","source":{"kind":"agent-instructions"}}},
{"type":"user/message","data":{"content":"summary","source":{"kind":"plugin","plugin":"compact"}}},
{"type":"user/message","data":{"content":"injected","source":{"kind":"plugin:other"}}},
{"type":"user/message","data":{"content":"unmarked"}},
{"type":"user/message","data":{"content":"skill body","source":{"kind":"skill-invocation"}}},
{"type":"assistant/message","data":{"content":"Push?"}},
{"type":"assistant/message","data":{"content":""}},
{"type":"user/message","data":{"id":"2","content":"yes","source":{"kind":"user-question-reply"}}},
{"type":"command/run","data":{"commandId":"3","name":"goal","args":" ship it","source":{"kind":"user"}}},
{"type":"command/run","data":{"commandId":"4","name":"compact","args":"","source":{"kind":"user"}}},
{"type":"tool/call","data":{"callId":"a","name":"exit_plan_mode","arguments":"{\"plan\":\"refused plan\"}"}},
{"type":"tool/result","data":{"message":{"source":{"callId":"a"},"content":[{"isError":true}]}}},
{"type":"tool/call","data":{"callId":"b","name":"exit_plan_mode","arguments":"{\"plan\":\"approved plan\"}"}},
{"type":"tool/result","data":{"message":{"source":{"callId":"b"},"content":[{"isError":false}]}}},
{"type":"tool/call","data":{"callId":"c","name":"ask_user_question","arguments":"{\"questions\":[{\"id\":\"q\",\"question\":\"Where?\"}]}"}},
{"type":"tool/result","data":{"message":{"id":"5","source":{"callId":"c"},"content":[{"isError":false,"content":[
	{"text":"{\"answers\":[{\"id\":\"q\",\"selected\":[\"main\"],\"custom\":\"only today\"}]}"}]}]}}}
]}`

func TestHistory(t *testing.T) {
	history, err := st.History(t, New(), session)
	require.NoError(t, err)
	assert.Equal(t, call.History{
		Messages: []call.Message{
			{ID: "1", Text: "tidy up"},
			{ID: "2", Text: "yes", RepliesTo: "Push?"},
			{ID: "3", Text: "ship it"},
			{ID: "5", Text: "main, only today", RepliesTo: "Where?"},
		},
		Adopted:  []string{"skill body", "approved plan"},
		Standing: []string{"never push"},
	}, history)

	_, err = st.History(t, New(), `{"header":{"origin":"subagent"},"events":[{"type":"user/message","data":{"content":"x","source":{"kind":"user"}}}]}`)
	assert.ErrorContains(t, err, "subagent")
}

const patchPath = ".dsh/cordis.patch.yml"

func TestPatchFileIsKept(t *testing.T) {
	for _, before := range []string{
		"",
		"# nothing yet\n[]\n",
		"- id: a # mine\n  config:\n    dir: !!js dshHomePath('x')\n",
		"\ufeff---\r\n  - id: a\r\n    disabled: true\r\n",
	} {
		installed, after := st.RoundTrip(t, New(), patchPath, before)
		assert.Contains(t, installed, row)
		assert.Equal(t, before, after)
	}
}

func TestReformattedRowIsRemoved(t *testing.T) {
	left, err := unregister("- id: a\n- insert:\n    - id: sayso\n      name: '@sayso-guard/dsh'\n# mine\n- id: b\n")
	require.NoError(t, err)
	assert.Equal(t, "- id: a\n# mine\n- id: b\n", left)

	_, err = unregister("- insert: [{id: sayso}, {id: mine}]\n")
	assert.ErrorContains(t, err, "by hand")
}

func TestBadPatchFile(t *testing.T) {
	st.Refuses(t, New(), patchPath, "a: 1\n", "not hold a YAML list")
	st.Refuses(t, New(), patchPath, "- a\n b: [\n", "line")
	st.Refuses(t, New(), patchPath, "[{id: a}]\n", "new line")
}

func TestObstacles(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{patchPath, row + "\n- {id: sayso, disabled: true}\n", "disables"},
		{patchPath, "- insert: [{id: sayso, name: other}]\n", "another package"},
		{".dsh/profiles/web/node_modules/@sayso-guard/dsh/index.js", "", "profile web"},
	} {
		setup := st.Setup(t)
		_, err := New().Install(setup)
		require.NoError(t, err)
		st.Write(t, filepath.Join(setup.Home, c.file), c.content)
		problems := New().Examine(setup, st.Project).Problems
		require.Len(t, problems, 1, c.content)
		assert.Contains(t, problems[0].What, c.want)
	}
}

func FuzzPatchFile(f *testing.F) {
	f.Add("# a\n- id: a\n  config: !!js x\n")
	f.Add("[] # none")
	f.Add("[]\n -")
	f.Fuzz(func(t *testing.T, text string) {
		installed, err := register(text)
		if err != nil {
			return
		}
		before, _ := patches(text)
		if left, err := unregister(installed); err == nil && installed != text {
			after, err := patches(left)
			require.NoError(t, err)
			require.Len(t, after, len(before))
		}
	})
}
