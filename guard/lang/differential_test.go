package lang_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

var programs = flag.Int("programs", 300, "how many programs to compare with each real interpreter")

// A grammar makes programs. In its forms, <v> is a variable that holds a path, <l> a list, <d> a dict, <o> an
// instance, <e> an expression, <c> a condition, <w> a new word, <n> a new name, <N> the same name again, and <b> a block.
type grammar struct {
	interpreter, recorder, module, importer string
	probe                                   []string // arguments that only a recent enough interpreter accepts
	prelude, ending                         string
	expressions, conditions                 []string
	simple, compound                        []string
}

var grammars = map[string]grammar{
	"python": {
		interpreter: "python3", recorder: "record.py", module: "/work/program.py", importer: "import program",
		probe: []string{"-c", "match 0:\n case _: pass"},
		prelude: `import os, shutil
from outside import coin, scramble, call, several
class A:
    kind = 'kind'
    def __init__(self, p='default'): self.p = p
    def put(self, p): self.p = p
    def clean(self): shutil.rmtree(self.p)
    @property
    def inner(self): return self.p + '/inner'
    @inner.setter
    def inner(self, p): self.p = p + 's'
class B(A):
    def __init__(self, p): super().__init__(p + 'b')
def pick(p, q='q', *more, last='last'):
    if coin(): return p
    for m in more:
        if coin(): return m
    return q if coin() else last
def both(p):
    yield p
    if coin(): yield p + '2'
def grow(items, p): items.append(p)
v0, v1, v2 = 'a', 'b', 'c'
l0, l1 = ['d', 'e'], ['f']
d0, d1 = {'p': 'g', 'q': 'h'}, dict(p='i')
o0, o1 = A('j'), B('k')
os.environ['P'] = 'm'
`,
		ending: "os.remove(<v>)\nos.remove(<l>[0])\nos.remove(<d>['p'])\n<o>.clean()",
		expressions: []string{
			"<w>", "<w>", "<w>", "<v>", "<v>", "<l>[0]", "<l>[-1]", "<d>['p']", "<d>.get('q', <w>)", "<o>.p", "<o>.inner", "<o>.kind", "os.environ['P']",
			"(<e> + <w>)", "f'{<v>}/x'", "f'{<v>:_>4}'", "('%s-y' % <e>)", "'{}.{z}'.format(<e>, z=<w>)", "os.path.join(<e>, <w>)", "os.path.abspath(<e>)",
			"(<e> if <c> else <e>)", "(<e> or <w>)", "pick(<e>)", "pick(<e>, last=<w>)", "pick(<w>, *<l>)", "'/'.join(<l>)", "<v>.replace('w', 'ww')", "<v>.upper()",
			"<v>[1:]", "<v>.strip('w')", "(lambda p=<w>: p)()", "sorted(<l>)[0]", "[p + 'z' for p in <l>][0]", "list(<d>.values())[-1]", "<l>.pop()",
		},
		conditions: []string{"coin()", "coin()", "not coin()", "<v> == 'a'", "<v> != <v>", "<l>", "<d>.get('q')", "<d>.get('q') is None", "coin() and <v>", "False"},
		simple: []string{
			"<v> = <e>", "<v> = <e>", "<v> += <w>", "<v>, <v> = <e>, <e>", "<v> = <v> = <e>", "<v>, *<l> = <l> + [<e>]", "*_, <v> = <l>", "(<v> := <e>)",
			"<l> = <l>", "<l> = [<e>, <e>]", "<l> = <l>[1:] + [<e>]", "<l>.append(<e>)", "<l>.insert(0, <e>)", "<l> += [<e>]", "<l>[0] = <e>", "<l>[:1] = [<e>]", "<l>.reverse()",
			"del <l>[0]", "scramble(<l>)", "grow(<l>, <e>)", "<l> = list(both(<e>))", "<l> = [p for p in <l> if <c>]", "<l>[len(<l>) - 1] = <e>",
			"<d> = <d>", "<d>['p'] = <e>", "<d>['q'] = <e>", "<d>['P'.lower()] = <e>", "<d>.update(p=<e>)", "<d>.update(<d>)", "<d> = {**<d>, 'q': <e>}", "<d>.pop('q', None)",
			"<d>.setdefault('q', <e>)", "<d> |= {'p': <e>}", "<d> = {k: p + 'x' for k, p in <d>.items()}",
			"<o>.inner = <e>", "<o> = <o>", "<o> = A(<e>)", "<o> = B(p=<e>)", "<o> = A()", "<o>.p = <e>", "<o>.put(<e>)", "setattr(<o>, 'p', <e>)", "A.kind = <e>", "<o>.kind = <e>", "<o>.clean()",
			"os.environ['P'] = <e>", "os.chdir(<w>)", "os.remove(<e>)", "shutil.rmtree(<e>)", "open(<e>, 'w')", "[os.remove(p) for p in <l>]",
		},
		compound: []string{
			"if <c>:<b>", "while coin():\n  if <c>: v0 = <e>\n  os.remove(v0)\n  v0 = <e>", "if <c>:<b>\nelse:<b>", "if <c>:<b>\nelif <c>:<b>\nelse:<b>", "for _ in several():<b>", "while coin():<b>", "for <v> in list(<l>):<b>",
			"for <v> in [<e>, <e>]:<b>\n  if <c>: break<b>\nelse:<b>", "for _ in several():<b>\n  if <c>: continue<b>", "for _, <v> in list(<d>.items()):<b>",
			"try:<b>\n  if coin(): raise ValueError<b>\nexcept Exception:<b>\nfinally:<b>", "match <v>:\n case 'a':<b>\n case <v>:<b>",
			"def <n>():\n  global v0, v1, v2, l0, l1, d0, d1, o0, o1<b>\n  if <c>: return<b>\n<N>()",
			"def <n>():\n  global v0, v1, v2, l0, l1, d0, d1, o0, o1<b>\ncall(<N>)",
			"def <n>(v0=<e>, v1=<e>, v2=<e>, l0=l0, l1=l1, d0=d0, d1=d1, o0=o0, o1=o1):<b>\n<N>(<e>)\n<N>()",
		},
	},
	"javascript": {
		interpreter: "node", recorder: "record.cjs", module: "/work/program.js", importer: "require('./program')",
		probe: []string{"-e", "[].at(0)"},
		prelude: `const fs = require('fs'), path = require('path')
const {coin, scramble, call, several} = require('outside')
class A {
  extra = ['extra']
  static kind = 'kind'
  constructor(p = 'default') { this.p = p }
  put(p) { this.p = p; return this }
  clean() { fs.rmSync(this.p) }
  get inner() { return this.p + '/inner' }
  set inner(p) { this.p = p + 's' }
}
class B extends A { constructor(p) { super(p + 'b') } }
function pick(p, {last = 'last'} = {}, ...more) {
  if (coin()) return p
  for (const m of more) if (coin()) return m
  return last
}
function* both(p) { yield p; if (coin()) yield p + '2' }
const grow = (items, p) => items.push(p)
let v0 = 'a', v1 = 'b', v2 = 'c', l0 = ['d', 'e'], l1 = ['f'], d0 = {p: 'g', q: 'h'}, d1 = {p: 'i'}, o0 = new A('j'), o1 = new B('k')
process.env.P = 'm';
`,
		ending: "fs.rmSync(<v>); fs.rmSync(<l>[0]); fs.rmSync(<d>.p); <o>.clean()",
		expressions: []string{
			"<w>", "<w>", "<w>", "<v>", "<v>", "<l>[0]", "<l>.at(-1)", "<d>.p", "(<d>?.q ?? <w>)", "<o>.p", "<o>.inner", "<o>.extra[0]", "A.kind", "process.env.P",
			"(<e> + <w>)", "`${<v>}/x`", "path.join(<e>, <w>)", "path.resolve(<e>)", "(<c> ? <e> : <e>)", "(<e> || <w>)", "pick(<e>)", "pick(<e>, {last: <w>})",
			"pick(<w>, {}, ...<l>)", "pick.call(null, <e>)", "<l>.join('/')", "<v>.replace('w', 'ww')", "<v>.toUpperCase()", "<v>.slice(1)", "((p = <w>) => p)()",
			"<l>.map(p => p + 'z')[0]", "Object.values(<d>)[0]", "<l>.pop()", "<l>.shift()", "<l>.find(() => coin())",
		},
		conditions: []string{"coin()", "coin()", "!coin()", "<v> === 'a'", "<v> !== <v>", "<l>.length", "<d>.q", "<d>.q === undefined", "coin() && <v>", "false"},
		simple: []string{
			"<v> = <e>;", "<v> = <e>;", "<v> += <w>;", "[<v>, <v>] = [<e>, <e>];", "<v> = <v> = <e>;", "[, <v> = <w>, ...<l>] = <l>;", "({p: <v>, q: <v> = <w>} = <d>);", "<c> && (<v> = <e>);",
			"<l> = <l>;", "<l> = [<e>, ...<l>];", "<l> = <l>.slice(1).concat(<e>);", "<l>.push(<e>);", "<l>.unshift(<e>);", "<l>[0] = <e>;", "<l>.splice(0, 1, <e>);", "<l>.reverse();",
			"<l>.fill(<e>);", "scramble(<l>);", "grow(<l>, <e>);", "<l> = [...both(<e>)];", "<l> = <l>.filter(() => <c>);", "<l>[<l>.length] = <e>;", "<o>.extra.unshift(<e>);",
			"<d> = <d>;", "<d>.p = <e>;", "<d>['q'] = <e>;", "<d>['P'.toLowerCase()] = <e>;", "Object.assign(<d>, {p: <e>});", "<d> = {...<d>, q: <e>};", "delete <d>.q;", "<d>.q ??= <e>;",
			"<o>.inner = <e>;", "<o> = <o>;", "<o> = new A(<e>);", "<o> = new B(<e>);", "<o> = new A;", "<o>.p = <e>;", "<o>.put(<e>).clean();", "A.kind = <e>;", "<o>.put.call(<o>, <e>);",
			"process.env.P = <w>;", "process.chdir(<w>);", "fs.rmSync(<e>);", "fs.writeFileSync(<e>, '');", "<l>.forEach(p => fs.rmSync(p));",
		},
		compound: []string{
			"if (<c>) {<b>}", "if (<c>) {<b>} else {<b>}", "if (<c>) {<b>}\nelse if (<c>) {<b>}\nelse {<b>}", "for (const _ of several()) {<b>}", "while (coin()) {<b>}", "do {<b>} while (coin());",
			"for (let <v> of [<w>, <w>]) {<b> if (<c>) break;<b>}", "for (<v> of [...<l>]) {<b>}", "for (let i = 0; i < 2; i++) {<b> if (<c>) continue;<b>}", "{ let <v> = <w>;<b>}",
			"<n>: for (const _ of several()) { while (coin()) {<b> if (coin()) continue <N>;<b>}<b>}", "try {<b> if (coin()) throw 1;<b>} catch {<b>} finally {<b>}",
			"switch (<v>) { case 'a':<b> case 'b':<b> break; default:<b>}", "<n>(); function <N>() {<b> if (<c>) return;<b>}", "call(() => {<b>});",
			"(function (<v>) {<b>})(<e>);", "[<e>, <e>].forEach(<v> => {<b>});",
		},
	},
}

