package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

func TestArgparseGivesWhatTheCommandLineSays(t *testing.T) {
	const (
		out      = "p.add_argument('-o', '--out-dir', default='d'); a = p.parse_args(); "
		operands = "p.add_argument('a'); p.add_argument('b'); f(p.parse_args().b)"
		commands = "s = p.add_subparsers()\nfor n in 'x', 'y': s.add_parser(n).set_defaults(g=functools.partial(f, n))\np.parse_args().g()"
	)
	for _, row := range [][3]string{
		{out + "f(a.out_dir)", "", "f(d)"},
		{out + "f(a.out_dir)", "-v --other x", "f(d)"},
		{out + "f(a.out_dir)", "-o x --out-dir=y", "f(y)"},
		{out + "f(a.out_dir)", "-o x", "f(x)"},
		{out + "f(a.out_dir)", "--out x", "f(…)"},
		{out + "f(a.out_dir)", "-vox", "f(…)"},
		{out + "f(a.out_dir)", value.Unknown, "f(…)"},
		{out + "a.out_dir = 'x'; f(a.out_dir)", "", "f(d); f(x)"},
		{out + "f(p.parse_args(['-o', 'x']).out_dir)", "", "f(…)"},
		{"p.add_argument('-o', dest='d', type=Path); f(p.parse_args().d.parent)", "-o x/y", "f(x)"},
		{"p.add_argument('-o', nargs='+'); f(p.parse_args().o)", "-o x y", "f(…)"},
		{operands, "x y", "f(y)"},
		{operands, "-n 1 x y", "f(…)"},
		{"p.add_argument('c', nargs='*'); " + operands, "w x y z", "f(…)"},
		{commands, "y", "f(y)"},
	} {
		var r recorder
		program := lang.Program{Language: "python", Code: value.Of("p = argparse.ArgumentParser()\n" + row[0])}
		for word := range strings.FieldsSeq(row[1]) {
			program.Args = append(program.Args, value.Of(word))
		}
		require.NoError(t, lang.Walk(t.Context(), program, &r))
		calls := slices.DeleteFunc(r.calls, func(call string) bool { return !strings.HasPrefix(call, "f(") })
		assert.Equal(t, row[2], strings.Join(calls, "; "), "%s with %q", row[0], row[1])
	}
}
