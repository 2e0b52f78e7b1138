package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// modules is a project's code by path.
type modules map[string]string

func (m modules) Module(_, path string) (string, bool) {
	code, found := m[path]
	return code, found
}

func walkProject(t *testing.T, language, code string, files modules) string {
	t.Helper()
	var r recorder
	machine := struct {
		*recorder
		modules
	}{&r, files}
	require.NoError(t, lang.Walk(t.Context(), lang.Program{Language: language, Code: value.Of(code), Dir: "/p", Args: []value.Value{value.Of("show")}}, machine))
	return strings.Join(r.calls, "; ")
}

func TestModulesAreFollowedIntoWhatIsCalled(t *testing.T) {
	files := modules{
		"/p/a.py":              "D = 'd'\ndef g(p, hard=False):\n  f(p)\n  if hard: h()\ndef unused(): h()\nif __name__ == '__main__': g('main')",
		"/p/loop.py":           "import loop2\nf(1)",
		"/p/loop2.py":          "import loop\nf(2)",
		"/p/lib/b.py":          "f('b')",
		"/p/src/k/__init__.py": "from .m import *",
		"/p/src/k/m.py":        "from . import n\ndef g(): f(n.D)",
		"/p/src/k/n.py":        "D = 'n'",
		"/p/src/k/__main__.py": "from k import g\np = P()\np.add_argument('--force')\nargs = p.parse_args()\nif args.command == 'wipe' or args.force: h()\nelif args.command == 'show': g()",
		"/p/wrapped.py":        "def timed(g): return lambda: g()\n@timed\ndef inner(): f()\n@timed\ndef outer(): inner()",
		"/p/clicks.py":         "@cli.command()\ndef show(): f()\n@cli.command('wipe')\ndef show(): h()",
		"/p/cli.js":            "p.command('show').action(() => f()); p.command('wipe <d>').action(() => h())",
		"/p/src/s.ts":          "f()",
		"/p/deep.py":           strings.Repeat("(", 1000),
		"/p/a.js":              "exports.g = p => f(p); exports.unused = () => h(); if (require.main === module) h(); app.post('/', () => h())",
		"/p/c/index.js":        "module.exports = class { constructor(p) { this.p = p } g() { f(this.p, __dirname) } }",
		"/p/o.mjs":             "export default { d: 'o', g() { f(this.d) } }",
		"/p/t.ts":              "export const D: string = 'd'; export default function g(p: string): void { f(p) }; export * from './a'; export {D as E}",
	}
	for _, row := range [][3]string{
		{"python", "import a; a.g(a.D)", "f(d)"},
		{"python", "from a import g as k; k('x', hard=True)", "f(x); h()"},
		{"python", "import a\ndef unused(): a.g('x')", ".g(x)"},
		{"python", "import loop, loop", "f(2); f(1)"},
		{"python", "import sys; sys.path.insert(0, 'lib'); import b", "f(b)"},
		{"python", "import k.m; k.g()", "f(n)"},
		{"python", "import deep, missing; deep.g(); missing.g()", "deep.g(); missing.g()"},
		{"python", "import wrapped; wrapped.outer()", "f()"},
		{lang.PythonModule, "clicks", "cli.command(); cli.command(wipe); f()"},
		{"javascript", "require('./cli')", "p.command(show); p.command().action(); f(); p.command(wipe <d>); p.command().action()"},
		{"javascript", "import '@/s'", "f()"},
		{lang.PythonModule, "a", "f(main)"},
		{lang.PythonModule, "k", "P(); P().add_argument(--force); f(n)"},
		{lang.PythonModule, "missing.a", ""},
		{"javascript", "require('./a').g('x')", "app.post(/); f(x)"},
		{"javascript", "import C from './c'; new C('x').g()", "f(x, /p/c)"},
		{"javascript", "import k, {E, g} from './t.js'; k(E); g('x')", "app.post(/); f(d); f(x)"},
		{"javascript", "import o from './o.mjs'; o.g()", "f(o)"},
		{"javascript", "require('a').g('x')", "a.g(x)"},
	} {
		assert.Equal(t, row[2], walkProject(t, row[0], row[1], files), row[1])
	}
}

func TestAChangedModuleIsReadAnew(t *testing.T) {
	for _, code := range []string{"f(1)", "f(2)", "f(1)"} {
		assert.Equal(t, code, walkProject(t, "python", "import a", modules{"/p/a.py": code}))
	}
}

func TestPastTheLimitAModuleIsALibrary(t *testing.T) {
	files := modules{}
	for i := range 1000 {
		files[fmt.Sprintf("/p/m%d.py", i)] = fmt.Sprintf("import m%[1]d\ndef g(): m%[1]d.g()", i+1)
	}
	assert.Equal(t, "m100.g(); f()", walkProject(t, "python", "import m0; m0.g(); f()", files))
}
