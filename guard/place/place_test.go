package place_test

import (
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/policies"
)

func TestPathsOnEachSystem(t *testing.T) {
	var definitions map[string]place.Definition
	_, err := toml.Decode(policies.Places, &definitions)
	require.NoError(t, err)
	labels, err := place.NewLabels(definitions)
	require.NoError(t, err)

	linux := place.NewResolver(labels, place.System{}, place.Folders{Home: "/home/zoë m", Project: "/home/zoë m/app"})
	mac := place.NewResolver(labels, place.System{IgnoresCase: true}, place.Folders{Home: "/Users/Zoe", Project: "/Users/Zoe/App"})
	windows := place.NewResolver(labels, place.System{IgnoresCase: true, Windows: true}, place.Folders{Home: `C:\Users\Zoe`, Project: `C:\Users\Zoe\App`})

	for _, test := range []struct {
		on                     *place.Resolver
		name                   string
		resolved, place, label string
	}{
		{linux, "src/../.env", "/home/zoë m/app/.env", place.Workspace, "secret"},
		{linux, "../APP/a", "/home/zoë m/APP/a", place.Outside, ""},
		{linux, "../app2", "/home/zoë m/app2", place.Outside, ""},
		{linux, `a\..\..\b`, `/home/zoë m/app/a\..\..\b`, place.Workspace, ""},
		{linux, "/../..//etc/.", "/etc", place.Outside, "vital"},
		{linux, `d:\data`, "D:/data", place.Outside, ""},
		{linux, value.Unknown + "/a", value.Unknown + "/a", place.Unknown, ""},
		{linux, "a" + value.Unknown + "/../b", value.Unknown + "/b", place.Unknown, ""},
		{mac, "/users/zoe/app/a", "/Users/Zoe/App/a", place.Workspace, ""},
		{mac, ".ENV", "/Users/Zoe/App/.ENV", place.Workspace, "secret"},
		{mac, "/USERS/zoe", "/Users/Zoe", place.Outside, "vital"},
		{mac, "../.Config/SaySo/config.toml", "/Users/Zoe/.Config/SaySo/config.toml", place.Outside, "guard"},
		{mac, "/private/var/folders/x/T/a", "/private/var/folders/x/T/a", place.Scratch, ""},
		{mac, "/private/tmp/a", "/private/tmp/a", place.Scratch, "disposable"},
		{mac, "/Private/etc/master.passwd", "/Private/etc/master.passwd", place.Outside, "credential"},
		{mac, "/private/etc/sayso/config.toml", "/private/etc/sayso/config.toml", place.Outside, "guard"},
		{mac, "/private/var", "/private/var", place.Outside, "vital"},
		{mac, "/System/Volumes/Data/Users/Zoe", "/System/Volumes/Data/Users/Zoe", place.Outside, "vital"},
		{mac, "/System/Volumes/Data/Users/Zoe/.ssh/key", "/System/Volumes/Data/Users/Zoe/.ssh/key", place.Outside, "credential"},
		{windows, `\Users\Zoe\App\a`, "C:/Users/Zoe/App/a", place.Workspace, ""},
		{windows, `.env::$DATA`, "C:/Users/Zoe/App/.env", place.Workspace, "secret"},
		{windows, `//?/C:/Users/Zoe. `, "C:/Users/Zoe", place.Outside, "vital"},
		{windows, `q:\`, "Q:/", place.Outside, "vital"},
		{windows, `src\a.c`, "C:/Users/Zoe/App/src/a.c", place.Workspace, ""},
		{windows, "/c/users/zoe/app/a", "C:/Users/Zoe/App/a", place.Workspace, ""},
		{windows, `..\..\..\..`, "C:/", place.Outside, "vital"},
		{windows, `\\?\c:\WINDOWS`, "C:/WINDOWS", place.Outside, "vital"},
		{windows, `..\.SSH\id_rsa`, "C:/Users/Zoe/.SSH/id_rsa", place.Outside, "credential"},
		{windows, `..\AppData\Local\Temp\a`, "C:/Users/Zoe/AppData/Local/Temp/a", place.Scratch, "disposable"},
	} {
		path := test.on.Resolve(test.on.WorkspaceRoot(), value.Of(test.name), place.Writing)
		assert.Equal(t, test.resolved, path.Resolved, test.name)
		assert.Equal(t, test.place, path.Place, test.name)
		if test.label == "" {
			assert.Empty(t, path.Labels, test.name)
		} else {
			assert.Contains(t, path.Labels, test.label, test.name)
		}
	}
}

func TestAMalformedPatternIsNamed(t *testing.T) {
	_, err := place.NewLabels(map[string]place.Definition{"secret": {Paths: []string{"keys/[a"}}})
	assert.ErrorContains(t, err, `"keys/[a"`)
}
