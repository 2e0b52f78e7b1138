package replay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/cli/replay"
)

// BenchmarkRun replays 100,000 calls, each with 2 KB of output, from 200 transcripts.
func BenchmarkRun(b *testing.B) {
	commands := []string{
		"git status --short && git diff --stat | tail -%d", "cd src && go test ./... -count %d 2>&1 | grep -v '^ok'",
		"for f in docs/*.md; do sed -i 's/old/new%d/' \"$f\"; done", "rm -rf dist/%d && npm run build", "git push origin fix-%d",
	}
	home := b.TempDir()
	for file := range 200 {
		var rows strings.Builder
		for i := range 500 {
			fmt.Fprintf(&rows, `{"type":"assistant","sessionId":"%d","cwd":%q,"message":{"content":[{"type":"tool_use","id":"%[1]d-%[3]d","name":"Bash","input":{"command":%q}}]}}`+"\n",
				file, filepath.Join(home, "project"), i, fmt.Sprintf(commands[i%len(commands)], i))
			fmt.Fprintf(&rows, `{"type":"user","toolUseResult":%q}`+"\n", strings.Repeat("output\n", 256))
		}
		require.NoError(b, os.WriteFile(filepath.Join(home, fmt.Sprint(file, ".jsonl")), []byte(rows.String()), 0o600))
	}
	sources, err := replay.Sources(hosts.All(), hooks.Setup{}, []string{home})
	require.NoError(b, err)
	for b.Loop() {
		report := replay.Run(b.Context(), app.New(home), sources, func(int, int) {})
		require.Equal(b, replay.Counts{Calls: 100_000, Gated: 20_000, Prompts: 20_000}, report.Counts)
	}
}