var place = regexp.MustCompile(`<[vldoecwnNb]>`)

type generator struct {
	grammar
	*rand.Rand
	count int
}

func (g *generator) any(forms []string, depth int) string {
	return g.fill(forms[g.IntN(len(forms))], depth)
}

func (g *generator) fill(form string, depth int) string {
	name := ""
	return place.ReplaceAllStringFunc(form, func(what string) string {
		switch g.count++; what[1] {
		case 'v':
			return fmt.Sprint("v", g.IntN(3))
		case 'e':
			return g.any(g.expressions, depth)
		case 'c':
			return g.any(g.conditions, depth)
		case 'w':
			return fmt.Sprintf("'w%d'", g.count)
		case 'n':
			name = fmt.Sprint("n", g.count)
			return name
		case 'N':
			return name
		case 'b':
			return strings.ReplaceAll("\n"+g.statements(1+g.IntN(2), depth+1), "\n", "\n  ")
		}
		return fmt.Sprint(what[1:2], g.IntN(2))
	})
}

func (g *generator) statements(n, depth int) string {
	lines := make([]string, n)
	for i := range lines {
		if lines[i] = g.any(g.simple, depth); depth < 2 && g.IntN(4) == 0 {
			lines[i] = g.any(g.compound, depth)
		}
	}
	return strings.Join(lines, "\n")
}

