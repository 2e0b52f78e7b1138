package shell_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/shell"
)

func TestZshRedirections(t *testing.T) {
	cases{
		{`echo a >! f; echo b >>!g; echo c >| h`, `WRITE f a\n; APPEND g b\n; WRITE h c\n`},
		{`echo a &>! f; echo b >&! g; echo c >&| h; echo d >>& i`, `WRITE f a\n; WRITE g b\n; WRITE h c\n; APPEND i d\n`},
		{`echo a > ! f; echo '>!' >g`, `WRITE ! 'a f\n'; WRITE g >!\n`},
		{`: ${x^^}; echo a >! f`, `WRITE f a\n`},
		{`echo a >f >g`, `WRITE g a\n; WRITE f a\n`},
		{`cat k >/dev/null | r`, "r <…{file:k}"},
		{`cat k >&2 >/dev/null`, "SHOW …{file:k}"},
		{`{ cat k >/dev/null; } | r`, "r <''"},
		{`cat k | r <<< a`, `r <…a\n{file:k}`},
		{`< k`, "READ k; SHOW …{file:k}"},
		{`< k > f; > g; cat j | > h`, "READ k; WRITE f …{file:k}; WRITE g ''; WRITE h …{file:j}"},
		{`r =(s) &!`, "s; r /dev/fd/63"},
	}.checkAs(t, shell.Zsh)
}

func TestZshWords(t *testing.T) {
	cases{
		{`a=(x y); r ${a[1]} $a[2] $a "$a"`, "r x y x y 'x y'"},
		{`x='a *'; r $x ${=x} ${~x}`, "r 'a *' a * ‹a *›"},
		{`c='r x'; $c`, "'r x'; r x"},
		{`x=/a/b.c; r $x:h ${x:t:r} $X:h $X:t`, "r /a b …{variable:X} …{variable:X}"},
		{`r **/*(.) /x/*.log(Nm+3) ***/a`, "r ‹**/*› ‹/x/*.log› ‹**/a›"},
		{`r /x/*(:h) .(:a) *(D)`, "r /x /home/dev/project ‹*› ‹.*›"},
		{`r *(e:'s $REPLY':)`, "s ‹*›; !unknown-code …; r ‹*› …"},
		{`r /(a|b)/c <1-9>`, "r /a/c ‹[0-9]*›; r /b/c ‹[0-9]*›"},
		{`setopt extendedglob; r /x/^keep`, "r /x/^keep; r ‹/x/*›"},
		{`=r =s; noglob s y; repeat 3 t z`, "…/bin/r …/bin/s; s y; t z"},
		{`path=(./bin $path); r`, "PATH=./bin:…{variable:path} r"},
		{`print -r -- $K; typeset J`, `SHOW …\n{variable:K}; SHOW …{variable:J}`},
		{`x=a; echo b | read x; r $x`, "r b"},
		{`cd project other && r`, "r @/home/dev/other"},
		{`x=a; vared x; r $x`, "r a; r …{variable:x}"},
		{`a=(x y); sh -c 'a=(x y); r ${a[1]}'; s ${a[1]}`, "r y; s x"},
	}.checkAs(t, shell.Zsh)
}

func TestBashHasNoneOfZshsMeanings(t *testing.T) {
	cases{
		{`echo a >! f; < k`, `WRITE ! 'a f\n'; READ k`},
		{`x=/a/b; r $x:h =s; cat k >/dev/null | s`, "r /a/b:h =s; s <''"},
		{`zsh -c 'a=(x y); r ${a[1]}'`, "r x"},
	}.check(t)
}

// Every event is listed here, so that one told twice shows.
func TestUnknownShellIsBothOnlyWhereTheyDiffer(t *testing.T) {
	for code, want := range map[string]string{
		`x=1; a $x "$X" $X *.c 2>&1 | b; c '$a[1]'`: "a 1 …{variable:X} …{variable:X} ‹*.c›; b <…; c $a[1]",
		`a; d=(x y); b && r ${d[1]} ${d[0]} && c`:   "a; b; r y x; r x; c",
		`a; echo x >! f; b`:                         `a; WRITE ! 'x f\n'; WRITE f x\n; b`,
		`x='p q'; r $x; s "$x"`:                     "r p q; r 'p q'; s 'p q'",
		`x=/p/q; r ${x:h}; s $x:h`:                  "r …; r /p; s /p/q:h; s /p",
		`x=/p/q; r $=x`:                             "r $=x; r /p/q",
		`x=a; echo b | read x; r $x`:                "r a; r b",
		`sh -c 'd=(x y); r ${d[1]}'`:                "r y",
	} {
		assert.Equal(t, want, strings.Join(walkAs(t, shell.AnyDialect, code).events, "; "), code)
	}
}
