//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/ledger"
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

func TestAResultOfAnySizeAnswersAnAskOnce(t *testing.T) {
	t.Parallel()
	for _, way := range ways("claude") {
		for _, size := range []int{10, wire.MaxPayload - 150, 3 * wire.MaxPayload} {
			w := newWorld(t)
			w.jev.Agree(0.7)
			c := w.converse("claude")
			w.propose(way, c, gated)
			w.isSilent(way, result(c.ID, strings.Repeat("x", size)))
			w.isSilent(way, result(c.ID, ""))
			assert.Equal(t, []string{"ask", "yes"}, w.decisions(), "%s, %d bytes", way, size)
		}
	}
}

func TestAnUnreadableResultIsIgnored(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, way := range ways("claude") {
		w.isSilent(way, result("c", "")[:80])
		w.isSilent(way, result("c", strings.Repeat("x", 2*wire.MaxPayload))[:wire.MaxPayload+500])
	}
	assert.Empty(t, w.decisions())
}

func TestWithoutSaysoOnlyAResultGoesThrough(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Bin = t.TempDir()
	require.NoError(t, os.Link(filepath.Join(bin, "sayso-hook"), filepath.Join(w.Bin, "sayso-hook")))
	w.isSilent(rig.Resident, result("c", ""))
	_, err := w.Hook(rig.Resident, "claude", []byte(`{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b","tool_input":{"hook_event_name":"PostToolUse"}}`))
	require.ErrorContains(t, err, "exit status 2")
}