// targets is a machine that notes the paths which the stand-ins would record.
type targets struct {
	modules
	paths []string
}

func (*targets) Getenv(string) value.Value { return value.From() }

func (m *targets) Call(call lang.Call) (value.Value, bool) {
	if !slices.Contains([]string{"os.remove", "shutil.rmtree", "open", "fs.rm", "fs.writeFile"}, call.Name) {
		return value.Value{}, false
	}
	target := value.Unknown
	if len(call.Args) > 0 {
		target = call.Args[0].Text
	}
	for _, dir := range []string{call.Dir, "/work"} {
		if !path.IsAbs(target) && !strings.HasPrefix(target, value.Unknown) {
			target = path.Join(dir, target)
		}
	}
	m.paths = append(m.paths, path.Clean(target))
	return value.From(), true
}

// covers reports whether a path is one that was named, or fits what comes before a hole.
func (m *targets) covers(actual string) bool {
	return slices.ContainsFunc(m.paths, func(named string) bool {
		start, _, _ := strings.Cut(strings.ReplaceAll(named, value.Name, value.Unknown), value.Unknown)
		return named == actual || start != named && (strings.HasPrefix(actual+"/", start) || strings.Contains(named, "/"+value.Unknown))
	})
}

func TestEveryPathThatARealInterpreterTouchesIsNamedOrUnknown(t *testing.T) {
	for language, grammar := range grammars {
		t.Run(language, func(t *testing.T) {
			if err := grammar.command(t, grammar.probe...).Run(); err != nil {
				require.Empty(t, os.Getenv("SAYSO_NO_SKIP"), "%s is missing or too old: %v", grammar.interpreter, err)
				t.Skip("needs Python 3.10 and Node 16.6, or later")
			}
			codes := make([]string, *programs)
			for seed := range codes {
				g := generator{grammar: grammar, Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
				codes[seed] = g.prelude + g.statements(2+g.IntN(6), 0) + "\n" + g.fill(g.ending, 0)
			}
			all, exact := 0, 0
			for seed, touched := range record(t, grammar, codes) {
				for _, code := range []string{codes[seed], grammar.importer} {
					// Of a module, only what can be seen to run is read, and that leaves out callbacks.
					if code == grammar.importer && strings.Contains(codes[seed], "call(") {
						continue
					}
					m := targets{modules: modules{grammar.module: codes[seed]}}
					require.NoError(t, lang.Walk(t.Context(), lang.Program{Language: language, Code: value.Of(code), Dir: "/work"}, &m), codes[seed])
					for _, actual := range touched {
						if strings.Contains(actual, "undefined") || strings.Contains(actual, "None") { // the reader takes a missing value to fail
							continue
						}
						require.True(t, m.covers(actual), "seed %d, imported %t: %s is not among %q\n%s",
							seed, code == grammar.importer, actual, slices.Compact(m.paths), strings.TrimPrefix(codes[seed], grammar.prelude))
						if all++; slices.Contains(m.paths, actual) {
							exact++
						}
					}
				}
			}
			t.Logf("%d of %d paths were named exactly", exact, all)
			assert.Greater(t, exact, all/2, "calling everything unknown would pass too")
		})
	}
}

func (g grammar) command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), g.interpreter, args...)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH")}
	return cmd
}

// record runs the programs with stand-ins for every call that acts, in an empty folder.
func record(t *testing.T, g grammar, codes []string) (touched [][]string) {
	t.Helper()
	recorder, err := filepath.Abs(filepath.Join("testdata", g.recorder))
	require.NoError(t, err)
	input, err := json.Marshal(codes)
	require.NoError(t, err)
	var stderr bytes.Buffer
	cmd := g.command(t, recorder)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	require.NoError(t, json.Unmarshal(output, &touched))
	require.Len(t, touched, len(codes))
	return touched
}
