package shell_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// counter is a machine that costs nothing.
type counter struct {
	runs       int
	unreadable []string
}

func (c *counter) Run(cmd shell.Command) value.Value {
	if c.runs++; cmd.Args[0].Text == "sh" && len(cmd.Args) > 2 {
		return cmd.Script(shell.Script{Code: cmd.Args[2], Args: cmd.Args[3:]})
	}
	return value.From()
}
func (*counter) Read(shell.Site, value.Value) value.Value         { return value.From() }
func (*counter) Write(shell.Site, value.Value, value.Value, bool) {}
func (*counter) Show(shell.Site, value.Value)                     {}
func (*counter) IsInstalled(shell.Site, value.Value) bool         { return false }
func (*counter) IsDir(string) bool                                { return false }
func (c *counter) Notice(_ shell.Site, what shell.Event, about value.Value) {
	if what == shell.Unreadable {
		c.unreadable = append(c.unreadable, about.Text)
	}
}

func count(t testing.TB, code string) *counter {
	var c counter
	require.NoError(t, shell.Walk(t.Context(), code, shell.Start{Dir: project, Home: home}, &c))
	return &c
}

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func nested(open, inner, end string, n int) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(end, n)
}

func pastLimits() map[string]string {
	times := strings.Repeat
	return map[string]string{
		"size":                   times("a", 3<<20),
		"statements":             times("a;", 500_000),
		"stages":                 times("a|", 300_000) + "a",
		"words":                  "r " + times("a ", 1_000_000),
		"parameters":             "r " + times("$a", 1_000_000),
		"escapes":                "r " + times(`\a`, 1_000_000),
		"subshells":              nested("( ", "a", " )", 100_000),
		"substitutions":          nested("$(", "a", ")", 100_000),
		"shallow nesting":        nested("$(", "a", ")", 300),
		"ifs":                    times("if ", 300_000),
		"negations":              "$((" + times("!", 500_000) + "1))",
		"sums":                   "$((" + times("1+", 500_000) + "1))",
		"tests":                  "[[ " + times("a && ", 100_000) + "a ]]",
		"defaults":               nested("${a:-", "a", "}", 100_000),
		"braces":                 "r " + times("{a,b}", 40),
		"nested braces":          "r " + nested("{a,", "b", "}", 100_000),
		"wide braces":            "r " + times("{a,b}", 13) + times("x", 1<<20),
		"doubling":               "a=x;" + times("a=$a$a;", 64),
		"doubling an array":      "a=(x);" + times(`a=("${a[@]}" "${a[@]}");`, 64),
		"doubling output":        "a=x;" + times(`a=$(echo "$a"; echo "$a");`, 64),
		"replacing":              "a=xx;" + times("a=${a//x/$a};", 12),
		"formatting":             "a=" + times("x", 1<<20) + `; printf "$a%s" {1..60}{1..60}`,
		"calls":                  numbered("f%d() { f%[2]d; f%[2]d; };", 40) + "f0",
		"eval":                   `a='eval "$a"'; eval "$a"`,
		"forking eval":           `a='eval "$a"; eval "$a"'; eval "$a"`,
		"large eval":             `a='eval "$a";` + times("b;", 200_000) + `'; eval "$a"`,
		"child shells":           `export a='b=x$b sh -c "$a"'; sh -c "$a"`,
		"traps":                  `a='trap "$a" EXIT'; eval "$a"`,
		"arithmetic":             "a=b+b b=a+a; ((a))",
		"exports":                numbered("export a%d=%d; r;", 20_000),
		"descriptors":            numbered("exec %d>f%d;", 20_000),
		"deep comment":           times("a && ", 110_000) + "a # \\\n",
		"lengths":                "a=" + times("é", 1<<19) + "; r " + times("${#a}", 100_000),
		"long word in a loop":    "for i in {1..60}{1..60}; do r " + times("x", 1<<20) + "; done",
		"shifting":               "set -- " + times("a ", 100_000) + ";" + times("shift;", 90_000),
		"repairs of a long text": times("((a) ); ", 100) + times("x", 2_000_000),
		"repairs":                times("((a) ); ", 50_000),
		"many commands":          "r " + times("a ", 1000) + "; f() { r {1..60}{1..60}; }; " + times("f;", 50_000),
	}
}

func withinLimits() map[string]string {
	times := strings.Repeat
	line := "\tif (a[i] && b) { total += compute(\"text\", 42); } // note\n"
	return map[string]string{
		"one line":                    `cd src && git log --oneline -5 | head -n 3 2>&1`,
		"1 MB here-document":          "cat > f <<'E'\n" + times(line, 1<<20/len(line)) + "E\n",
		"1 MB expanded here-document": "cat > f <<E\n$HOME" + times(line, 1<<20/len(line)) + "E\n",
		"1 MB of short lines":         "cat > f <<'E'\n" + times("x\n", 1<<19) + "E\n",
		"1 MB of JSON":                "cat > f <<'E'\n" + times(`{"a":[1,2],"b":"c"},`, 1<<20/20) + "\n" + "E\n",
		"200 commands":                numbered("v%d=x; r --flag \"$v%[1]d\" f%d\n", 200),
		"2,000 commands":              numbered("v%d=x; r --flag \"$v%[1]d\" f%d\n", 2000),
		"20,000 commands":             numbered("v%d=x; r --flag \"$v%[1]d\" f%d\n", 20_000),
		"2,000 in a chain":            times("a && ", 2000) + "a",
		"500 assignments in a chain":  numbered("v%d=%d && ", 500) + "a",
		"2,000 in a pipeline":         times("a | ", 2000) + "a",
		"2,000 branches":              numbered("if a; then x=%d; else y=%d; fi; r $x\n", 2000),
		"2,000 folders":               numbered("cd d%d; r %d; cd ..\n", 2000),
		"2,000 under a trap":          "set -e; trap r EXIT\n" + numbered("v%d=$(a %d)\n", 2000),
		"nested loops":                nested("for i in {1..50}; do ", "r $i", "; done", 6),
		"nested counters":             nested("while a; do i=$((i+1)); ", "r $i", "; done", 8),
		"many defaults":               "r " + numbered("${a%d:-%d} ", 30),
	}
}

func TestPastALimitIsUnreadable(t *testing.T) {
	for name, code := range pastLimits() {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			assert.NotEmpty(t, count(t, code).unreadable)
			runtime.ReadMemStats(&after)
			assert.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(256), "MB allocated")
		})
	}
}

func TestLargeCodeIsWalked(t *testing.T) {
	for name, code := range withinLimits() {
		t.Run(name, func(t *testing.T) {
			c := count(t, code+"\nlast")
			assert.Empty(t, c.unreadable)
			assert.Greater(t, c.runs, 1)
		})
	}
}

func TestWalkEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var c counter
	require.ErrorIs(t, shell.Walk(ctx, "a; b", shell.Start{}, &c), context.Canceled)
	assert.Zero(t, c.runs)
}

func BenchmarkWalk(b *testing.B)    { benchmark(b, withinLimits()) }
func BenchmarkRefusal(b *testing.B) { benchmark(b, pastLimits()) }

func benchmark(b *testing.B, codes map[string]string) {
	for name, code := range codes {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				count(b, code)
			}
		})
	}
}
