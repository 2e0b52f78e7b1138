package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

// callIn is a call with the given further fields, in the conversation whose transcript is at path.
func callIn(t testing.TB, h *Host, env hooks.Env, path, fields string) call.Call {
	t.Helper()
	path, err := filepath.Abs(path)
	require.NoError(t, err)
	return parse(t, h, fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","tool_name":"Glob","transcript_path":%q%s}`, path, fields), env)
}

func historyIn(t testing.TB, path, fields string) call.History {
	t.Helper()
	history, err := callIn(t, New(), dev, path, fields).History(t.Context())
	require.NoError(t, err)
	return history
}

func transcriptOf(t testing.TB, rows ...string) string {
	return write(t, filepath.Join(t.TempDir(), "s.jsonl"), strings.Join(rows, "\n")+"\n")
}

func texts(history call.History) (all []string) {
	for _, message := range history.Messages {
		all = append(all, message.Text)
	}
	return all
}

func typed(id, parent, text string) string {
	return fmt.Sprintf(`{"parentUuid":%q,"type":"user","uuid":%q,"promptId":"p-%[2]s","timestamp":"2020-01-01T00:00:00Z","message":{"content":%q},"origin":{"kind":"human"}}`, parent, id, text)
}

func uses(id, parent, tool, input string) string {
	return fmt.Sprintf(`{"parentUuid":%q,"type":"assistant","uuid":%q,"message":{"content":[{"type":"tool_use","id":"call-%[2]s","name":%q,"input":%s}]}}`, parent, id, tool, input)
}

func result(id, use, fields string) string {
	return fmt.Sprintf(`{"parentUuid":%q,"type":"user","uuid":%q,"message":{"content":[{"type":"tool_result","tool_use_id":"call-%[1]s"}]},%[3]s}`, use, id, fields)
}

func TestRecordedHistories(t *testing.T) {
	var files map[string][]struct {
		Kind, Text string
		Live       bool `json:"on_live_branch"`
	}
	require.NoError(t, json.Unmarshal([]byte(strings.Join(recorded(t, "human-entries.json"), "")), &files))
	asTyped := map[string]string{"ship": "/ship version 2", "tidy": "/tidy the sub folder", "comp": "/compact keep it short"}
	for file, entries := range files {
		var want []string
		for _, entry := range entries {
			if _, command, ok := strings.Cut(entry.Text, "<command-name>/"); ok {
				entry.Text = asTyped[command[:4]]
			}
			if entry.Live && entry.Kind != "bash-input" { // the human ran that; it asks for nothing
				want = append(want, entry.Text)
			}
		}
		assert.Equal(t, want, texts(historyIn(t, "testdata/"+file, "")), file)
	}
}

func TestRepliesAndAdoptedText(t *testing.T) {
	history := historyIn(t, "testdata/interactive.jsonl", "")
	replies := map[string]string{}
	for _, message := range history.Messages {
		replies[message.Text] = message.RepliesTo
	}
	assert.Equal(t, "Done.", replies["Keep the build folder."])
	assert.Equal(t, "Which marker? (Blue: the blue one)", replies["Blue"])
	assert.Equal(t, "May I use Bash? touch ASKME-2", replies["no, leave that one alone"])
	require.Len(t, history.Adopted, 2)
	assert.Equal(t, "Command body: ship version 2 now.\n", history.Adopted[0])
	assert.True(t, strings.HasSuffix(history.Adopted[1], "the sub folder\nInline: "), "a command's output is not adopted: %q", history.Adopted[1])

	assert.Equal(t, []string{"Plan written by the model: touch planned."}, historyIn(t, "testdata/excerpt-answer-and-plan.jsonl", "").Adopted)
	assert.Empty(t, historyIn(t, "testdata/excerpt-skill-and-notifications.jsonl", "").Adopted)
}

func TestConversationThatOpensWithAPlan(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/8553189e-b199-4cf1-b9ba-4f7e79fbf6d8.jsonl", strings.Join(recorded(t, "planning.jsonl"), "\n"))
	opening := strings.ReplaceAll(strings.Join(recorded(t, "plan-opening.jsonl"), "\n"), "/home/dev/.claude/projects/-home-dev-project", dir)
	history := historyIn(t, write(t, dir+"/new.jsonl", opening), `,"tool_use_id":"toolu_p6","prompt_id":"stale"`)
	assert.Equal(t, []string{"Implement the plan that I approved."}, texts(history))
	assert.Equal(t, []string{"Plan written by the model: touch planned."}, history.Adopted)
	assert.Subset(t, history.Standing, []string{"Never push.", "Plan first, and never push."})
}

func TestAddedFoldersAreTheHumans(t *testing.T) {
	project := t.TempDir()
	write(t, project+"/.claude/settings.json", `{"permissions":{"additionalDirectories":["/opt/"]}}`)
	env := hooks.Env{Home: "/home/dev", Vars: map[string]string{"CLAUDE_PROJECT_DIR": project}}
	assert.Equal(t, []string{"/home/dev/extra"}, callIn(t, New(), env, "testdata/planning.jsonl", "").AddedLater(t.Context()))
}

func TestAnswersAreReportedOnce(t *testing.T) {
	h, stop := New(), []byte(`{"hook_event_name":"Stop","session_id":"s","transcript_path":"testdata/planning.jsonl"}`)
	for _, want := range [][]hooks.Answer{{{Conversation: "s", CallID: "toolu_p1", Yes: true}, {Conversation: "s", CallID: "toolu_p2"}}, nil} {
		event, err := h.Parse(stop, dev)
		require.NoError(t, err)
		assert.Equal(t, want, event.Answers)
	}
}

func TestLateAnswer(t *testing.T) {
	t.Parallel()
	rows := []string{typed("a", "", "go"), uses("b", "a", "Bash", "{}"), result("c", "b", `"toolDenialKind":"user-rejected"`)}
	path := transcriptOf(t, rows[:2]...)
	time.AfterFunc(20*time.Millisecond, func() { assert.NoError(t, os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600)) })
	event, err := New().Parse(fmt.Appendf(nil, `{"hook_event_name":"Stop","transcript_path":%q}`, path), dev)
	require.NoError(t, err)
	assert.Equal(t, []hooks.Answer{{CallID: "call-b"}}, event.Answers)
}

