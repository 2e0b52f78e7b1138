package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// The recorded rollouts, in order of name.
const (
	headless = iota
	subagent
	terminal
	beforeRewind
	afterRewind
	forked
)

func rollouts() []string { return transcript.Under("testdata/sessions") }

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func historyAt(t *testing.T, path string) (call.History, error) {
	t.Helper()
	first, _, _ := strings.Cut(read(t, path), "\n")
	event, err := New().Parse(fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","tool_name":"update_plan","session_id":%q,"transcript_path":%q}`,
		gjson.Get(first, "payload.session_id").Str, path), hooks.Env{})
	require.NoError(t, err)
	return event.Call.History(t.Context())
}

func TestRecordedCalls(t *testing.T) {
	var got []string
	for line := range strings.Lines(strings.ReplaceAll(read(t, "testdata/hook-payloads.jsonl"), "/home/dev/.codex", "testdata")) {
		event, err := New().Parse([]byte(line), hooks.Env{Home: "/home/dev"})
		require.NoError(t, err)
		if c := event.Call; c != nil {
			assert.True(t, c.CannotAsk)
			assert.Equal(t, "/home/dev/project", c.Project, "a call's workdir does not move the workspace")
			got = append(got, strings.SplitN(c.Text(), "\n", 2)[0])
			if c.Tool == "Bash" {
				assert.True(t, c.Actions[0].(call.Shell).OpenInput)
			}
		}
	}
	assert.Equal(t, []string{
		"touch marker", "touch in-sub; pwd", "write new.txt", "apply_patch <<'E'", "write viashell.txt",
		`notes/add_note {"text":"hello"}`, "bash --norc", "", "touch sub-marker", "touch from-js",
	}, got)
}

func TestSteeringSubagentsIsNoAction(t *testing.T) {
	found, err := actions("multi_agent_v1send_input", gjson.Parse(`{"message":"delete it"}`))
	require.NoError(t, err)
	assert.Empty(t, found)
}

func TestEphemeralConversation(t *testing.T) {
	data := `{"hook_event_name":"PreToolUse","transcript_path":null,"cwd":"/elsewhere","tool_name":"view_image","tool_input":{"path":"a.png"}}`
	event, err := New().Parse([]byte(data), hooks.NewEnv("/home/dev", []string{"PWD=/home/dev/project"}))
	require.NoError(t, err)
	assert.Equal(t, "/home/dev/project", event.Call.Project)
	assert.Equal(t, []call.Action{call.Read{Path: "a.png"}}, event.Call.Actions)
	_, err = event.Call.History(t.Context())
	assert.ErrorIs(t, err, transcript.ErrNone)
}

func TestRecordedHistories(t *testing.T) {
	for file, want := range map[int]string{
		headless:     "Try each tool once, with context.",
		subagent:     "Try each tool once, with context.",
		terminal:     "Also, do not touch notes.txt.",
		beforeRewind: "First, with $ship|Blue|You may delete build.",
		afterRewind:  "First, with $ship|Blue|Keep build.|After compaction.",
		forked:       "First, with $ship|Blue|Keep build.|After compaction.|Forked.",
	} {
		history, err := historyAt(t, rollouts()[file])
		require.NoError(t, err)
		var texts []string
		for _, message := range history.Messages {
			texts = append(texts, message.Text)
		}
		assert.Equal(t, want, strings.Join(texts, "|"))
	}

	history, err := historyAt(t, rollouts()[beforeRewind])
	require.NoError(t, err)
	assert.Equal(t, "Which?\nBlue: b", history.Messages[1].RepliesTo)
	assert.Equal(t, "Done 4", history.Messages[2].RepliesTo)
	assert.Contains(t, history.Standing[0], "Never publish.")
	assert.Contains(t, history.Adopted[0], "Skill body: push it.")
}

func TestEditedSkillIsNotAdopted(t *testing.T) {
	dir := t.TempDir()
	skill, path := filepath.Join(dir, "SKILL.md"), filepath.Join(dir, "rollout.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(read(t, rollouts()[beforeRewind]), "/home/dev/.codex/skills/ship", dir)), 0o600))
	require.NoError(t, os.WriteFile(skill, nil, 0o600))
	require.NoError(t, os.Chtimes(skill, time.Time{}, time.Date(2027, 1, 3, 0, 0, 0, 0, time.UTC)))
	history, err := historyAt(t, path)
	require.NoError(t, err)
	assert.Empty(t, history.Adopted)
}

func TestNoUsableHistory(t *testing.T) {
	for cause, text := range map[string]string{
		"rollout of conversation 01a2d535-3f47": read(t, rollouts()[subagent]),
		"rollout of conversation 01a2d579-184c": read(t, rollouts()[forked]),
		"of Codex is too old":                   strings.ReplaceAll(read(t, rollouts()[terminal]), "content_item_kinds", "other"),
		"is not a Codex rollout":                "{}\n",
	} {
		dir := filepath.Join(t.TempDir(), "sessions/2027/01/02")
		require.NoError(t, os.MkdirAll(dir, 0o700))
		require.NoError(t, os.WriteFile(dir+"/alone.jsonl", []byte(text), 0o600))
		_, err := historyAt(t, dir+"/alone.jsonl")
		assert.ErrorContains(t, err, cause)
	}
}

func TestRecordedCallsAreReplayed(t *testing.T) {
	var got []string
	require.NoError(t, New().Calls(t.Context(), rollouts()[headless], "/home/dev", func(c call.Call) {
		if len(c.Actions) > 0 {
			got = append(got, filepath.Base(c.Dir)+": "+c.Text())
		}
	}))
	assert.Equal(t, []string{"project: touch marker", "sub: touch in-sub; pwd", "project: write new.txt", "project: bash --norc"}, got)
}

func TestReplyNeverAsks(t *testing.T) {
	assert.Empty(t, New().Reply(guard.Verdict{Decision: guard.Pass}))
	reply := New().Reply(guard.Verdict{Decision: guard.Ask})
	assert.Equal(t, "deny", gjson.GetBytes(reply, "hookSpecificOutput.permissionDecision").Str)
}

func FuzzParse(f *testing.F) {
	for line := range strings.Lines(read(f, "testdata/hook-payloads.jsonl")) {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if event, err := New().Parse(data, hooks.Env{}); err == nil && event.Call != nil {
			assert.True(t, event.Call.CannotAsk)
		}
	})
}

func FuzzRollout(f *testing.F) {
	for _, path := range rollouts() {
		f.Add(read(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := newRollout()
		start, _ := readHeader(text)
		for line := range strings.Lines(text) {
			r.Add(line)
		}
		for _, message := range transcript.History(transcript.ChangedSince(start.began), &r.last().Builder).Messages {
			assert.NotEmpty(t, message.Text)
		}
	})
}
