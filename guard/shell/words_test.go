package shell_test

import "testing"

func TestWords(t *testing.T) {
	cases{
		{`r a\ b "c\"\d" 'e\' $'\x41\n' ""`, `r 'a b' c"\d e\ A\n ''`},
		{`\r''"m" x`, "rm x"},
		{`r ~ ~/a "~" ~bob/x ~root a~ of=~/x ~+`, "r /home/dev /home/dev/a ~ /home/bob/x /root a~ of=/home/dev/x /home/dev/project"},
		{`x=~/a:~/b; r $x`, "r /home/dev/a:/home/dev/b"},
		{`r $USER $TMPDIR $$ $RANDOM $? $((X + 1)) $((2 * 3))`, "r dev /tmp # # # # 6"},
		{`r a{b,c{1..2}} {~,x}/y {a} \{a,b} "{a,b}"`, "r ab ac1 ac2 /home/dev/y x/y {a} {a,b} {a,b}"},
		{`{r,-f,x}`, "r -f x"},
		{`r *.go "*.go" \* [ab] [ "a*"?`, `r ‹*.go› *.go * ‹[ab]› [ ‹a\*?›`},
		{`x='*'; r $x "$x"`, "r ‹*› *"},
		{`r !(a) /@(b|c)`, "r ‹*› /b; r ‹*› /c"},
		{`x=' a  b '; e=; r $x "$x" $e "$e" 1${x}2`, "r a b ' a  b ' '' 1 a b 2"},
		{`IFS=:; x=a::b; r $x`, "r a '' b"},
		{`r${IFS}x`, "r x"},
		{`$(echo r -f /*)`, "r -f ‹/*›"},
		{`r $(find .)`, "r ‹./**/*.pyc›"},
		{"r `echo a \\`echo b\\``", "r a b"},
	}.check(t)
}

func TestParameters(t *testing.T) {
	cases{
		{`r $X/a`, "r …/a{variable:X}"},
		{`r ${X:?}/a; s $X`, "r #…/a{variable:X}; s #…{variable:X}"},
		{`[ -n "$X" ] && r $X/`, "r #…/{variable:X}"},
		{`[[ -z $X ]] && exit; r $X/`, "r #…/{variable:X}"},
		{`[ -n $X ] && r $X/`, "r …/{variable:X}"},
		{`x=; if [ -n "$x" ]; then r $x/; fi; s $x/`, "r #…/; s /"},
		{`r ${X:-d}`, "r #…{variable:X}; r d"},
		{`x=; r ${x:-a b} "${x-c}" ${x:=d} $x`, "r a b '' d d"},
		{`r ${X:+s} ${#X}`, "r s #; r #"},
		{`: ${X:-$(r)}`, "r"},
		{`x=/a/b.c.d; r ${x##*/} ${x#*/} ${x%.*} ${x%%.*} ${#x}`, "r b.c.d a/b.c.d /a/b.c /a/b 8"},
		{`x=abab; r ${x/a/X} ${x//a} ${x/%b/Y} ${x:1:2} ${x: -1} ${x^^} ${x^}`, "r Xbab bb abaY ba b ABAB Abab"},
		{`r ${K:0:4} ${K%x} ${K/a/b}`, "r …{variable:K} …{variable:K} …{variable:K}"},
		{`t=$(mktemp); r ${t%/} ${t%/*}`, "r /tmp/tmp.# /tmp"},
		{`for f in *.c; do r ${f%.c}.o; done`, "r #.o"},
		{`a=b; b=c; r ${!a}; declare -n n=b; n=d; s $b`, "r c; s d"},
		{`a=(x 'y z'); a+=(w); a[0]=v; r "${a[@]}" "${a[*]}" ${a[-1]} ${#a[@]} "${a[@]:1:1}"`, "r v 'y z' w 'v y z w' w 3 'y z'"},
		{`a[2]=/; a[0]=r; a[1]=-f; "${a[@]}"`, "r -f /"},
		{`x=a; echo b | read x; r $x`, "r a; r b"},
		{`a=(x y); r $a`, "r x; r x y"},
		{`a=(); r "${a[@]}"; a=(x y); s ${a[$I]}`, "r; s x; s y"},
		{`declare -A m=([k]=v); m[j]=w; r ${m[k]} ${m[j]} ${!m[@]}`, "r v w j k"},
		{`set -- a b c; shift; r "$@" "${@:2}" $3`, "r b c c"},
		{`x=a; x+=b; r $x; unset x; s $x/`, "r ab; s /"},
		{`readonly x=/; export x=a; r`, "x=/ r; x=a r"},
		{`declare -i n=1+2; let n++ "n += 2"; r $n`, "r 6"},
		{`export A=1 "B=2"; C=3 r; export -n A; s`, "A=1 B=2 C=3 r; B=2 s"},
		{`set -a; A=1; r`, "A=1 r"},
		{`PATH=./bin:$PATH; r`, "PATH=./bin:…{variable:PATH} r"},
		{`f() { local PATH=a; r; }; f; PATH+=:b; s`, "PATH=a r; PATH=…:b{variable:PATH} s"},
		{`a=(x ''); : ${a[1]:=y}; r ${a[1]}`, "r y"},
		{`n=1; let "n = $N"; r $n`, "r #"},
		{`p=1; wait -p p; r $p`, "r #"},
		{`HOME=/x; r ~`, "HOME=/x r /x"},
		{`a /x; r $_`, "a /x; r /x"},
		{`read a b < k; r $b`, "READ k; r …{file:k}"},
		{`IFS=, read -ra a <<< x,y; r ${a[1]}`, "r y"},
		{`mapfile -t a < <(echo x; cat k); r "${a[@]}"`, "r x{file:k} …{file:k}"},
		{`printf -v x '%s/' "$K"; r $x`, "r …/{variable:K}"},
		{`[[ $K =~ (.*) ]]; r ${BASH_REMATCH[1]}`, "r …{variable:K}"},
	}.check(t)
}
