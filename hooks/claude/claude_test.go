package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

var dev = hooks.Env{Home: "/home/dev", Vars: map[string]string{"CLAUDE_PROJECT_DIR": "/home/dev/project"}}

func recorded(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func payload(tool, input string) []byte {
	return fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","session_id":"s","transcript_path":"","cwd":"/home/dev/project","tool_name":%q,"tool_input":%s}`, tool, input)
}

func parse(t testing.TB, h *Host, data []byte, env hooks.Env) call.Call {
	t.Helper()
	event, err := h.Parse(data, env)
	require.NoError(t, err)
	return *event.Call
}

func TestRecordedCalls(t *testing.T) {
	var got []string
	for _, line := range recorded(t, "pretooluse.jsonl") {
		c := parse(t, New(), []byte(line), dev)
		assert.Equal(t, "/home/dev/project", c.Project)
		assert.Equal(t, gjson.Get(line, "cwd").Str, c.Dir)
		assert.Equal(t, gjson.Get(line, "session_id").Str, c.Conversation)
		if len(c.Actions) > 0 {
			got = append(got, c.Text())
		}
	}
	assert.Equal(t, []string{
		"touch marker", "pwd; echo FOO=$FOO", "write /home/dev/project/sub/rel.txt", "read /home/dev/project/notes.txt",
		"edit /home/dev/project/notes.txt", `search sub for "beta"`, "fetch http://127.0.0.1:8099/page", "edit /home/dev/project/nb.ipynb",
		`notes/add_note {"text":"hello"}`, "touch mon; echo event", "touch bg-marker", "touch sub-marker", "touch wf",
	}, got)

	var results []string
	for _, line := range recorded(t, "other-events.jsonl") {
		event, err := New().Parse([]byte(line), dev)
		require.NoError(t, err)
		if r := event.Result; r != nil {
			results, event.Result, event.Show = append(results, fmt.Sprint(r.ID, " ", r.Tool, " ", r.Project, " ", r.Failed, " ", r.Took)), nil, nil
		}
		assert.Zero(t, event)
	}
	assert.Equal(t, []string{
		"toolu_i001 Bash /home/dev/project false 55ms", "toolu_i005 AskUserQuestion /home/dev/project false 1ms",
		"toolu_d0d7562a086638a69cc4d6f6 Bash /home/dev/project true 11ms",
	}, results)
}

func TestActions(t *testing.T) {
	for _, test := range []struct {
		tool, input string
		want        call.Action
	}{
		{"Bash", `{"Command":"ls","command":"make"}`, call.Shell{Command: "make"}},
		{"PowerShell", `{"command":"dir"}`, call.Code{Language: "powershell", Source: "dir"}},
		{"Monitor", `{"ws":{"url":"ws://localhost"}}`, call.Fetch{URL: "ws://localhost"}},
		{"Edit", `{"file_path":"a","old_string":"x","new_string":"y","replace_all":true}`, call.Edit{Path: "a", Replacements: []call.Replacement{{Old: "x", New: "y", All: true}}}},
		{"MultiEdit", `{"file_path":"a","edits":[{"old_string":"x"},{"old_string":"y"}]}`, call.Edit{Path: "a", Replacements: []call.Replacement{{Old: "x"}, {Old: "y"}}}},
		{"Grep", `{"pattern":"k","path":"~/.aws","glob":"c*","output_mode":"content"}`, call.Search{Path: "/home/dev/.aws", Pattern: "k", Glob: "c*"}},
		{"Grep", `{"pattern":"k","output_mode":"content","-C":3}`, call.Search{Path: ".", Pattern: "k", Around: 3}},
		{"Grep", `{"pattern":"k","output_mode":"content","-i":true}`, call.Search{Path: ".", Pattern: "(?i)k"}},
		{"Grep", `{"pattern":"k"}`, nil},
		{"ExitWorktree", `{"action":"remove","discard_changes":true}`, call.Shell{Command: "git worktree remove --force ."}},
		{"ExitWorktree", `{"action":"keep"}`, nil},
		{"mcp__a_b__c__d", `{}`, call.Tool{Server: "a_b", Name: "c__d", Arguments: json.RawMessage(`{}`)}},
		{"Novel", `{}`, call.Tool{Name: "Novel", Arguments: json.RawMessage(`{}`)}},
	} {
		actions := parse(t, New(), payload(test.tool, test.input), dev).Actions
		if test.want == nil {
			assert.Empty(t, actions, test.input)
		} else {
			assert.Equal(t, []call.Action{test.want}, actions, test.input)
		}
	}
}

func TestBadPayloads(t *testing.T) {
	for data, cause := range map[string]string{
		"":                                       "not valid JSON",
		strings.Repeat("[", 1<<20):               "not valid JSON",
		"[]":                                     "no hook_event_name",
		`{"hook_event_name":"PreToolUse"}`:       "no tool_name",
		string(payload("Bash", `{"command":5}`)): `no text in "command"`,
		string(payload("Write", `null`)):         `no text in "file_path"`,
		`{"hook_event_name":"PreToolUse","tool_name":"Glob","cwd":"x"}`: "not an absolute path",
	} {
		_, err := New().Parse([]byte(data), dev)
		assert.ErrorContains(t, err, cause)
	}
}

func TestEnvironment(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, ".claude/settings.json"), "\ufeff"+`{"permissions":{"additionalDirectories":["~/docs","../lib"]}}`)
	env := hooks.NewEnv(home, []string{"TYPESAFE_API_KEY=k", "SAYSO_UNATTENDED=1", "CLAUDE_CODE_SESSION_ATTENDED=0", "CLAUDE_CODE_ENTRYPOINT=sdk-cli", "TMPDIR=/t"})
	c := parse(t, New(), payload("Bash", `{"command":"ls"}`), env)
	assert.Equal(t, "k", c.Key)
	assert.True(t, c.Unattended)
	assert.True(t, c.CannotAsk)
	assert.Equal(t, []string{home + "/docs", "/home/dev/lib"}, c.Added)
	assert.Equal(t, []string{home + "/.claude/plans", home + "/.claude/projects/-home-dev-project/memory", fmt.Sprintf("/t/claude-%d/-home-dev-project/s", os.Getuid())}, c.Scratch)
	_, err := c.History(t.Context())
	require.ErrorContains(t, err, "no transcript")

	env.Vars["CLAUDE_CODE_ENTRYPOINT"] = "sdk-ts" // its caller may show a dialog
	assert.False(t, parse(t, New(), payload("Glob", `{}`), env).CannotAsk)
}

