package guard_test

import (
	"fmt"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
)

// addTable returns what is wrong with the table, which applies all the same.
func (d *desk) addTable(text string) error {
	sections, fault := program.Read(fstest.MapFS{"mine.toml": {Data: []byte(text)}}, "", func(string) bool { return false })
	var err error
	d.inspector, err = guard.NewInspector(guard.Policy{Programs: sections})
	require.NoError(d.t, err)
	return fault
}

func (d *desk) expectSummaries(summaries map[string]string) {
	d.t.Helper()
	for command, want := range summaries {
		assert.Equal(d.t, want, summary(d.inspect(command)), command)
	}
}

func TestATableSaysNothingOfWhatItDoesNotList(t *testing.T) {
	d := busyDesk(t)
	require.NoError(t, d.addTable(`
["acme nuke"]
does = [{ do = "change", system = "cloud", traits = "destroy" }]
["acme list-*"]
["brush"]
does = [{ do = "delete", on = "--remove" }]
["calm"]
values = "-o"
["deep"]
["deep status"]
`))
	d.expectSummaries(map[string]string{
		"acme nuke":             "3 destroy",
		"acme list-users":       "0",
		"acme run":              "1 opaque",
		"acme run -- rm -rf ~":  "deny delete-vital unknown-program-verb",
		"acme purge":            "2 unknown-program-verb",
		"acme --help":           "0",
		"brush -- rm -rf ~":     "deny delete-vital unknown-program-verb",
		"sudo brush":            "2 as-root",
		"sudo brush --help":     "0",
		"ssh box brush":         "2 change-remote-machine",
		"sudo calm delete":      "0",
		"deep":                  "0",
		"deep other":            "1 opaque",
		"sudo other --version":  "1 opaque",
		"PATH=./bin:$PATH calm": "1 opaque",
		"LANG=C calm":           "0",
	})
}

func TestAProgramWhoseSectionIsFaultyNeedsTheHuman(t *testing.T) {
	d := busyDesk(t)
	require.Error(t, d.addTable("[acme]\ndoes = [{ do = 'change', system = 'clowd' }]\n[rm]\ntraits = { recursiv = '-x' }"))
	d.expectSummaries(map[string]string{"acme": "2 unreadable", "rm -rf ~": "deny delete-vital unreadable", "ls": "0"})
	assert.Contains(t, d.inspect("acme").Findings[0].Effect.Target(), `mine.toml:2: in ["acme"]: unknown system "clowd"`)
}

func TestCodeThatIsNotReadIsOpaque(t *testing.T) {
	d := busyDesk(t)
	d.write("ls", "\x7fELF\x00")
	d.write(".venv/bin/activate", "true")
	d.expectSummaries(map[string]string{
		"./ls":                        "1 opaque",
		"/bin/ls":                     "0",
		"source .venv/bin/activate":   "1 opaque",
		"sh missing.sh":               "1 opaque",
		"python3 -c 'def (('":         "1 opaque",
		"psql -c 'frobnicate tables'": "1 opaque",
	})
}

func TestWhatIsOpaqueSpoilsALaterProof(t *testing.T) {
	newDesk(t).expect(map[string]string{
		"git status && gh pr view && git reset --hard": "pass",
		"cargo fmt && git reset --hard":                "gate",
		"mytool && rm -r src":                          "gate",
	})
}

func TestAnIndexThatCannotBeReadIsNoProof(t *testing.T) {
	d := newDesk(t)
	d.write("build/a.o", "")
	d.write("cache/store.c", "one")
	d.git("add", "cache")
	d.git("update-index", "--index-version", "4")
	d.expect(map[string]string{"rm -rf build": "pass", "rm -rf cache": "gate"})
	d.write(".git/index", "torn")
	d.expect(map[string]string{"rm -rf build": "gate"})
}

func TestTheRestOfALongListIsNotTakenForNothing(t *testing.T) {
	d := newDesk(t)
	d.write("certs/z.key", "")
	fill := func(n int) {
		for i := range n {
			require.NoError(t, os.WriteFile(fmt.Sprintf("%s/certs/a%d", d.project, i), nil, 0o644))
		}
	}
	fill(2500)
	d.expectSummaries(map[string]string{"cat certs/*": "2 show-secret", "cat c*/z*": "2 show-secret", "cat certs/a*": "0"})
	fill(place.MaxEntries + 1)
	require.NoError(t, os.Symlink("certs", d.project+"/again"))
	d.expectSummaries(map[string]string{"cat certs/a*": "2 too-many-files", "cp -r certs/. again": "2 too-many-files"})
}