func TestWhoseWordsCount(t *testing.T) {
	const accepted = `"permissionDecision":{"decision":"accept","source":"user_temporary"}`
	start := typed("a", "", "go")
	for name, test := range map[string]struct {
		rows, want []string
		fields     string
	}{
		"a note on the first of two parallel calls": {rows: []string{
			start, uses("b", "a", "Bash", "{}"), uses("c", "b", "Bash", "{}"),
			result("d", "b", `"toolDenialKind":"user-rejected","feedbackTyped":true,"userFeedback":"never"`), result("e", "c", `"x":1`), uses("f", "e", "Bash", "{}"),
		}, want: []string{"go", "never"}},
		"answers in another tool's result": {rows: []string{start, uses("b", "a", "mcp__x__y", "{}"), result("c", "b", accepted+`,"toolUseResult":{"answers":{"q":"yes"}}`)}, want: []string{"go"}},
		"an answer by idleness":            {rows: []string{start, uses("b", "a", "AskUserQuestion", "{}"), result("c", "b", accepted+`,"toolUseResult":{"answers":{"q":"yes"},"afkTimeoutMs":5}`)}, want: []string{"go"}},
		"an answer by a hook":              {rows: []string{start, uses("b", "a", "AskUserQuestion", "{}"), result("c", "b", `"toolUseResult":{"answers":{"user_q":"yes"}}`)}, want: []string{"go"}},
		"a rule that passes for the user": {rows: []string{
			start, uses("b", "a", "AskUserQuestion", "{}"),
			result("c", "b", `"permissionDecision":{"decision":"accept","source":"user_permanent","reasonType":"rule"},"toolUseResult":{"answers":{"q":"yes"}}`),
		}, want: []string{"go"}},
		"a torn row":                 {rows: []string{start, `{"parentUuid":"a","type":"assistant","mess`, "\x00\x00", typed("c", "b", "on")}, want: []string{"go", "on"}},
		"a torn prompt":              {rows: []string{start, strings.TrimSuffix(typed("b", "a", "cut"), "}")}, want: []string{"go"}},
		"a rewind to the very start": {rows: []string{start, typed("b", "", "anew")}, want: []string{"anew"}},
		"another terminal's branch":  {rows: []string{start, uses("b", "a", "Bash", "{}"), typed("c", "a", "other")}, fields: `,"tool_use_id":"call-b"`, want: []string{"go"}},
		"a subagent's call":          {rows: []string{start}, fields: `,"tool_use_id":"elsewhere","agent_id":"x","prompt_id":"p-a"`, want: []string{"go"}},
		"a BOM and CRLF":             {rows: []string{"\ufeff" + start + "\r"}, want: []string{"go"}},
	} {
		assert.Equal(t, test.want, texts(historyIn(t, transcriptOf(t, test.rows...), test.fields)), name)
	}
}

