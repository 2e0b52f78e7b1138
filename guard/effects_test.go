package guard_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
)

var update = flag.Bool("update", false, "rewrite the record of each case's effects")

func (c testCase) effects(d *desk) []effect.Effect {
	if _, command, ok := strings.Cut(c.command, " ✗ "); ok {
		c.command = command
	}
	effects, err := d.inspector.Analyze(d.t.Context(), d.call(c.action()))
	require.NoError(d.t, err, c.command)
	return effects
}

// describe writes effects as the record has them.
func (d *desk) describe(effects []effect.Effect) string {
	var all []string
	for _, e := range effects {
		words := []string{e.Kind, e.System}
		for _, trait := range slices.Compact(slices.Sorted(slices.Values(e.Traits))) {
			words = append(words, "+"+trait)
		}
		if e.Path != nil {
			words = append(words, d.portable(e.Path.Written))
		}
		words = append(words, d.portable(e.Name))
		parts := map[string]string{"on": e.Host, "in": e.Where}
		maps.Copy(parts, e.Identity)
		for _, part := range slices.Sorted(maps.Keys(parts)) {
			if parts[part] != "" {
				words = append(words, part+"="+parts[part])
			}
		}
		var origins []string
		for _, origin := range e.Carries {
			origins = append(origins, "<"+string(origin.Kind))
		}
		slices.Sort(origins)
		all = append(all, strings.Join(strings.Fields(strings.Join(append(words, slices.Compact(origins)...), " ")), " "))
	}
	slices.Sort(all)
	short := strings.NewReplacer(d.project+"/", "", d.project, ".", d.home, "~", filepath.Dir(d.home), "~/..")
	return asWritten(value.Show(short.Replace(strings.Join(slices.Compact(all), "; "))))
}

// portable cuts a path outside the desk short, since what lies there differs between machines.
func (d *desk) portable(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, filepath.Dir(d.home)) {
		return path
	}
	top, _, _ := strings.Cut(path[1:], "/")
	return "/" + top
}

func (f caseFile) recordPath() string { return "../testdata/effects/" + f.name + ".txt" }

// asWritten undoes what reading a case's line did.
var asWritten = strings.NewReplacer("\n", "⏎", madeUpKey, "{{key}}").Replace

func (c testCase) line() string { return asWritten(c.command) }

const recordArrow = "  ⇒ "

// record returns the effects that were reviewed, by the case's line.
func (f caseFile) record(t testing.TB) map[string]string {
	data, err := os.ReadFile(f.recordPath())
	if !os.IsNotExist(err) {
		require.NoError(t, err)
	}
	record := map[string]string{}
	for line := range strings.Lines(string(data)) {
		command, effects, _ := strings.Cut(strings.TrimRight(line, "\r\n"), recordArrow)
		record[command] = effects
	}
	return record
}

// TestCasesKeepTheirEffects guards what no level shows, and undo, approval and users' rules read.
func TestCasesKeepTheirEffects(t *testing.T) {
	for _, file := range caseFiles(t) {
		t.Run(file.name, func(t *testing.T) {
			t.Parallel()
			d, record := file.desk(t), file.record(t)
			var lines strings.Builder
			for _, c := range file.cases {
				got := d.describe(c.effects(d))
				if got == "" {
					got = "nothing"
				}
				lines.WriteString(c.line() + recordArrow + got + "\n")
				if want, ok := record[c.line()]; ok && got != want && !*update {
					t.Errorf("%s: %s\nwant %s\n got %s\nIf that is right, run: go test ./guard -run TheirEffects -update", c.where, c.line(), want, got)
				}
			}
			if *update {
				require.NoError(t, os.WriteFile(file.recordPath(), []byte(lines.String()), 0o644))
			}
		})
	}
}
