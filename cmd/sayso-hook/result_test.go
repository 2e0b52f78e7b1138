//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// result has its fields in Claude Code's order: the id comes after the output.
func result(conversation, output string) []byte {
	return fmt.Appendf(nil, `{"session_id":%q,"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{},`+
		`"tool_response":{"tool_use_id":"other","stdout":"%s"},"tool_use_id":"call","duration_ms":1}`, conversation, output)
}

func (w *world) decisions() (decisions []string) {
	require.NoError(w.t, ledger.In(paths.State(w.Home)).Since(time.Time{}).Read(func(row ledger.Row) {
		decisions = append(decisions, row.Decision)
	}))
	return decisions
}

func (w *world) isSilent(way rig.Way, payload []byte) {
	w.t.Helper()
	reply, err := w.Hook(way, "claude", payload)
	require.NoError(w.t, err)
	assert.Equal(w.t, rig.Reply{Decision: guard.Pass}, reply)
}

// shown returns the output that the model would get after the hook.
func (w *world) shown(way rig.Way, payload []byte) string {
	w.t.Helper()
	hook := w.Command(way, "claude")
	hook.Stdin = bytes.NewReader(payload)
	reply, err := hook.Output()
	require.NoError(w.t, err)
	if len(reply) == 0 {
		return gjson.GetBytes(payload, "tool_response").Raw
	}
	require.True(w.t, json.Valid(reply), "%s", reply)
	return gjson.GetBytes(reply, "hookSpecificOutput.updatedToolOutput").Raw
}

const withheld = "sayso withheld its output"

func TestOutputIsHiddenUnlessTheUserSaysNot(t *testing.T) {
	t.Parallel()
	for _, way := range ways("claude") {
		w := newWorld(t)
		token := "ghp_" + masktest.Random(1)(36)
		payload := result("c", `é\n\"`+token)
		assert.JSONEq(t, `{"tool_use_id":"other","stdout":"é\n\"`+mask.Marker("GitHub token")+`"}`, w.shown(way, payload))

		settings := filepath.Join(paths.Config(w.Home), "config.toml")
		require.NoError(t, os.WriteFile(settings, []byte("secrets.hide_in_output = false\n"), 0o600))
		assert.Contains(t, w.shown(way, payload), token)
		w.isSilent(way, result("c", strings.Repeat("x", 2*wire.MaxPayload)))
	}
}

func TestABrokenUndoStoreSpoilsNoOutput(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	require.NoError(t, os.MkdirAll(paths.State(w.Home), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(paths.State(w.Home), "undo"), nil, 0o600))
	w.isSilent(rig.Resident, result("c", "all tests passed"))
}

func TestAResultOfAnySizeAnswersAnAskOnce(t *testing.T) {
	t.Parallel()
	for _, way := range ways("claude") {
		for _, size := range []int{10, wire.MaxPayload - 150, 3 * wire.MaxPayload} {
			w := newWorld(t)
			w.jev.Agree(0.7)
			c := w.converse("claude")
			w.propose(way, c, gated)
			assert.Equal(t, size > 10, strings.Contains(w.shown(way, result(c.ID, strings.Repeat("x", size))), withheld))
			w.isSilent(way, result(c.ID, ""))
			assert.Equal(t, []string{"ask", "yes"}, w.decisions(), "%s, %d bytes", way, size)
		}
	}
}

func TestAnUnreadableResultIsWithheld(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, way := range ways("claude") {
		assert.Contains(t, w.shown(way, result("c", "")[:80]), withheld)
		assert.Contains(t, w.shown(way, result("c", strings.Repeat("x", 2*wire.MaxPayload))[:wire.MaxPayload+500]), withheld)
	}
	assert.Empty(t, w.decisions())
}

func TestWithoutSaysoOutputIsWithheldAndCallsAreBlocked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Bin = t.TempDir()
	require.NoError(t, os.Link(filepath.Join(bin, "sayso-hook"), filepath.Join(w.Bin, "sayso-hook")))
	shown := gjson.Parse(w.shown(rig.Resident, result("c", `a \"quoted\" secret}`)))
	assert.Contains(t, shown.Get("stdout").Str, withheld)
	assert.Len(t, shown.Map(), 2, "the host wants the same shape")
	_, err := w.Hook(rig.Resident, "claude", []byte(`{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b","tool_input":{"hook_event_name":"PostToolUse"}}`))
	require.ErrorContains(t, err, "exit status 2")
}
