package tree_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang/tree"
)

// fuzz checks that any text parses, into nodes that have the kids which their kind promises.
func fuzz(f *testing.F, languages []string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	kids := map[tree.Kind]int{tree.Pair: 2, tree.Spread: 1, tree.Member: 2, tree.Assign: 2, tree.Function: 2, tree.Class: 2, tree.Loop: 3, tree.Try: 1, tree.Jump: 1}
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range languages {
			root, err := tree.Parse(language, source)
			if err != nil {
				require.ErrorIs(t, err, tree.ErrTooComplex)
				continue
			}
			seen := map[*tree.Node]bool{nil: true}
			for queue := []*tree.Node{root}; len(queue) > 0; queue = queue[1:] {
				if n := queue[0]; !seen[n] {
					if count, fixed := kids[n.Kind]; fixed {
						require.Len(t, n.Kids, count, "kind %d", n.Kind)
					}
					seen[n], queue = true, append(queue, n.Kids...)
				}
			}
		}
	})
}

func FuzzPython(f *testing.F) {
	fuzz(f, []string{"python"},
		"from . import a as b, c\n@d\nclass A(B):\n  async def f(self, *a, b: int = 1, **c) -> T:\n    with a as (b, c): yield from [x for x in y if z]",
		"match a:\n  case [b, *c] if d: del e[1:]\ntry: a = b = f'{c!r:>{d}}'\nexcept E as e: global g\nfinally: lambda a=1: {**b, c: d}")
}

func FuzzJavaScript(f *testing.F) {
	fuzz(f, []string{"javascript"},
		"import a, {b as c} from 'd'; export default class A<T> extends B implements C { static a = 1; constructor(private b: T) { super() } get c() {} }",
		"type A = B extends C ? D : E[]; l: for (const [a, {b = 1}] of c) switch (d) { case 1: continue l }\ntry { f<T>(`${a}` as T, /b/, async (c): T => d!) } catch {}")
}

func FuzzFlatLanguages(f *testing.F) {
	fuzz(f, []string{"ruby", "perl", "php", "awk"},
		`def f(a) a.each { |b| system "#{b}", c: %w(d) } end; x = <<A`+"\nA\n",
		`foreach my $a (<F>) { open(F, ">$a{b}"); $a =~ s/b/c()/e }`,
		`/a/ { for (k in b) print $1 "c" > d; "e" | getline f; sub(/g/, "", h) }`)
}
