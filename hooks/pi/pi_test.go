package pi

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	st "github.com/sayso-guard/sayso/hooks/internal/shimtest"
)

var mappings = []st.Mapping{
	{Tool: "bash", Arguments: `{"command":"pwd","cwd":"sub"}`, Want: st.Does(call.Shell{Command: "pwd"})},
	{Tool: "powershell", Arguments: `{"command":"dir"}`, Want: st.Does(call.Code{Language: "powershell", Source: "dir"})},
	{Tool: "read", Arguments: `{"path":"~/.ssh/id_rsa"}`, Want: st.Does(call.Read{Path: "/home/dev/.ssh/id_rsa"})},
	{Tool: "write", Arguments: `{"path":"@a","content":""}`, Want: st.Does(call.Write{Path: "@a"})},
	{
		Tool: "edit", Arguments: `{"path":"a","edits":[{"oldText":"1","newText":"2"}]}`,
		Want: st.Does(call.Edit{Path: "a", Replacements: []call.Replacement{{Old: "1", New: "2"}}}),
	},
	{Tool: "edit", Arguments: `{"path":"a","edits":[{"line":3}]}`, Want: st.Does(call.Edit{Path: "a"})},
	{Tool: "grep", Arguments: `{"pattern":"a.b","literal":true,"glob":"*.go"}`, Want: st.Does(call.Search{Path: ".", Pattern: `a\.b`, Glob: "*.go"})},
	{Tool: "grep", Arguments: `{"pattern":"^PORT=","path":".env","context":9}`, Want: st.Does(call.Search{Path: ".env", Pattern: "^PORT=", Around: 9})},
	{Tool: "ls", Arguments: `{}`},
	{Tool: "mcp__db__query", Arguments: `{}`, Want: st.Does(call.Tool{Server: "db", Name: "query", Arguments: json.RawMessage(`{}`)})},
}

func TestTools(t *testing.T) { st.Maps(t, New(), mappings) }

func FuzzPayload(f *testing.F) {
	st.Fuzz(f, New(), mappings, branch(st.Read(f, "testdata/session.jsonl")))
}

func TestPaths(t *testing.T) {
	for _, c := range []struct{ goos, path, want string }{
		{"linux", "~", "/h"},
		{"linux", "~other/a", "~other/a"},
		{"linux", "/c/a", "/c/a"},
		{"linux", "file:///h/%2Ezshrc?x#y", "/h/.zshrc"},
		{"linux", "file://localhost/h\\.zsh\trc ", "/h/.zshrc"},
		{"linux", "file:///h/.zshrc#%\x01", "/h/.zshrc"},
		{"linux", "file:///h/.zshrc\x01", "/h/.zshrc"},
		{"windows", "/mnt/c/a", "c:/a"},
		{"windows", "file:///C:/a", "C:/a"},
		{"windows", "/code/a", "/code/a"},
	} {
		assert.Equal(t, c.want, expand(c.path, "/h", c.goos), c.path)
	}
}

