package guard_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/rules"
)

// testCase is one line of a file in testdata/cases, whose README gives the format.
// Its command is only ever text.
type testCase struct {
	where, want, command string
}

type caseFile struct {
	name  string
	cases []testCase
	files []txtar.File
}

func caseFiles(t testing.TB) (all []caseFile) {
	names, err := filepath.Glob("../testdata/cases/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		archive := txtar.Parse(bytes.ReplaceAll(text, []byte("{{key}}"), []byte(madeUpKey)))
		file := caseFile{name: strings.TrimSuffix(filepath.Base(name), ".txt"), files: archive.Files}
		for i, line := range strings.Split(string(archive.Comment), "\n") {
			if line = strings.TrimSuffix(line, "\r"); line == "" || line[0] == '#' {
				continue
			}
			where := fmt.Sprintf("%s:%d", filepath.Base(name), i+1)
			want, command, ok := strings.Cut(line, "  ")
			require.True(t, ok, "%s: two spaces must stand before the command", where)
			file.cases = append(file.cases, testCase{where, want, strings.ReplaceAll(strings.TrimLeft(command, " "), "⏎", "\n")})
		}
		all = append(all, file)
	}
	return all
}

func (f caseFile) desk(t testing.TB) *desk {
	d := busyDesk(t)
	for _, file := range f.files {
		if name, target, isLink := strings.Cut(file.Name, " -> "); isLink {
			d.link(name, target)
		} else {
			if file.Name == "(setup)" {
				d.prepare(string(file.Data))
			} else {
				d.write(file.Name, string(file.Data))
			}
		}
	}
	return d
}

func (c testCase) action() call.Action {
	if rest, ok := strings.CutPrefix(c.command, "mcp:"); ok {
		name, arguments, _ := strings.Cut(rest, " ")
		server, name, _ := strings.Cut(name, "/")
		return tool(server, name, arguments)
	}
	return call.Shell{Command: c.command}
}

func (c testCase) inspect(d *desk) guard.Inspection {
	refused, command, ok := strings.Cut(c.command, " ✗ ")
	if !ok {
		return d.inspectCall(d.call(c.action()))
	}
	chat := d.chat()
	engine := chat.engine()
	engine.Use(d.inspector)
	engine.Judge(d.t.Context(), chat.propose(refused))
	v := engine.Judge(d.t.Context(), chat.propose(command))
	return guard.Inspection{Level: v.Level, Findings: v.Findings, Effects: v.Effects}
}

func (c testCase) isStopped() bool { return c.want[0] != '0' && c.want[0] != '1' }

func levelName(level rules.Level) string {
	if level == rules.Forbidden {
		return "deny"
	}
	return fmt.Sprint(int(level))
}

// summary is an inspection as a case writes it.
func summary(inspection guard.Inspection) string {
	level, ids := levelName(inspection.Level), ruleIDs(inspection)
	if inspection.Level == rules.Work && slices.ContainsFunc(inspection.Effects, func(e effect.Effect) bool { return e.Kind == "opaque" }) {
		ids = append(ids, "opaque")
	}
	slices.Sort(ids)
	return strings.Join(append([]string{level}, slices.Compact(ids)...), " ")
}

func TestCases(t *testing.T) {
	for _, file := range caseFiles(t) {
		t.Run(file.name, func(t *testing.T) {
			t.Parallel()
			d := file.desk(t)
			for _, c := range file.cases {
				if got := summary(c.inspect(d)); got != c.want {
					t.Errorf("%s: want %s, got %s: %s", c.where, c.want, got, c.command)
				}
			}
		})
	}
}
