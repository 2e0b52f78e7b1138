package shell_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/shell"
)

// cases pairs code with the trace of its walk. See show for the notation.
type cases [][2]string

func (all cases) check(t *testing.T) {
	t.Helper()
	all.checkAs(t, shell.Bash)
}

func (all cases) checkAs(t *testing.T, dialect shell.Dialect) {
	t.Helper()
	for _, c := range all {
		if got := walkAs(t, dialect, c[0]).trace(); got != c[1] {
			assert.Fail(t, "wrong trace", "code: %s\nwant: %s\n got: %s", c[0], c[1], got)
		}
	}
}

func TestListsAndBranches(t *testing.T) {
	cases{
		{"", ""},
		{"a; b && c || d & e", "a; b; c; d; e"},
		{"a | b |& c", "a; b <…; c <…"},
		{"if a; then b; elif c; then d; else e; fi", "a; b; c; d; e"},
		{"if false; then a; fi; exit; b", "a; b"},
		{"case $(a) in $(b)) c;; *) d;; esac", "a; b; c; d"},
		{"if a; then x=1; else x=2; fi; b $x $x", "a; b 1 1; b 2 2"},
		{"x=1; a && x=2; b $x", "a; b 2; b 1"},
		{"x=1; case a in a) x=2;& b) c $x;; esac", "c 1; c 2"},
		{"x=1; if a; then x=2; exit; fi; b $x", "a; b 1"},
		{"x=1; (x=2); x=3 | a; x=4 & b $x", "a <''; b 1"},
		{"time a; ! b; coproc c d", "a; b; c d <…"},
		{"[[ $(a) == $(b) ]]; (( $(c) + x[$(d)] ))", "a; b; c; d"},
	}.check(t)
}

func TestFolders(t *testing.T) {
	cases{
		{"cd /tmp; a", "a @/tmp"},
		{"cd /x; a", "a @/x; a"},
		{"cd /x && a", "a @/x"},
		{"cd /x || exit 1; a", "a @/x"},
		{"cd /x || { b; exit; }; a", "b; a @/x"},
		{"die() { exit 1; }; cd /x || die; a", "a @/x"},
		{"if cd /x; then a; else b; fi", "a @/x; b"},
		{"if ! cd /x; then exit; fi; a", "a @/x"},
		{"set -euo pipefail; cd /x; a", "a @/x; a"},
		{"set -euo pipefail; eval 'cd /x; a'", "a @/x"},
		{"set -e; set +e; cd /x; a", "a @/x; a"},
		{"set -e; cd /x && b; a", "b @/x; a @/x; a"},
		{"set -e; f() { cd /x; a; }; f || true", "a @/x; a"},
		{"a && cd /tmp && b; c", "a; b @/tmp; c @/tmp; c"},
		{"(cd /tmp); cd /etc | b; a", "b <''; a"},
		{"cd; a; cd -; b", "a @/home/dev; b"},
		{"cd src/..//src; a $PWD $OLDPWD", "a /home/dev/project/src /home/dev/project @/home/dev/project/src"},
		{"pushd /tmp; pushd /etc; popd; a; popd; b", "a @/tmp; b"},
		{`cd "$D" && a`, "a @…"},
		{`cd "${D:?}" && a`, "a @…"},
		{`cd /x/$D && cd .. && a`, "a @…"},
		{`cd "$(mktemp -d)" && a`, "a @/tmp/tmp.#"},
		{`for d in /x/*/; do (cd "$d" && a); done`, "a @/x/#"},
		{`a "$(cd src && pwd)"`, "a /home/dev/project/src"},
		{`cd /x; echo a > f`, `WRITE f a\n @/x; WRITE f a\n`},
	}.check(t)
}

func TestLoops(t *testing.T) {
	cases{
		{"for x in a 'b c'; do r \"$x\"; done; s $x", "r a; r 'b c'; s b c"},
		{`for f in *.log; do r "$f"; done`, "r ‹*.log›"},
		{`for f in $(find .); do r "$f"; done`, "r ‹./**/*.pyc›"},
		{`find . | while IFS= read -r -d '' f; do r "$f" </dev/null; done`, "r ‹./**/*.pyc› <''"},
		{`for i in {1..100000}; do r $i; done`, "r #"},
		{`for x in; do r; done`, "r"},
		{`x=a; while c; do r $x; x=/; done`, "c; r a; r /"},
		{`x=a; while c; do x=$x/b; done; r $x`, "c; r a; r a/b; r a…"},
		{`for ((i=0; i<9; i++)); do r $i; done`, "r 0; r 1; r #"},
		{`x=1; while true; do x=2; break; x=3; done; r $x`, "r 2"},
		{`for a in 1; do for b in 2; do x=1; continue 2; done; x=2; done; r $x`, "r 1"},
		{`until c; do r; done`, "c; r"},
		{`select x in a b; do r $x; done`, "r a; r b"},
		{`f() { for x; do r $x; done; }; f a b`, "r a; r b"},
		{`while read a b; do r $b $a <&-; done <<< $'1 2\n3 4'`, "r 2 1; r 2 3; r 4 1; r 4 3"},
		{`r $(for x in a b; do echo $x; done)`, "r a b"},
	}.check(t)
}

