package hosts

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/hooks/claude"
	"github.com/sayso-guard/sayso/hooks/copilot"
)

func recorded(t testing.TB, file string) []string {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestClaudeCodeAndCodexAreTakenForNoOther(t *testing.T) {
	payloads := []string{`{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b","tool_input":{"timestamp":1,"conversation_id":"c","toolArgs":{}}}`}
	for _, file := range []string{"../claude/testdata/pretooluse.jsonl", "../claude/testdata/other-events.jsonl", "../codex/testdata/hook-payloads.jsonl"} {
		payloads = append(payloads, recorded(t, file)...)
	}
	for _, payload := range payloads {
		assert.Empty(t, sender([]byte(payload)), payload)
	}
}

func TestAHostsOwnEntryIsBelieved(t *testing.T) {
	payload := []byte(`{"hook_event_name":"PreToolUse","timestamp":"2027-01-02T15:24:09Z","tool_name":"Bash","tool_use_id":"1"}`)
	assert.Equal(t, "vscode", Calling(claude.New(), payload).Name())
	assert.Equal(t, "copilot", Calling(copilot.New(), payload).Name())
}

func BenchmarkCalling(b *testing.B) {
	host, payload := claude.New(), []byte(recorded(b, "../claude/testdata/pretooluse.jsonl")[0])
	b.ReportAllocs()
	for b.Loop() {
		Calling(host, payload)
	}
}
