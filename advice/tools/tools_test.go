package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/advisor/advisortest"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/advice/tools"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

func start(t testing.TB) (tools.Box, *jevtest.Server) {
	a, server := advisortest.Start(t)
	file := filepath.Join(t.TempDir(), "SKILL.md")
	require.NoError(t, os.WriteFile(file, []byte("---\nname: sorter\n---\nTriage reports."), 0o600))
	return tools.Box{
		Advisor: a, Inactive: []advisor.Candidate{{Name: "grep"}},
		Skills: func() *skills.Index { return skills.Scan(skills.Sources{Paths: []string{file}}) },
		DryRun: func(_ context.Context, command string) (any, error) { return command, nil },
	}, server
}

func asJSON(t *testing.T) func(any, error) gjson.Result {
	return func(result any, err error) gjson.Result {
		require.NoError(t, err)
		data, err := json.Marshal(result)
		require.NoError(t, err)
		return gjson.ParseBytes(data)
	}
}

func repeated(format string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestEvaluateLimits(t *testing.T) {
	box, _ := start(t)
	const noul = `"q%d":{"type":"noul","instructions":"?"}`
	asking := func(questions string) string { return `{"state":"x","questions":{` + questions + `}}` }
	choice := func(n int) string {
		return asking(`"q":{"type":"choice","criteria":{` + repeated(`"o%d":null`, n) + `}}`)
	}
	score := func(n int) string { return asking(`"q":{"type":"score","criteria":[` + repeated(`"l%d"`, n) + `]}`) }
	padded := func(size int) string { return choice(2) + strings.Repeat(" ", size-len(choice(2))) }
	for arguments, fault := range map[string]string{
		asking(repeated(noul, 64)): "", asking(repeated(noul, 65)): "1 to 64 questions", asking(""): "1 to 64 questions",
		choice(2): "", choice(255): "", choice(1): "2 to 255", choice(256): "2 to 255",
		score(2): "", score(10): "", score(1): "2 to 10", score(11): "2 to 10",
		padded(256 << 10): "", padded(256<<10 + 1): "over 256 KiB",
		asking(`"q":{"type":"noul","instruction":"?"}`):                 `unknown field "instruction"`,
		asking(`"q":{"type":"choice","criteria":["a"]}`):                "must be an object",
		asking(`"q":{"type":"score","criteria":{}}`):                    "are an array",
		asking(`"` + strings.Repeat("q", 161) + `":{}`):                 "over 160 characters",
		strings.Repeat(`{"state":`, 65) + "1" + strings.Repeat("}", 65): "over 64 levels",
		`{"state":" "}`: "missing or blank", `[]`: "want a JSON object", `{"model":1}`: "model cannot be a JSON number",
	} {
		_, err := box.Call(t.Context(), "jev_evaluate", []byte(arguments))
		if fault == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, fault)
		}
	}
}

func TestDecide(t *testing.T) {
	box, server := start(t)
	for _, c := range []struct {
		channel string
		answer  jevtest.Answer
		want    string
	}{
		{"route", jevtest.Choose("inspect", 0.5), "inspect"},
		{"grounded", jevtest.Noul(0.8), "allow"},
		{"grounded", jevtest.Noul(0.79), "ask"},
		{"sufficient", jevtest.Noul(0.5), "ask"},
		{"sufficient", jevtest.Noul(0.49), "deny"},
		{"risk", jevtest.Spread(map[string]float64{"1": 0.51, "3": 0.49}), "allow"},
		{"risk", jevtest.Spread(map[string]float64{"0": 0.5, "2": 0.5}), "deny"},
	} {
		arguments := []byte(`{"channel":"` + c.channel + `","state":"x","instructions":"mind the tests"}`)
		server.Answer(c.channel, c.answer)
		assert.Equal(t, c.want, asJSON(t)(box.Call(t.Context(), "jev_decide", arguments)).Get("verdict").Str)
		server.Answer(c.channel, jevtest.Missing)
		_, err := box.Call(t.Context(), "jev_decide", arguments)
		require.ErrorIs(t, err, jev.BadReply)
	}
	_, err := box.Call(t.Context(), "jev_decide", []byte(`{"channel":"authorize","state":"x"}`))
	require.ErrorContains(t, err, "the channel must be")
}

func TestFind(t *testing.T) {
	box, server := start(t)
	for tool, list := range map[string]string{"jev_find_skill": "skills", "jev_find_tools": "activated"} {
		for _, c := range []struct {
			p, threshold float64
			found        int
		}{{0.65, 0, 1}, {0.64, 0, 0}, {0.64, 0.01, 0}, {0.8, 0.81, 0}} {
			server.Agree(c.p)
			result := asJSON(t)(box.Call(t.Context(), tool, fmt.Appendf(nil, `{"query":"triage","threshold":%v}`, c.threshold)))
			assert.Len(t, result.Get(list).Array(), c.found, "%s %v", tool, c)
		}
	}

	server.Answer("*", jevtest.Missing)
	_, err := box.Call(t.Context(), "jev_find_tools", []byte(`{"query":"grep"}`))
	require.ErrorIs(t, err, jev.BadReply)
	result := asJSON(t)(box.Call(t.Context(), "jev_find_skill", []byte(`{"query":"triage"}`)))
	assert.Contains(t, result.Get("note").Str, "Jev was unavailable")
	assert.Equal(t, "sorter", result.Get("skills.0.name").Str)
	assert.False(t, result.Get("skills.0.probability").Exists())
}

func TestDelegate(t *testing.T) {
	box, server := start(t)
	server.Agree(0.7)
	for task, want := range map[string]string{
		"Water is wet.": "0.7",
		`{"task":"x","type":"choice","criteria":{"a":null,"b":null}} and more text`: `"b"`,
		`{"state":"x","questions":{"z":{"type":"score","criteria":["l","h"]}}}`:     "1",
	} {
		assert.Equal(t, want, asJSON(t)(box.Delegate(t.Context(), task)).Get("primaryValue").Raw)
	}
}

func TestDraftDropsMalformedQuestions(t *testing.T) {
	box, _ := start(t)
	draft := "```json\n" + `{"state":"x","questions":{"bad":{"type":"essay"},"good":{"type":"noul","instructions":"?"}}}` + "\n```"
	assert.Equal(t, `["good"]`, asJSON(t)(box.Draft(t.Context(), draft)).Get("result.answers.@keys").Raw)
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"state":{"a":[1]},"questions":{"q":{"type":"choice","criteria":{"a":null,"b":"x"}}}}`)
	f.Add(`{"channel":"risk","state":"x"}`)
	f.Add(`{"query":"x","threshold":1}`)
	box, _ := start(f)
	f.Fuzz(func(t *testing.T, arguments string) {
		for _, tool := range []string{"jev_evaluate", "jev_decide", "jev_gate", "jev_find_tools"} {
			if result, err := box.Call(t.Context(), tool, []byte(arguments)); err == nil {
				require.True(t, asJSON(t)(result, nil).IsObject())
			}
		}
		_, _ = box.Delegate(t.Context(), arguments)
		_, _ = box.Draft(t.Context(), arguments)
	})
}
