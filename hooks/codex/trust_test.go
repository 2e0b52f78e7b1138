package codex

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

func TestTrustHashIsCodexs(t *testing.T) {
	// As "hooks/list" of the app server reports it.
	assert.Equal(t, "sha256:f5a71d449b1206d2e00e2777b8a52da3ad3cf56ad0159da9e9e9d6c8dc4d974d", trustHash(pretool.Guard("'/a b/sayso-hook' codex <&>é", nil)))
}

func newSetup(t *testing.T, config string) hooks.Setup {
	t.Helper()
	setup := hooks.Setup{Home: t.TempDir(), Hook: "/it's here/sayso-hook"}
	require.NoError(t, os.Mkdir(configDir(setup.Home), 0o700))
	require.NoError(t, os.WriteFile(configFile(setup), []byte(config), 0o600))
	return setup
}

func TestInstallTrustsAndUninstallRestores(t *testing.T) {
	for _, config := range []string{"", "# mine\nmodel = \"m\"\n", "\ufeff[features]\r\napps = false\r\n\r\n"} {
		setup := newSetup(t, config)
		for _, hook := range []string{"/old/sayso-hook", setup.Hook} {
			_, err := New().Install(hooks.Setup{Home: setup.Home, Hook: hook})
			require.NoError(t, err)
		}
		health := New().Examine(setup, setup.Home)
		assert.Equal(t, []string{setup.Hook, "codex", "--home", setup.Home}, health.Command)
		assert.Empty(t, health.Problems)
		_, err := New().Uninstall(setup)
		require.NoError(t, err)
		assert.Equal(t, config, read(t, configFile(setup)))
	}
}

func TestOtherHooksStayTrusted(t *testing.T) {
	const table = "[hooks.state.%q]\ntrusted_hash = \"theirs\"\n"
	for _, event := range []string{pretool.Before, pretool.After} {
		setup := newSetup(t, "")
		require.NoError(t, os.WriteFile(configFile(setup), fmt.Appendf(nil, table, trustKey(hooksFile(setup), event, 1, 0)), 0o600))
		require.NoError(t, os.WriteFile(hooksFile(setup), []byte(`{"hooks":{"`+event+`":[{"hooks":[{"command":"sayso-hook codex"}]},{"hooks":[{"command":"audit"}]}]}}`), 0o600))
		for _, change := range []func(hooks.Setup) ([]string, error){New().Install, New().Uninstall} {
			_, err := change(setup)
			require.NoError(t, err)
			assert.Contains(t, read(t, configFile(setup)), fmt.Sprintf(table, trustKey(hooksFile(setup), event, 0, 0)))
		}
	}
}

func TestTrustThatCannotBeAdded(t *testing.T) {
	const config = "hooks = { state = { other = { enabled = true } } }\n"
	setup := newSetup(t, config)
	_, err := New().Install(setup)
	require.ErrorContains(t, err, "trust the hook there")
	assert.Equal(t, config, read(t, configFile(setup)))
}
