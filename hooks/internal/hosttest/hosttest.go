// Package hosttest helps to test an adapter of a host with command hooks.
package hosttest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

// Write makes a file and its folders, and returns its path.
func Write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Parse reads a payload that must be good.
func Parse(t *testing.T, host hooks.Caller, env hooks.Env, payload string) hooks.Event {
	t.Helper()
	event, err := host.Parse([]byte(payload), env)
	require.NoError(t, err, payload)
	return event
}

// Tools checks the actions of each call, which is given as the tool's name and input.
func Tools(t *testing.T, host hooks.Caller, payload func(tool, input string) string, want map[[2]string][]call.Action) {
	t.Helper()
	env := hooks.Env{Home: t.TempDir()}
	for made, actions := range want {
		assert.Equal(t, actions, Parse(t, host, env, payload(made[0], made[1])).Call.Actions, "%s", made)
	}
}

// Heard returns a call's history, and the text of its messages.
func Heard(t *testing.T, c *call.Call) (history call.History, texts []string) {
	t.Helper()
	history, err := c.History(t.Context())
	require.NoError(t, err)
	for _, message := range history.Messages {
		texts = append(texts, message.Text)
	}
	return history, texts
}
