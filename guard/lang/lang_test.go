package lang_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// recorder writes each call as name(arguments), with a value's origins in angle brackets.
type recorder struct{ calls []string }

func show(v value.Value) string {
	text := v.String()
	if lang.IsEntry(v) {
		text += "<entry>"
	}
	for _, source := range v.Sources {
		text += "<" + strings.TrimSpace(string(source.Kind)+" "+source.Name) + ">"
	}
	return text
}

func (r *recorder) Getenv(name string) value.Value {
	if name == "HOME" {
		return value.Of("/home/dev")
	}
	return value.From(value.Source{Kind: value.Variable, Name: name})
}

func (r *recorder) Call(call lang.Call) (value.Value, bool) {
	if call.Name == lang.Result {
		return value.Value{}, true
	}
	var args []string
	if strings.HasPrefix(call.Name, "Path.") {
		args = append(args, show(call.Receiver))
	}
	for _, arg := range call.Args {
		if arg.List != nil {
			args = append(args, "["+show(value.Join(arg.List, " "))+"]")
		} else {
			args = append(args, show(arg.Value))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(call.Named)) {
		if text := show(call.Named[name].Value); text != "" {
			args = append(args, name+"="+text)
		} else if name == "where" {
			args = append(args, name)
		}
	}
	r.calls = append(r.calls, strings.TrimSuffix(call.Name+"("+strings.Join(args, ", ")+") @"+call.Dir, " @"))
	if (call.Name == "open" || call.Name == "fs.readFile") && len(call.Args) > 0 {
		return value.From(value.Source{Kind: value.File, Name: call.Args[0].Text}), true
	}
	return value.Value{}, false
}

var cases = map[string][][2]string{
	"python": {
		{"# a\rf(1)", `f(1)`},
		{`from shutil import rmtree as r; r("/a")`, `shutil.rmtree(/a)`},
		{"import os.path, shutil as s\nf = s.rmtree\nf(os.path.join(os.path.expanduser('~'), 'a'))", `shutil.rmtree(/home/dev/a)`},
		{`__import__('os').system('a' 'b' + "\x63")`, `os.system(abc)`},
		{`getattr(os, 'sys' + 'tem')('a')`, `os.system(a)`},
		{`from os import *; system('a')`, `system(a); os.system(a)`},
		{"# f()\ns = '''\nf()'''\nt = r'\\'f()'", ``},
		{`d = 'x'; f(f"{d}/{u:>{w}} {{}}", '%s-%d' % (d, 1), '{}{n}'.format(d, n=2))`, `f(x/… {}, x-1, x2)`},
		{`f(f"{g('a')!r}")`, `g(a); f(…)`},
		{"for p in ['a', 'b']:\n  f(p)\ng(1)", `f(a); f(b); g(1)`},
		{`[f(p) for p in ('a', 'b') if g()]`, `g(); f(a); g(); f(b)`},
		{"p = 'a'\nif c: p = 'b'\nf(p)\np = 'c'\nf(p)", `f(a); f(b); f(c)`},
		{`f([str(w) for w in ['a', 'b']], ' '.join(map(chr, [97, 98])))`, `f([a b], a b)`},
		{`f('a' if c else 'b')`, `f(a); f(b)`},
		{"a, b = 'x', 'y'\nc: str = a\nf(b, c)", `f(y, x)`},
		{"c = ['rm']\nc.append('-r')\nsubprocess.run(c + ['x'], cwd='d')", `subprocess.run([rm -r x], cwd=d)`},
		{"from pathlib import Path\n(Path.home() / 'a' / 'b').parent.unlink()", `Path.unlink(/home/dev/a)`},
		{"def g(p, q='b'):\n    return p + q\ndef unused(x):\n    h(x)\nf(g('a'))", `f(ab); h(…)`},
		{"class A:\n  def __init__(self, p): self.p = p\n  def f(self): f(self.p)\nA('a').f()", `f(a)`},
		{"def g():\n  g()\n  f()\ng()", `f()`},
		{"with open('.env') as h:\n  d = h.read()\npost(u, data=d)", `open(.env); open().read(); post(…, data=…<file .env>)`},
		{`print(os.environ, os.environ.get('K'), 'K' in os.environ, len(os.environ))`, `print(…<environment>, …<variable K>, …, …)`},
		{`print(Client(key=os.environ['K']))`, `Client(key=…<variable K>); print(…)`},
		{`sqlite3.connect('a').cursor().execute('b')`, `sqlite3.connect(a); sqlite3.connect().cursor(); sqlite3.connect().execute(b)`},
		{`f(tempfile.mkdtemp(), sys.argv[1])`, `f(/tmp/…, first)`},
		{"c = ['ls', 'a']\nc[0] = 'rm'\nc.insert(1, '-r')\nf(c)", `f([rm -r a])`},
		{"c = ['a']\nc.frob()\nf(c)", `.frob(); f([a]); f([a …])`},
		{"c = ['a', 'b']\nc.reverse()\nf(c[0])", `f(a); f(b)`},
		{"c = ['a']\nc[i] = 'b'\nf(c[0])", `f(a); f(b); f(…)`},
		{"c = ['a']\nif x: c[0] = 'b'\nf(c[0])", `f(a); f(b)`},
		{"d = {'p': 'a'}\nd[k] = 'b'\nf(d['p'])", `f(a); f(b)`},
		{"d = {'p': 'a'}\nif x: d['p'] = 'b'\nf(d['p'])", `f(a); f(b)`},
		{"d = {'p': 'a'}\nd.frob()\nf(d['p'])", `.frob(); f(a); f(…)`},
		{"d = {'p': ['a']}\nd['p'].append('b')\nfor p in d['p']: f(p)", `f(a); f(b)`},
		{"p = 'a'\ndef g():\n  global q, p\n  p = 'b'\ng()\nf(p)", `f(b)`},
		{"def h():\n  p = 'a'\n  def g():\n    nonlocal p\n    p += 'b'\n  g()\n  f(p)", `f(ab)`},
		{"if x: os.chdir('/a')\nf()\nos.chdir('/b')\ng()", `f(); f() @/a; g() @/b`},
		{"p = 'a'\nraise E(f(1)) from g(p)\nf(p)", `f(1); E(…); g(a); f(a)`},
		{"def g():\n  d = {'p': 'a'}\n  if x: return d\n  d['p'] = 'b'\n  return d\nf(g()['p'])", `f(a); f(b)`},
		{`list(map(os.remove, ['a']))`, `os.remove(a)`},
		{"c = []\nwhile x: c.append('a')\nf(c[1])", `f(a)`},
		{`p = Path('/a/b/c.x'); f(p.parents[1], p.name, p.with_name('d'), p.with_suffix('.y'), p.joinpath('e').resolve().as_posix())`, `f(/a, c.x, /a/b/d, /a/b/c.y, /a/b/c.x/e)`},
		{`f(os.path.dirname('/a/b'), os.path.basename('/a/b'), os.path.dirname(x), ' a '.strip(), 'a/'.rstrip('/'), '{1}{0}'.format('a', 'b'))`, `f(/a, b, …, a, a, ba)`},
		{"for i, (a, b) in enumerate(zip(['a'], {'k': 1})): f(a, b, next(iter(['c'])))", `f(a, k, c)`},
		{"c = shlex.split('a b')\nc.extend(['c'])\nf(c)", `f([a b c])`},
		{"class A:\n  p = 'a'\n  @classmethod\n  def g(c, q: str, /) -> None: f(c.p, q)\n  def __call__(self): self.g('b')\nA()()", `f(a, b)`},
		{"class A:\n  def __enter__(self): return 'a'\n  def __exit__(self, *e): g()\nwith (A() as p): f(p)", `f(a); g()`},
		{"def g(): yield from ['a', 'b']\nfor p in g(): f(p)", `f(a); f(b)`},
		{`Pool().map(os.remove, ['a'])`, `Pool(); os.remove(a)`},
		{"def g():\n  os.chdir('/a')\n  yield\n  os.chdir('/b')\nwith g(): f()", `f() @/a; f() @/b`},
		{"with contextlib.chdir('/a'): f()\ng()", `f() @/a; g() @/a; g()`},
		{"class A:\n  q = 'a'\n  @p.setter\n  def p(self, p): self.q = p\no = A()\no.p = 'b'\nf(o.q)", `f(b)`},
		{"class A:\n  def __init__(self, **k):\n    self.p = 'a'\n    vars(self).update(k)\nf(A(p='b').p)", `f(b)`},
		{"def g(p='a'): f(p)\ng(**k)", `f(a); f(…)`},
		{"class A:\n  def __init__(self, p, *inner): self.p, self.inner = p, inner\n  def g(self):\n    f(self.p)\n    for o in self.inner: o.g()\nA('a', A('b')).g()", `f(a); f(b); .g()`},
		{"for p in os.listdir('d'): f('d/' + p)", `f(d/…<entry>)`},
		{"for p in os.listdir('d'):\n  if not p.startswith('a'): continue\n  f('d/' + p)", `f(d/…)`},
		{"for p in Path('d').iterdir():\n  if p.suffix == '.a': p.unlink()", `Path.unlink(d/*.a)`},
	},
	"javascript": {
		{`class A { q = 'a'; set p(p) { this.q = p } }; o = new A; o.p = 'b'; f(o.q)`, `f(b)`},
		{`class A { p = 'a'; constructor(o) { merge(this, o) } }; f(new A(x).p)`, `merge(…, …); f(a); f(…)`},
		{`const m = new Map([['k', 'a']]); m.set('l', 'b'); for (const [k, p] of m) f(k, p); for (var k in {c: 1}) f(k)`, `f(k, a); f(l, b); f(c)`},
		{`function g(p, q) { f(p, q) }; g.bind(null, 'a')('b'); g.apply(null, ['c', 'd'])`, `f(a, b); f(c, d)`},
		{`const {a, ...rest} = {a: 'a', ['b']: 'b'}; f(rest.b, ['c'].flatMap(p => [p, 'd']))`, `f(b, [c d])`},
		{"#!/bin/node\nimport type {T} from 't'\nimport fs = require('fs-extra')\ndeclare const z: T[]\ntype U<V> = V extends T ? keyof V : never\nclass A implements T { @d() p: T | 'x' = 'a' }\nfs.rm(new A().p)", `d(); fs.rm(a)`},
		{`const A = 'x'; enum E { A = 'a', B }; f(E.A, E.B, A)`, `f(a, …, x)`},
		{`for (const e of fs.readdirSync('d', o)) f('d/' + e.name)`, `f(d/…<entry>)`},
		{`fs.readdirSync('d').map(p => 'd/' + p).filter(p => p.endsWith('.a')).forEach(p => f(p))`, `f(d/*.a)`},
		{`const c = ['a']; c.fill(x); f(c)`, `f([a]); f([a …]); f([…])`},
		{"// a\rf(1); // b\u2028g(2); \u00a0h\ufeff(3); i\v(4)", `f(1); g(2); h(3); i(4)`},
		{`const {rmSync: r} = require('node:fs'); r('/a', {recursive: true})`, `fs.rm(/a, …, recursive=true)`},
		{`require('fs').promises.rm('a'); (await import('fs/promises')).rm('b')`, `fs.rm(a); fs.rm(b)`},
		{"import fs, {rm as r} from 'fs'\nimport * as p from 'path'\nr(p.join(os.homedir(), 'a'))\nfs.rm('b')", `fs.rm(/home/dev/a); fs.rm(b)`},
		{"// f()\n/* f() */ x = /f()'/g; y = 'f()'; z = a / g() / 2", `g()`},
		{"if (a) /'/.exec(b); f()", `.exec(…); f()`},
		{"const d: string = 'x'\nf<T>(`${d}/${g(`${d}`)}` as string)", `g(x); f(x/…)`},
		{`['a', 'b'].forEach(p => f(p)); for (const p of ['c']) { f(p) }`, `f(a); f(b); f(c)`},
		{"main()\nfunction main() { g('a') }\nasync function g(p: string): Promise<void> { f(p) }", `f(a)`},
		{"class A { constructor(p) { this.p = p } f() { f(this.p) } }\nnew A('a').f()", `f(a)`},
		{`fs.readFile('k', (e, d) => f(d))`, `fs.readFile(k); f(…<file k>)`},
		{`f(JSON.stringify({e: process.env}), process.env.K)`, `f(…<environment>, …<variable K>)`},
		{`eval(Buffer.from('eA', 'base64'))`, `atob(eA, base64); eval(…)`},
		{`(async () => { await util.promisify(child_process.exec)('a') })()`, `child_process.exec(a)`},
	},
	"ruby": {
		{"d = 'x'; system \"rm #{d}\"; `a`; %x(b) # f()", `system(rm x); backticks(a); backticks(b)`},
		{"system <<~A\nb\nA\nsystem %Q(c (d))", "system(b\n); system(c (d))"},
		{`FileUtils.rm_rf Dir.home, secure: true`, `FileUtils.rm_rf(/home/dev, secure=true)`},
		{`puts 'system("a")' if x =~ /"/`, `puts(system("a")); x()`},
	},
	"perl": {
		{`my $d = "x"; system("rm $d $ENV{HOME}"); qx{a}`, `system(rm x /home/dev); backticks(a)`},
		{`s/system("a")/'/g; tr{'}{"}; print "b" . 'c' if m#"#`, `print(bc)`},
		{`s/a/system("b")/e`, `system(b)`},
		{`open(my $f, ">", "a"); open(F, "b |")`, `open>(a); open-pipe(b)`},
		{`unlink for @x`, `unlink()`},
	},
	"php": {{`<?php $d = 'x'; shell_exec("rm $d" . 'y'); // f()`, `shell_exec(rm xy)`}},
	"awk": {
		{`BEGIN { d = "x"; system("rm " d) }`, `system(rm x)`},
		{`/system("a")/ { print $1 | "b"; print "c" > "d"; "e" | getline x }`, `print-pipe(b, …); print>(d, c); backticks(e)`},
		{`$1 > 2 { print ($1 > 3) }`, `print(…)`},
	},
	"sql": {
		{"SELECT 'drop table a;' -- ; drop table b\n; DROP TABLE c", `select(, select=drop table a;); drop(table c)`},
		{`delete from a where b; delete from a where 1=1`, `delete(from a where b, where); delete(from a 1 = 1)`},
		{`with d as (delete from a) select 1`, `with(d as); delete(from a); as()()`},
		{`explain delete from a; explain analyze delete from b`, `explain(delete from a); explain(analyze); delete(from b)`},
		{"select 1\nGO\nfrob a\n go 2 \nselect go from b", `select(1); frob(a); select(go from b)`},
		{"select 1 drop table a\ndelete from b\nselect c where d", `select(1); drop(table a); delete(from b); select(c where d, where)`},
		{"/* /* */ ' */ drop table a; --'", `<unrecognized>(); drop(table a)`},
		{"select a$b$; drop table c; select $b$;$b$", `select(a$b$); drop(table c); select(, select=;)`},
		{"-- a\rdrop table b", `drop(table b)`},
		{`'a'; + b; (select 1)`, `<unrecognized>(); <unrecognized>(); b(); select(1)`},
		{`with d as (delete from a) select * from (b where c)`, `with(d as); delete(from a); as()(); from()()`},
		{`do $$ begin execute 'drop table a'; end $$`, `begin(); drop(table a); execute(); end(); do()`},
		{"\\! rm a\n.shell rm b\ncopy a to program 'c'", `\!(rm a); .shell(rm b); copy(a to program, program=c)`},
	},
	"mysql": {
		{`select 'a\'; drop table b'; /*!50000 drop table c */`, `select(, select=a\'; drop table b); drop(table c)`},
		{"DELIMITER $$\nselect a$$ drop table b$$\ndelimiter ;\nselect 1", `select(a); drop(table b); select(1)`},
	},
	"redis": {{"GET flushall\n2 FLUSHALL", `get(flushall); flushall()`}},
	"graphql": {
		{`{ a(b: "mutation") { c } } # mutation`, `query(a)`},
		{`{"query": "mutation M($i: ID) { x: deleteA(i: $i) { b } }"}`, `mutation(deleteA)`},
		{`query Q @d { a } mutation M @d { b @e ... on Mutation { c } }`, `query(a); mutation(b); mutation(c)`},
		{`mutation { ...F } fragment F on Mutation { a }`, `mutation(…)`},
		{"# a\rmutation { b }", `mutation(b)`},
		{`{ a(b: 1 }`, `mutation(…)`},
		{strings.Repeat("{a", 5000), `mutation(…)`},
		{value.Unknown + ` { a }`, `mutation(…)`},
		{`{ a(b: "` + value.Unknown + `") }`, `query(a); unknown()`},
		{`{ a(b: ` + value.Unknown + `) }`, `query(a); unknown()`},
		{`mutation { a(b: "` + value.Unknown + `") }`, `mutation(a); unknown()`},
	},
}

func walk(t testing.TB, language, code string) (string, error) {
	var r recorder
	err := lang.Walk(t.Context(), lang.Program{Language: language, Code: value.Of(code), Args: []value.Value{value.Of("first")}}, &r)
	return strings.Join(r.calls, "; "), err
}

func TestWalk(t *testing.T) {
	for language, rows := range cases {
		for _, row := range rows {
			for _, code := range []string{row[0], "\uFEFF" + strings.ReplaceAll(row[0], "\n", "\r\n")} {
				calls, err := walk(t, language, code)
				require.NoError(t, err, code)
				if !assert.Equal(t, row[1], calls, code) {
					break
				}
			}
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for language, openers := range map[string][]string{
		"python":     {"(", "not ", "a = ", "f'{", "lambda: "},
		"javascript": {"[", "`${", "if (a) ", "a ? b : ", "a => "},
	} {
		for _, opener := range openers {
			_, err := walk(t, language, strings.Repeat(opener, 100_000))
			assert.ErrorIs(t, err, lang.ErrTooComplex, opener)
		}
	}
}

func TestRunawayGrowthIsRefused(t *testing.T) {
	for language, unit := range map[string]string{"awk": "a ", "python": "a+"} {
		_, err := walk(t, language, strings.Repeat(unit, 50_000))
		assert.ErrorIs(t, err, lang.ErrTooComplex, language)
	}
}

func TestWorkThatWouldGrowWithItsSquareIsRefused(t *testing.T) {
	for _, row := range [][3]string{
		{"javascript", "d = {}", "d.a# = 1; f(d)"},
		{"python", "def f(): pass", "f = functools.partial(f, #); f()"},
		{"python", "class A: pass", "class A(A, A): pass\nA().b"},
	} {
		code := []string{row[1]}
		for i := range 5000 {
			code = append(code, strings.ReplaceAll(row[2], "#", strconv.Itoa(i)))
		}
		program := lang.Program{Language: row[0], Code: value.Of(strings.Join(code, "\n"))}
		assert.ErrorIs(t, lang.Walk(t.Context(), program, silent{}), lang.ErrTooComplex, row[2])
	}
}

func TestOneListMayBeInManyOthers(t *testing.T) {
	calls, err := walk(t, "python", "a = ['a']\n"+strings.Repeat("b = [a]\n", 20_000)+"f(b[0][0])")
	require.NoError(t, err)
	assert.Equal(t, "f(a)", calls)
}

func TestUnknownLanguage(t *testing.T) {
	_, err := walk(t, "cobol", "")
	assert.ErrorContains(t, err, "cobol")
}

func FuzzWalk(f *testing.F) {
	for _, rows := range cases {
		for _, row := range rows {
			f.Add(row[0])
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		for language := range cases {
			if _, err := walk(t, language, code); err != nil {
				require.ErrorIs(t, err, lang.ErrTooComplex)
			}
		}
	})
}

type silent struct{}

func (silent) Call(lang.Call) (value.Value, bool) { return value.Value{}, false }
func (silent) Getenv(string) value.Value          { return value.From() }

func BenchmarkWalk(b *testing.B) {
	const script = "import json, sys\nfor line in sys.stdin:\n    ev = json.loads(line)\n    if ev.get('Action') == 'fail':\n        print(f\"{ev['Test']:20} failed\")\n"
	for name, code := range map[string]string{"small": script, "1MB": strings.Repeat(script, 1<<20/len(script))} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(code)))
			for b.Loop() {
				require.NoError(b, lang.Walk(b.Context(), lang.Program{Language: "python", Code: value.Of(code)}, silent{}))
			}
		})
	}
}