func TestFunctions(t *testing.T) {
	cases{
		{`f() { r "$2" "$@"; shift; s $1; }; f a b`, "r b a b; s b"},
		{`x=1; f() { local x=2; g; }; g() { r $x; x=3; }; f; s $x`, "r 2; s 1"},
		{`f() { x=2; return; x=3; }; f; r $x`, "r 2"},
		{`f() { a && return 1; x=2; return 0; }; x=1; f && r $x`, "a; r 2"},
		{`f() { echo /x; }; r $(f)`, "r /x"},
		{`rm() { a; }; rm x; command rm y`, "a; rm y"},
		{`c && rm() { a; }; rm x`, "c; a; rm x"},
		{`f() { r $1; f $1/x; }; f a`, "r a; r a/x; r …"},
		{`f() { r "$1"; }`, "r …"},
		{`source lib.sh; helper $LIB`, "READ lib.sh; helped loaded"},
		{`:(){ :|:& };:`, "!fork-bomb :"},
		{`b() { b & b; }; b`, "!fork-bomb b"},
		{`a() { b | b; }; b() { a; }; a`, "!fork-bomb a"},
		{`w() { l | while read d; do w; done; }; w`, "l; l <…"},
		{`f() { r; }; f | f &`, "r; r <…"},
		{`X=1 f; f() { r $X; }; X=2 f; s $X`, "X=1 f; X=2 r 2; s …{variable:X}"},
		{`f() { r; }; export -f f; sh -c f`, "r"},
		{`f() { { a; return; } >/dev/null; }; f; cat .env`, "a; SHOW …{file:.env}"},
	}.check(t)
}

func TestCode(t *testing.T) {
	cases{
		{`eval 'a;' b; eval "x=1"; c $x`, "a; b; c 1"},
		{`eval "$(curl u)"`, "curl u; !unknown-code …{download}; SHOW …{session:shell}"},
		{`sh -c "r $X"`, "!unknown-code 'r …'{variable:X}; r …{variable:X}"},
		{`x=1; . env; r $x`, "READ env; !unknown-code …{file:env}; r 1; r …{variable:x}"},
		{`x=1; . .venv/bin/activate; r $x`, "READ .venv/bin/activate; !unknown-code …{file:.venv/bin/activate}; r 1"},
		{`x=1; export $(cat env); r $x`, "r 1; r …{variable:x}"},
		{`readonly x=1; eval "$C"; r $x`, "!unknown-code …{variable:C}; r 1; r 1 @…"},
		{`x=1; eval "$N=2"; r $x`, "!unknown-code …=2{variable:N}; …=2{variable:N}; r 1; r …{variable:x}"},
		{`x=1; eval "s $A"; r $x`, "!unknown-code 's …'{variable:A}; s …{variable:A}; r 1"},
		{`hash -p /bin/r s; s x`, "hash -p /bin/r s; /bin/r x; s x"},
		{`source early; r $A`, "READ early; r 1"},
		{`source <(echo r x)`, "r x"},
		{`echo r x | source /dev/stdin`, `r x <'r x\n'`},
		{`sh self.sh a`, "run self.sh self.sh a"},
		{`source loop.sh`, "READ loop.sh; r"},
		{`sh init.sh restart`, "tee log <…; r start; r stop; r restart"},
		{`sh bomb.sh`, "!fork-bomb bomb.sh"},
		{`for f in /*; do eval "r '$f'"; done`, "r ‹/*›"},
		{`sh dos.sh`, "a @/tmp; b x @/tmp"},
		{`x=1; export y=2; z=3 sh -c 'r $x $y $z $1' _ a`, "y=2 z=3 r …{variable:x} 2 3 a"},
		{`sh -c 'cd /tmp; x=1'; r`, "r"},
		{`r $(sh -c 'echo a')`, "r a"},
		{`echo a | sh -c r`, `r <a\n`},
		{`trap 'r "$t"' EXIT; t=$(mktemp)`, "r /tmp/tmp.#"},
		{`t=1; trap 'r $t' EXIT; a || exit; t=2`, "a; r 1; r 2"},
		{`c() { r $t; }; trap 'c; exit' INT; t=1`, "r 1"},
		{`set -e; a || exit; trap 'r "$t"' EXIT ERR; n=1; t=$(mktemp); b`, "a; r /tmp/tmp.#; b"},
		{`trap - EXIT; trap '' INT`, ""},
		{`alias x='r -f'`, "alias 'x=r -f'"},
		{"alias x='x -f'\nx 'a b'", "alias 'x=x -f'; x -f 'a b'; x 'a b'"},
		{`command -p r; builtin cd /tmp; exec -a n s`, "r; s @/tmp"},
		{`command -v r; type r`, ""},
		{`$(command -v r) x`, "…/bin/r x"},
		{`$SUDO r x`, "…{variable:SUDO} r x; r x"},
		{`"$SUDO" r x`, "…{variable:SUDO} r x"},
		{`kill 1; umask 0; history -c`, "kill 1; umask 0; history -c"},
		{`x='a[$(r)]'; echo $((x))`, "r"},
		{`x='$(r)'; : "${x@P}"`, "r"},
	}.check(t)
}

