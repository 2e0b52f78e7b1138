package pretool

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/hooks"
)

var (
	entry = Guard("/opt/my tools/sayso-hook", []string{"claude"})
	saved = []string{
		"{}\n",
		`{"model":"m"}`,
		"{\n  \"a\": [1,   2],\n  \"b\": \"\\u00e9 é\"\n}\n",
		"\ufeff{\r\n\t\"model\": \"m\"\r\n}\r\n",
		`{"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]} , "z": 1e2}`,
		`{"hooks": {"PreToolUse": [ {"hooks": [{"command": "log && sayso-hook claude"}]} ]}}`,
	}
)

func store(t testing.TB, text string) (path string, stored func() string) {
	path = filepath.Join(t.TempDir(), "settings.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o640))
	return path, func() string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(data)
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for _, text := range saved {
		path, stored := store(t, text)
		for _, want := range []string{"registered the hook", "the hook is already"} {
			lines, err := Install(path, entry)
			require.NoError(t, err)
			assert.Contains(t, lines[0], want)
		}
		if strings.Contains(text, "\r\n") {
			assert.NotRegexp(t, `[^\r]\n|\n `, stored(), "additions follow the file's layout")
		}
		health, _ := Examine("claude", path, "")
		assert.Equal(t, []string{entry.Command, "claude"}, health.Command)
		assert.Empty(t, health.Problems)
		_, err := Uninstall(path)
		require.NoError(t, err)
		assert.Equal(t, text, stored())
	}
}

func TestUninstallLeavesOthersInTheGroup(t *testing.T) {
	path, stored := store(t, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"a"} ,{"command":"C:\\bin\\sayso-hook.exe","args":[]}]}]}}`)
	_, err := Uninstall(path)
	require.NoError(t, err)
	assert.JSONEq(t, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"a"}]}]}}`, stored())
}

func TestUnusableSettingsAreUntouched(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n  \"a\": 1,\n}":           "line 3 is not valid JSON",
		"// mine\n{}":                 "line 1 is not valid JSON",
		"\xff\xfe{\x00}\x00":          "not UTF-8",
		"null":                        "does not hold a JSON object",
		`{"hooks":[]}`:                `"hooks" is not an object`,
		`{"hooks":{"PreToolUse":{}}}`: "is not a list",
		`{"hooks":{},"hooks":{}}`:     "twice",
	} {
		path, stored := store(t, text)
		_, err := Install(path, entry)
		require.ErrorContains(t, err, cause)
		assert.Equal(t, text, stored())
	}
}

func TestExamineFindsWeakEntries(t *testing.T) {
	for group, fault := range map[string]string{
		`"hooks":[{"type":"command","command":"sayso-hook claude"}]`:                  "lacks",
		`"hooks":[{"type":"command","command":"sayso-hook claude","timeout":"5"}]`:    "bad value",
		`"hooks":[{"type":"command","command":"sayso-hook claude","async":true}]`:     "background",
		`"matcher":"Bash","hooks":[{"type":"command","command":"sayso-hook claude"}]`: "only the tools",
	} {
		path, _ := store(t, `{"hooks":{"PreToolUse":[{`+group+`}]}}`)
		health, _ := Examine("claude", path, "")
		require.Len(t, health.Problems, 1)
		assert.Contains(t, health.Problems[0].What, fault)
	}
}

func TestExamineWantsAnEntryAfterTheCall(t *testing.T) {
	path, _ := store(t, "")
	observer := Observer(After, entry.Command, entry.Args)
	background := observer
	background.Async = true
	for i, entries := range [][]Entry{{entry, observer}, {entry}, {entry, background}} {
		_, err := Install(path, entries...)
		require.NoError(t, err)
		health, _ := Examine("claude", path, "", After)
		assert.Len(t, health.Problems, min(i, 1))
	}
}

func FuzzInstall(f *testing.F) {
	for _, text := range saved {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, stored := store(t, text)
		if _, err := Install(path, entry); err != nil {
			require.Equal(t, text, stored())
			return
		}
		after, err := hooks.ReadFile(path)
		require.NoError(t, err)
		require.True(t, json.Valid([]byte(after)))
		_, found := Examine("claude", path, "")
		require.Len(t, found, 1)
		require.Equal(t, entry.Command, found[0].Command)
	})
}
