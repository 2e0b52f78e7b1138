package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/hooks/pi"
	"github.com/sayso-guard/sayso/internal/app"
)

func TestAShimsYesKeepsWhatWasSavedDuringTheQuestion(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	a, file := app.New(home), filepath.Join(home, "list.txt")
	send := func(payload map[string]any) (reply string) {
		payload["conversation"], payload["id"], payload["dir"], payload["tool"] = "c", "1", home, "bash"
		data, err := json.Marshal(payload)
		require.NoError(t, err)
		a.Hook(t.Context(), pi.New(), data, nil, func(output []byte) { reply = string(output) })
		return reply
	}
	require.NoError(t, os.WriteFile(file, []byte("old"), 0o600))
	require.Contains(t, send(map[string]any{"event": "call", "canAsk": true, "arguments": map[string]any{"command": "rm list.txt"}, "history": map[string]any{"entries": []any{}}}), `"ask"`)
	require.NoError(t, os.WriteFile(file, []byte("saved meanwhile"), 0o600))
	send(map[string]any{"event": "answer", "yes": true})
	require.NoError(t, os.Remove(file))
	send(map[string]any{"event": "result"})

	store, _ := a.Project("").Engine.Undo()
	records, err := store.Records(t.Context(), func(undo.Call) bool { return true })
	require.NoError(t, err)
	require.Len(t, records, 1)
	kept, err := store.Content(records[0].Changes[0].Before)
	require.NoError(t, err)
	assert.Equal(t, "saved meanwhile", string(kept))
}
