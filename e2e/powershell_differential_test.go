//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
)

var (
	programCount = flag.Uint64("programs", 300, "how many programs to compare with PowerShell")
	firstSeed    = flag.Uint64("seed", 0, "the seed of the first of them")
)

// record is something that a program would have done.
type record struct {
	Kind, Path string
	Recursive  bool
}

// Every path that the real PowerShell would delete, move or write is one that we name, or call unknown.
func TestPowerShellAgrees(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	pwsh := w.addPowerShell()
	for _, file := range []string{"a.txt", "b.log", "src/c.txt", "src/deep/c.txt", "src/deep/d.log", "dist/e.txt", "~/x"} {
		w.write(file, "")
	}
	var programs []string
	for seed := range *programCount {
		programs = append(programs, powerShellPrelude+powerShellProgram(*firstSeed+seed))
	}
	list, err := json.Marshal(programs)
	require.NoError(t, err)
	w.write("../../programs.json", string(list))
	script, err := filepath.Abs("testdata/record.ps1")
	require.NoError(t, err)
	output := json.NewDecoder(strings.NewReader(w.run(pwsh, "-NoProfile", "-NonInteractive", "-File", script, w.path("../../programs.json"), w.project)))

	inspector, err := guard.NewInspector(guard.Policy{})
	require.NoError(t, err)
	records, named, unread := 0, 0, 0
	for _, program := range programs {
		var observed struct {
			Records []record
			Errors  string
		}
		require.NoError(t, output.Decode(&observed))
		shown := strings.TrimPrefix(program, powerShellPrelude)
		require.Empty(t, observed.Errors, shown)
		found, err := inspector.Inspect(t.Context(), call.Call{
			Actions: []call.Action{call.Code{Language: "powershell", Source: program}}, Dir: w.project, Project: w.project, Home: w.home,
		}, nil)
		require.NoError(t, err)
		if slices.ContainsFunc(found.Effects, func(e effect.Effect) bool { return e.Has("unreadable") }) {
			unread++
			continue
		}
		for _, r := range observed.Records {
			covering := slices.DeleteFunc(slices.Clone(found.Effects), func(e effect.Effect) bool { return !covers(e, r) })
			if !assert.NotEmpty(t, covering, "%+v in:\n%s", r, shown) {
				break
			}
			if records++; slices.ContainsFunc(covering, func(e effect.Effect) bool { return !e.Path.Partial }) {
				named++
			}
		}
	}
	t.Logf("%d programs, of which %d were too complex; %d paths, of which %d were named", len(programs), unread, records, named)
	assert.Less(t, unread, len(programs)/20)
	assert.Greater(t, records, len(programs))
	assert.Greater(t, named, records*3/4, "calling everything unknown would be safe, and useless")
}

// covers reports whether an effect's path, with its wildcards and holes, takes in what was recorded.
func covers(e effect.Effect, r record) bool {
	if e.Kind != r.Kind || e.Path == nil || r.Recursive && !e.Has("recursive") {
		return false
	}
	pattern := strings.NewReplacer(`/\*\*`, "(/.*)?", `\*`, "[^/]*", value.Name, "[^/]+", value.Unknown+"/", "(.*/)?", value.Unknown, ".*").Replace(regexp.QuoteMeta(e.Path.Written))
	if e.Path.Partial && e.Kind == "write" { // what is not known may be a folder
		pattern += "(/[^/]*)?"
	}
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(filepath.Clean(r.Path))
}