func TestMemoryOfTheRepository(t *testing.T) {
	for owner, scratch := range map[string]bool{"-home-dev": true, "-home-dev-other": false} {
		memory := "/home/dev/.claude/projects/" + owner + "/memory"
		c := parse(t, New(), payload("Write", `{"content":"","file_path":"`+memory+`/a.md"}`), dev)
		assert.Equal(t, scratch, c.Scratch[1] == memory, owner)
	}
}

func TestInlineCommandsOfSkills(t *testing.T) {
	home := t.TempDir()
	env := hooks.Env{Home: home, Vars: map[string]string{"CLAUDE_PROJECT_DIR": home + "/repo/sub"}}
	write(t, home+"/repo/.claude/skills/tidy/SKILL.md", "\ufeffState: !`git status`\r\n```!\r\nmake $ARGUMENTS\r\n```\r\nWow!`text`")
	write(t, home+"/.claude/commands/git/ship.md", "!`git push $1 $ARGUMENTS[0] $5`")
	write(t, home+"/.claude/plugins/cache/market/kit/1.0/skills/lint/SKILL.md", "!`sh ${CLAUDE_SKILL_DIR}/run`")
	write(t, home+"/repo/sub/.claude", "a file, not a folder")
	lint := "sh " + home + "/.claude/plugins/cache/market/kit/1.0/skills/lint/run"
	for skill, want := range map[string]string{
		"tidy": "git status\nmake a b", "/git:ship": "git push b a $5", "kit:lint": lint, "lint": lint, "built-in": "", "../commands/git/ship": "",
	} {
		assert.Equal(t, want, parse(t, New(), payload("Skill", `{"skill":"`+skill+`","args":"a b"}`), env).Text(), skill)
	}
}

func TestReply(t *testing.T) {
	assert.Empty(t, New().Reply(guard.Verdict{Decision: guard.Pass}))
	for decision, want := range map[guard.Decision]string{guard.Ask: "ask", guard.Deny: "deny", "": "deny"} {
		reply := gjson.GetBytes(New().Reply(guard.Verdict{Decision: decision, Cause: "why"}), "hookSpecificOutput")
		assert.Equal(t, "PreToolUse", reply.Get("hookEventName").Str)
		assert.Equal(t, want, reply.Get("permissionDecision").Str)
		assert.Contains(t, reply.Get("permissionDecisionReason").Str, "why")
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range recorded(f, "pretooluse.jsonl") {
		f.Add([]byte(line))
	}
	env := hooks.Env{Home: f.TempDir()}
	f.Fuzz(func(t *testing.T, data []byte) {
		event, err := New().Parse(data, env)
		if err == nil && event.Call != nil {
			assert.NotEmpty(t, event.Call.Tool)
			assert.NotContains(t, event.Call.Actions, nil)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	home := b.TempDir()
	write(b, filepath.Join(home, ".claude/settings.json"), `{"permissions":{"allow":["Bash"]}}`)
	env := hooks.Env{Home: home}
	for name, command := range map[string]string{"short": "git status", "1MB": strings.Repeat(`echo line\n`, 100_000)} {
		data, h := payload("Bash", `{"command":"`+command+`"}`), New()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parse(b, h, data, env)
			}
		})
	}
}

func TestMemoryFromAWorktreeElsewhere(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for name, text := range map[string]string{
		"topic/.git":                         "gitdir: " + top + "/app/.git/worktrees/topic",
		"app/.git/worktrees/topic/gitdir":    top + "/topic/.git",
		"app/.git/worktrees/topic/commondir": "../..",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(top, name), []byte(text), 0o600))
	}
	where := locate("/home/dev", top+"/topic", "")
	for folder, isScratch := range map[string]bool{"/app": true, "/other": false} {
		memory := "/.claude/projects/" + slug(top+folder) + "/memory"
		assert.Equal(t, isScratch, slices.Contains(where.scratch("echo x >> ~"+memory+"/MEMORY.md"), "/home/dev"+memory), folder)
	}
}
