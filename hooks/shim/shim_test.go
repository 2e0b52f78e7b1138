package shim_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/dsh"
	"github.com/sayso-guard/sayso/hooks/internal/shimtest"
	"github.com/sayso-guard/sayso/hooks/opencode"
	"github.com/sayso-guard/sayso/hooks/pi"
)

func eachHost(t *testing.T, test func(*testing.T, hooks.Host)) {
	for _, host := range []hooks.Host{pi.New(), dsh.New(), opencode.New()} {
		t.Run(host.Name(), func(t *testing.T) { test(t, host) })
	}
}

func TestCall(t *testing.T) {
	eachHost(t, func(t *testing.T, host hooks.Host) {
		c := shimtest.Call(t, host, "bash", `{"COMMAND":"ls","command":"git push","Command":"ls"}`, `"canAsk":true,"key":"k","project":"/root"`)
		assert.Equal(t, "git push", c.Text())
		assert.Equal(t, []string{host.Name(), "c", "1", shimtest.Project, "/root", "k"}, []string{c.Host, c.Conversation, c.ID, c.Dir, c.Project, c.Key})
		assert.False(t, c.CannotAsk)
		_, err := c.History(t.Context())
		require.ErrorIs(t, err, call.ErrHistoryWithheld)

		c = shimtest.Call(t, host, "bash", `{"command":"ls"}`, `"historyError":"it is gone"`)
		assert.True(t, c.CannotAsk)
		_, err = c.History(t.Context())
		assert.ErrorContains(t, err, "it is gone")
	})
}

func TestAResultCarriesTheArguments(t *testing.T) {
	event, err := pi.New().Parse([]byte(`{"event":"result","tool":"read","arguments":{"path":"a.go"},"output":["a"]}`), hooks.Env{})
	require.NoError(t, err)
	assert.JSONEq(t, `{"path":"a.go"}`, event.Result.Input)
}

func TestAnswer(t *testing.T) {
	event, err := pi.New().Parse([]byte(`{"event":"answer","conversation":"c","id":"1","yes":true}`), hooks.Env{})
	require.NoError(t, err)
	assert.Equal(t, hooks.Event{Answers: []hooks.Answer{{Conversation: "c", CallID: "1", Yes: true, Waits: true}}}, event)
}

func TestBadPayloads(t *testing.T) {
	eachHost(t, func(t *testing.T, host hooks.Host) {
		for payload, cause := range map[string]string{
			``:                 "not valid JSON",
			`[]`:               "unknown event",
			`{"event":"call"}`: "names no tool",
			`{"event":"call","tool":"x","dir":"here"}`:                              "not an absolute path",
			string(shimtest.Payload("bash", `{"command":5}`)):                       `no text in "command"`,
			string(shimtest.Payload("bash", `"ls"`)):                                `no text in "command"`,
			string(shimtest.Payload("grep", `{"pattern":"x","path":["a"]}`)):        `no text in "path"`,
			string(shimtest.Payload("bash", strings.Repeat(`{"command":`, 100000))): "not valid JSON",
		} {
			_, err := host.Parse([]byte(payload), hooks.Env{})
			assert.ErrorContains(t, err, cause)
		}
	})
}

func TestReply(t *testing.T) {
	reply := func(v guard.Verdict) string { return string(dsh.New().Reply(v)) }
	assert.JSONEq(t, `{"decision":"pass"}`, reply(guard.Verdict{Decision: guard.Pass}))
	assert.JSONEq(t, `{"decision":"history"}`, reply(guard.Verdict{Decision: guard.Deny, NeedsHistory: true}))
	for given, want := range map[guard.Decision]string{guard.Ask: "ask", guard.Deny: "deny", "": "deny"} {
		got := gjson.Parse(reply(guard.Verdict{Decision: given, Cause: "Because."}))
		assert.Equal(t, want, got.Get("decision").Str)
		assert.Contains(t, got.Get("message").Str, "Because.")
		assert.Equal(t, want == "ask", got.Get("declined").Exists())
	}
}

func TestInstallation(t *testing.T) {
	eachHost(t, func(t *testing.T, host hooks.Host) {
		t.Setenv("PATH", "")
		setup := shimtest.Setup(t)
		assert.False(t, setup.Has(host))
		lines, err := host.Uninstall(setup)
		require.NoError(t, err)
		assert.Contains(t, lines[0], "not registered")

		_, err = host.Install(setup)
		require.NoError(t, err)
		assert.True(t, setup.Has(host))
		health := host.Examine(hooks.Setup{Home: setup.Home, Hook: "/moved/sayso-hook"}, shimtest.Project)
		assert.Empty(t, health.Problems)
		assert.Equal(t, []string{setup.Hook, host.Name(), "--home", setup.Home}, health.Command)
		event, err := host.Parse(health.Payload("make"), hooks.Env{})
		require.NoError(t, err)
		assert.Equal(t, "make", event.Call.Text())

		// Harm to any one file shows, and installing again mends it.
		for _, file := range filesIn(t, setup.Home) {
			require.NoError(t, os.WriteFile(file, nil, 0o600))
			assert.NotEmpty(t, host.Examine(setup, shimtest.Project).Problems, file)
			_, err = host.Install(setup)
			require.NoError(t, err)
			assert.Empty(t, host.Examine(setup, shimtest.Project).Problems, file)
		}

		_, err = host.Uninstall(setup)
		require.NoError(t, err)
		for _, file := range filesIn(t, setup.Home) {
			assert.Equal(t, "{}\n", shimtest.Read(t, file))
		}
	})
}

func TestUninstallingKeepsWhatIsNotThePlugin(t *testing.T) {
	host, setup := pi.New(), shimtest.Setup(t)
	_, err := host.Install(setup)
	require.NoError(t, err)
	notes := filepath.Join(setup.Home, ".pi", "agent", "sayso", "notes.md")
	require.NoError(t, os.WriteFile(notes, []byte("mine"), 0o600))
	_, err = host.Uninstall(setup)
	require.NoError(t, err)
	assert.Equal(t, []string{notes}, filesIn(t, filepath.Dir(notes)))
	assert.Empty(t, host.Examine(setup, shimtest.Project).Problems)
}

func TestMovedFolder(t *testing.T) {
	eachHost(t, func(t *testing.T, host hooks.Host) {
		setup := shimtest.Setup(t)
		setup.Vars = map[string]string{"PI_CODING_AGENT_DIR": "~/moved", "DSH_HOME": "~/moved", "XDG_CONFIG_HOME": setup.Home + "/moved"}
		_, err := host.Install(setup)
		require.NoError(t, err)
		assert.NotNil(t, host.Examine(setup, shimtest.Project).Command)
		assert.Equal(t, filesIn(t, setup.Home), filesIn(t, filepath.Join(setup.Home, "moved")))
	})
}

func filesIn(t *testing.T, dir string) (files []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}