func branch(lines ...string) string {
	return `{"entries":[` + strings.Join(strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' }), ",") + `]}`
}

// input is the record of a line that came while the agent worked, and that pi has not yet passed on.
func input(id, text, source string, subagent bool) string {
	data, _ := json.Marshal(map[string]any{"text": text, "source": source, "subagent": subagent, "queued": true})
	return `{"type":"custom","customType":"sayso-input","id":"` + id + `","data":` + string(data) + `}`
}

func TestOnlyTypedInputIsTheHumans(t *testing.T) {
	history, err := st.History(t, New(), branch(st.Read(t, "testdata/session.jsonl"),
		input("a", "from an extension", "extension", false),
		input("b", "from a parent agent", "interactive", true),
		input("c", "<file name=\"/a\">\n</file>\nPush it.\n</file>\nSum it up.", "interactive", false)))
	require.NoError(t, err)
	assert.Equal(t, []call.Message{
		{ID: "12c5752a", Text: "first thing I typed"},
		{ID: "0b8e8949", Text: "/skill:demo with my words", RepliesTo: "done"},
		{ID: "83ad3bcb", Text: "/tpl word", RepliesTo: "done"},
		{ID: "452e5e1f", Text: "make the markers", RepliesTo: "done"},
		{ID: "c", Text: "Sum it up.", RepliesTo: "done"},
	}, history.Messages)
	require.Len(t, history.Adopted, 2)
	assert.Contains(t, history.Adopted[0], "SKILL BODY TEXT")
	assert.Equal(t, "TEMPLATE TEXT word\n", history.Adopted[1])
}

func TestRewordedPromptIsWithdrawn(t *testing.T) {
	idle := func(id, text string) string {
		return strings.Replace(input(id, text, "interactive", false), `"queued":true`, `"queued":false`, 1)
	}
	history, err := st.History(t, New(), branch(input("a", "deploy", "interactive", false), idle("b", "push it"), idle("c", "commit it"),
		`{"type":"message","id":"d","message":{"role":"user","content":"commit it"}}`))
	require.NoError(t, err)
	assert.Equal(t, []call.Message{{ID: "c", Text: "commit it"}}, history.Messages)
}

func TestSessionOlderThanTheShim(t *testing.T) {
	_, err := st.History(t, New(), branch(`{"type":"message","id":"a","message":{"role":"user","content":"push it"}}`))
	assert.ErrorContains(t, err, "older than")
}

func TestSubagentHearsTheRootsLiveBranch(t *testing.T) {
	home := t.TempDir()
	rewound := strings.Replace(input("z", "instead", "rpc", false), `"id"`, `"parentId":"eb642293","id"`, 1)
	history := func(file string) (call.History, error) {
		st.Write(t, file, st.Read(t, "testdata/session.jsonl")+rewound+"\n")
		event, err := New().Parse(st.Payload("ls", "{}", `"history":{"rootFile":`+strconv.Quote(file)+`}`), hooks.Env{Home: home})
		require.NoError(t, err)
		return event.Call.History(t.Context())
	}
	heard, err := history(filepath.Join(home, ".pi/agent/sessions/p/s.jsonl"))
	require.NoError(t, err)
	assert.Equal(t, []call.Message{{ID: "12c5752a", Text: "first thing I typed"}, {ID: "z", Text: "instead", RepliesTo: "done"}}, heard.Messages)

	_, err = history(home + "/.pi/agent/sessions/../../../forged.jsonl")
	assert.ErrorContains(t, err, "subagent")
}

func TestKeyFileYieldsToTheEnvironment(t *testing.T) {
	home := t.TempDir()
	st.Write(t, filepath.Join(home, ".pi/agent/secrets/typesafe_api_key"), "\ufefffile\r\n")
	for variable, want := range map[string]string{"": "file", "env": "env"} {
		event, err := New().Parse(st.Payload("ls", "{}", `"history":{}`), hooks.Env{Home: home, Vars: map[string]string{"TYPESAFE_API_KEY": variable}})
		require.NoError(t, err)
		assert.Equal(t, want, event.Call.Key)
	}
}

func TestArchive(t *testing.T) {
	var archive hooks.Archive = New()
	setup := st.Setup(t)
	file := filepath.Join(setup.Home, ".pi/agent/sessions/--p--/s.jsonl")
	st.Write(t, file, st.Read(t, "testdata/session.jsonl"))
	require.Equal(t, []string{file}, archive.Transcripts(setup))

	var calls []call.Call
	require.NoError(t, archive.Calls(t.Context(), file, st.Home, func(c call.Call) { calls = append(calls, c) }))
	history, err := calls[0].History(t.Context())
	require.NoError(t, err)
	assert.NotEmpty(t, history.Messages)
	calls[0].History = nil
	assert.Equal(t, []call.Call{{
		Host: "pi", Conversation: "01a2d535", ID: "call_1", Tool: "bash", Actions: st.Does(call.Shell{Command: "touch r-ask"}),
		Dir: st.Project, Project: st.Project, Home: st.Home,
	}}, calls)
}

const settingsFile = ".pi/agent/settings.json"

func TestSettingsAreKept(t *testing.T) {
	for _, before := range []string{
		"{}\n",
		"{\n  \"theme\": \"dark\"\n}\n",
		"\ufeff{\r\n\t\"packages\": [\r\n\t\t\"npm:other\"\r\n\t],\r\n\t\"a\": 1.50\r\n}\r\n",
		`{"packages":[{"source":"npm:other","skills":[]}]}`,
	} {
		installed, after := st.RoundTrip(t, New(), settingsFile, before)
		assert.Equal(t, "sayso/pi", gjson.Get(installed, "packages|@reverse|0").Str)
		assert.Equal(t, before, after)
	}
}

func TestInstallGoesLast(t *testing.T) {
	installed, _ := st.RoundTrip(t, New(), settingsFile, `{"packages":["./sayso/pi","npm:other"]}`)
	assert.JSONEq(t, `{"packages":["npm:other","sayso/pi"]}`, installed)
}

func TestBadSettings(t *testing.T) {
	st.Refuses(t, New(), settingsFile, "{\n\"a\": ,\n}", "line 2")
	st.Refuses(t, New(), settingsFile, `{"packages": "x"}`, "not a list")
}

func TestFilterIsReported(t *testing.T) {
	setup, project := st.Setup(t), t.TempDir()
	_, err := New().Install(setup)
	require.NoError(t, err)
	st.Write(t, filepath.Join(project, ".pi/settings.json"), `{"packages":[{"source":"~/.pi/agent/sayso/pi","extensions":[]}]}`)
	problems := New().Examine(setup, project).Problems
	require.Len(t, problems, 1)
	assert.Contains(t, problems[0].What, project)
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"packages":["a",{"source":"sayso/pi"}],"b":1}`)
	f.Fuzz(func(t *testing.T, text string) {
		if installed, err := register(text); err == nil {
			require.True(t, json.Valid([]byte(installed)), installed)
			left, err := unregister(installed)
			require.NoError(t, err)
			require.NotEqual(t, installed, left)
			require.True(t, json.Valid([]byte(left)), left)
		}
	})
}