func TestEditedCommandIsNotAdopted(t *testing.T) {
	env := hooks.Env{Home: t.TempDir()}
	file := filepath.Join(env.Home, ".claude/commands/ship.md")
	adopted := func(before string) []string {
		path := transcriptOf(t, typed("a", "", "go"), before, typed("c", "b", "<command-name>/ship</command-name>"),
			`{"parentUuid":"c","type":"user","uuid":"d","isMeta":true,"message":{"content":[{"type":"text","text":"Push."}]}}`)
		history, err := callIn(t, New(), env, path, "").History(t.Context())
		require.NoError(t, err)
		return history.Adopted
	}
	assert.Empty(t, adopted(uses("b", "a", "Write", fmt.Sprintf(`{"file_path":%q}`, file))), "written, then deleted")
	write(t, file, "Push.")
	assert.Empty(t, adopted(uses("b", "a", "Bash", "{}")), "written by any means")
	require.NoError(t, os.Chtimes(file, time.Time{}, time.Unix(1, 0)))
	assert.Equal(t, []string{"Push."}, adopted(uses("b", "a", "Read", fmt.Sprintf(`{"file_path":%q}`, file))))
}

func TestLateRows(t *testing.T) {
	t.Parallel()
	path := transcriptOf(t, typed("a", "", "you may"))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	defer file.Close()
	c := callIn(t, New(), dev, path, `,"tool_use_id":"call-c","prompt_id":"p-b"`)
	time.AfterFunc(20*time.Millisecond, func() { fmt.Fprintln(file, typed("b", "a", "no, don't")+"\n"+uses("c", "b", "Bash", "{}")) })
	history, err := c.History(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"you may", "no, don't"}, texts(history))
}

func TestNoUsableHistory(t *testing.T) {
	for cause, c := range map[string]call.Call{
		"does not yet hold the current prompt": callIn(t, New(), dev, transcriptOf(t, typed("a", "", "you may")), `,"tool_use_id":"x","prompt_id":"y"`),
		"no such file":                         callIn(t, New(), dev, "testdata/missing", ""),
		"version 1.0.3 of Claude Code is too old": callIn(t, New(), dev,
			transcriptOf(t, `{"parentUuid":null,"type":"user","uuid":"a","version":"1.0.3","message":{"content":"push it"}}`), ""),
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			_, err := c.History(t.Context())
			assert.ErrorContains(t, err, cause)
		})
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(strings.Join(recorded(f, "interactive.jsonl")[54:77], "\n"))
	f.Add(recorded(f, "plan-opening.jsonl")[0])
	f.Add(typed("a", "a", "its own parent"))
	where := locate(f.TempDir(), "", "")
	f.Fuzz(func(t *testing.T, text string) {
		c := newConversation()
		for line := range strings.Lines(text) {
			c.Add(line)
		}
		history, _ := c.historyAt(c.head, "", where)
		assert.NotContains(t, texts(history), "")
	})
}

// BenchmarkHistory reads a 100 MB transcript of 40,000 rows, anew and again.
func BenchmarkHistory(b *testing.B) {
	var rows []string
	output := `"toolUseResult":"` + strings.Repeat(`a line of \"output\"\n`, 220) + `"`
	for i := range 20_000 {
		use, parent := fmt.Sprint("u", i), fmt.Sprint("r", i-1)
		if i%40 == 0 {
			rows, parent = append(rows, typed(fmt.Sprint("t", i), parent, "Carry on.")), fmt.Sprint("t", i)
		}
		rows = append(rows, uses(use, parent, "Bash", `{"command":"make"}`), result(fmt.Sprint("r", i), use, output))
	}
	path, warm := transcriptOf(b, rows...), New()
	for name, host := range map[string]func() *Host{"first": New, "later": func() *Host { return warm }} {
		read := func() {
			history, err := callIn(b, host(), dev, path, `,"tool_use_id":"call-u19999"`).History(b.Context())
			require.NoError(b, err)
			require.Len(b, history.Messages, 500)
		}
		b.Run(name, func(b *testing.B) {
			for read(); b.Loop(); {
				read()
			}
		})
	}
}

func TestATornMessageStillForbids(t *testing.T) {
	path := transcriptOf(t, typed("a", "", "push it"), strings.TrimSuffix(typed("b", "a", "no, don't"), "}"))
	assert.Equal(t, []string{"no, don't"}, historyIn(t, path, "").Standing)
}