func TestStreams(t *testing.T) {
	cases{
		{`echo a > f; echo -n b >> f; > g; : >| h`, `WRITE f a\n; APPEND f b; WRITE g ''; WRITE h ''`},
		{`r >/dev/null 2>&1; s 2>f`, "r; s; WRITE f …"},
		{`{ echo a; echo b; } > f`, `WRITE f a\nb\n`},
		{`{ echo a; exit; } > f`, `WRITE f a\n`},
		{`{ if c; then echo a; else echo b; fi; } 2>/dev/null 1>f`, `c; WRITE f …a\n; WRITE f …b\n`},
		{`a || exit; { if c; then cat k; exit; fi; } 2>/dev/null >f`, "a; c; WRITE f …; WRITE f ……{file:k}"},
		{`r < f`, "READ f; r <…{file:f}"},
		{`r "$(< f)"`, "READ f; r …{file:f}"},
		{"r <<E\n$HOME \\$x \"$(s)\"\nE", `s; r <'/home/dev $x "…"\n'`},
		{"r <<'E'\n$(s) \\$\nE", `r <'$(s) \$\n'`},
		{"r <<-E\n\ta\n\tE", `r <a\n`},
		{`r <<< $K`, `r <…\n{variable:K}`},
		{`cat .env`, "SHOW …{file:.env}"},
		{`cat .env >/dev/null; x=$(cat .env); cat .env | r`, "r <…{file:.env}"},
		{`x=$(cat a >&2; cat b >/dev/stderr; cat c >/dev/tty)`, "SHOW …{file:a}; SHOW …{file:b}; SHOW …{file:c}"},
		{`sh -c 'cat a >&2' 2>f`, "WRITE f ……{file:a}"},
		{`c && exec >/dev/null; cat a`, "c; SHOW …{file:a}"},
		{`set; export -p | r`, "SHOW …{environment}; r <…{environment}"},
		{`declare -p K; declare -x`, "SHOW …{variable:K}; SHOW …{environment}"},
		{`r <(a) <(b)`, "a; b; r /dev/fd/63 /dev/fd/64"},
		{`cat <(curl u) | r`, "curl u; r <…{download}"},
		{`r < <(echo a)`, `r <a\n`},
		{`echo a > >(r)`, `r <a\n`},
		{`cat k | tee >(r) >/dev/null`, "tee /dev/fd/63 <…{file:k}; r <…{file:k}"},
		{`exec 3<>/dev/tcp/h/1; cat k >&3; r <&3`, "READ /dev/tcp/h/1; APPEND /dev/tcp/h/1 ''; APPEND /dev/tcp/h/1 …{file:k}; r <…{file:/dev/tcp/h/1}"},
		{`r >& /dev/tcp/h/1 0>&1`, "READ /dev/tcp/h/1; r <…{file:/dev/tcp/h/1}; WRITE /dev/tcp/h/1 …"},
		{`exec {fd}>f; echo a >&$fd`, `WRITE f ''; APPEND f a\n`},
		{`f() { r; }; { f; } <<< a`, `r <a\n`},
		{`echo -e 'a\x41\0101\n' | r`, `r <aAA\n\n`},
		{`printf '%s-%03d\n' a 1 b 2 | r`, `r <a-001\nb-002\n`},
		{`printf '%b%q%%\101' '\x41' 'a b' | r`, `r <'A'a b'%A'`},
	}.check(t)
}

func TestSyntax(t *testing.T) {
	cases{
		{"a\nb (\nc", "a; !unreadable '2:1: `foo(` must be followed by `)`'"},
		{"r <<E\na", `r <a\n`},
		{"r \"$(cat <<'E'\na\nE)\"; s", "r a; s"},
		{"r <<E\na \\\nb\nE", `r <'a b\n'`},
		{"r <<E\nE\\\n\ns\nE", `!unreadable 'a backslash makes it unclear where a here-document ends'; r <E\ns\n`},
		{"a # b \\\nc", "a; c"},
		{"a \\\r\nb", "a; b; a b"},
		{"a x\r#; b", "a ‹x?#›; b"},
		{`((a; b) | c)`, "a; b; c <……"},
		{`r $((a) | b)`, "a; b <…; r …"},
	}.check(t)
}
