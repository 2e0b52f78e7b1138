package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/hooks/claude"
	"github.com/sayso-guard/sayso/internal/app"
)

// BenchmarkResult is all that the resident does after a call, from the payload to the reply.
func BenchmarkResult(b *testing.B) {
	source, err := os.ReadFile("app.go")
	require.NoError(b, err)
	a, host, project := app.New(b.TempDir()), claude.New(), b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(project, ".env"), []byte("TOKEN=k3j4h5g6f7\n"), 0o600))
	for name, size := range map[string]int{"4 KB": 4 << 10, "1 MB": 1 << 20} {
		payload, err := json.Marshal(map[string]any{
			"hook_event_name": "PostToolUse", "session_id": "c", "cwd": project, "tool_name": "Bash", "tool_use_id": "1",
			"tool_response": map[string]string{"stdout": strings.Repeat(string(source), size/len(source)+1)[:size]},
		})
		require.NoError(b, err)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a.Hook(b.Context(), host, payload, []string{"PATH=/usr/bin"}, func(reply []byte) { require.Empty(b, reply) })
			}
		})
	}
}
