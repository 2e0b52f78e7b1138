package claude

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

func TestPluginRegistersWhatAPortableInstallDoes(t *testing.T) {
	setup := hooks.Setup{Home: t.TempDir(), Hook: hooks.Program}
	_, err := New().Install(setup)
	require.NoError(t, err)
	withoutNotice := func(path string) string { // the way to remove each differs
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		text, err := sjson.Delete(string(data), "hooks.UserPromptSubmit.0")
		require.NoError(t, err)
		return text
	}
	assert.JSONEq(t, withoutNotice(settingsFile(setup)), withoutNotice("../../packaging/claude-plugin/hooks/hooks.json"))
}

func TestManagedSettingsHaveEveryEntryAroundACall(t *testing.T) {
	health, _ := pretool.Examine(name, "../../packaging/managed-settings.json", "", pretool.After, pretool.AfterFailure)
	assert.NotEmpty(t, health.Command)
	assert.Empty(t, health.Problems)
}

func TestExamine(t *testing.T) {
	setup, project := hooks.Setup{Home: t.TempDir()}, t.TempDir()
	write(t, settingsFile(setup), `{"enabledPlugins": {"sayso@team": true}}`)
	health := New().Examine(setup, project)
	assert.Equal(t, []string{"sayso-hook", "claude"}, health.Command)
	assert.Empty(t, health.Problems)

	cache := setup.Home + "/.claude/plugins/cache/team/sayso/"
	write(t, cache+"1/hooks/hooks.json", `{"hooks": {"PreToolUse": []}}`)
	assert.Contains(t, New().Examine(setup, project).Problems[0].Remedy, "plugin update")
	write(t, cache+"2/hooks/hooks.json", `{"hooks": {"PreToolUse": [], "PostToolUse": []}}`)

	write(t, project+"/.claude/settings.local.json", `{"enabledPlugins": {"sayso@team": false}}`)
	write(t, locate(setup.Home, project, "").store+"/s.jsonl", `{"parentUuid":null,"type":"user","uuid":"a","version":"1.0.3","message":{"content":"hello"}}`)
	problems := New().Examine(setup, project).Problems
	require.Len(t, problems, 2)
	assert.Contains(t, problems[0].What, "switches the sayso plugin off")
	assert.Contains(t, problems[1].What, "too old")
}
