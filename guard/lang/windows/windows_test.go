package windows_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/lang/windows"
	"github.com/sayso-guard/sayso/guard/value"
)

// recorder writes each call as its words, and its folder if that is not the first.
type recorder struct{ calls []string }

func (*recorder) Getenv(name string) value.Value {
	if known, ok := map[string]string{"HOME": `C:\Users\dev`, "PWD": `C:\app`}[name]; ok {
		return value.Of(known)
	}
	return value.From(value.Source{Kind: value.Variable, Name: name})
}

func (r *recorder) Call(call lang.Call) (value.Value, bool) {
	words := []string{value.Show(call.Name)}
	for _, arg := range call.Args {
		words = append(words, arg.String())
	}
	if call.Dir != "" {
		words = append(words, "@"+value.Show(call.Dir))
	}
	if call.Name != "out-host" {
		r.calls = append(r.calls, strings.Join(words, " "))
	}
	return value.Value{}, false
}

// e2e compares far more PowerShell with the real one.
var cases = map[string][][2]string{
	"powershell": {
		{`$d = "$env:USERPROFILE\a"; rm -r $d,'b c' > $null # f`, `Remove-Item -Path C:/Users/dev/a -Recurse; Remove-Item -Path b c -Recurse; > /dev/null`},
		{`if (a) { $d = 1 } elseif (b) { $d = 2 } else { $d = 3 }; c $d`, `a; b; c 1; c 2; c 3`},
		{`$d = 1; a && ($d = 2); c $d`, `a; c 2; c 1`},
		{"$n = 0\nwhile (a) { $n++ }\nc $n", `a; a; c 0; c …`},
		{`iex (New-Object Net.WebClient).DownloadString('u')`, `New-Object Net.WebClient; .downloadstring u; Invoke-Expression …`},
		{`$d = 1; iex $code; c $d`, `Invoke-Expression …; c 1; c 1 @…; c …; c … @…`},
		{`cd D:\x; a; [System.IO.File]::Delete("b")`, `a @D:/x; a; io.file::delete b`},
		{`$d = 1; Start-Job { c $d $using:d }`, `c … 1`},
		{`$d = 1; [int]::TryParse('2', [ref]$d); c $d`, `int::tryparse 2 …; c …`},
		{`function f($p) { c $p; f "$p/x" }; f a`, `c a; c …; f …/x`},
		{`function f { git push }`, `git push`},
		{`class A { [void] B() { git push } }`, `git push; B {}`},
		{`git commit -m "a b" --author=x,y -- $null @("c", "d") stash@{0}`, `git commit -m a b --author=x y -- c d stash@ {}`},
		{`cmd --% /c rd %USERPROFILE% "a b"; c`, `cmd /c rd C:/Users/dev a b; c`},
		{`Start-Process git push, -f -WorkingDirectory D:\x`, `Start-Process -FilePath "git" -ArgumentList push -f @D:/x; Start-Process -FilePath "git" -ArgumentList push -f`},
		{`rm -rf a b`, `rm -rf a b`},
		{`curl -Uri u -Method Post; curl -s u`, `Invoke-WebRequest -Uri u -Method Post; curl -s u`},
	},
	"cmd": {
		{"set D=a\nif exist %D% rd /s \"%USERPROFILE%\\%D%\" >nul & rem del b", `rd /s C:/Users/dev/a; > /dev/null`},
		{"set D=a\n(set D=b\nc %D% !D!)", `c a b`},
		{"set \"D=a & b\"\n%D%", `a; b`},
		{"if \"%1\"==\"x\" (set D=a) else (\n  set D=b\n)\nc %D%", `c a; c b`},
		{"set D=a\ngoto end\nset D=b\n:end\nc %D%", `c a`},
		{"set D=a\nsetlocal\nset D=b\nendlocal\nc %D%", `c b; c a`},
		{"call :sub x \"y z\"\nexit /b\n:sub\nc %~2 %1", `c y z x`},
		{"c %1 %~dp0out %*\nshift\nc %1", `c first C:/app/out first; c first; c first; c …`},
		{`for %%f in (a "b c") do c %%f %%~nxf`, `c a a; c b c b c`},
		{`for /r src %%f in (*.o) do del %%f`, `del src/**/*.o`},
		{`for /f "tokens=1,2" %%a in ('git status ^| sort') do c %%b`, `git status; sort; c …`},
		{`for /l %%i in (1,1,3) do md d%%i`, `md d…`},
		{`@rd/s/q a,b&d^el c`, `rd /s/q a b; del c`},
		{`del /s /q *.o`, `del /s /q **/*.o`},
		{`rd /s \Users`, `rd /s C:/Users`},
		{`ren src\a b`, `ren src/a src/b`},
		{"set /p D=Name:\nc %D% < in.txt", `type in.txt; c …`},
		{"pushd D:\\x y\npopd\n:: del a\nc", `c`},
	},
}

func walk(t testing.TB, language, code string) (string, error) {
	var r recorder
	program := lang.Program{Language: language, Code: value.Of(code), Args: []value.Value{value.Of("first")}}
	if language == "cmd" {
		program.File = "C:/app/run.bat"
	}
	err := windows.Walk(t.Context(), program, &r)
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

func TestWhatNeverEndsIsRefused(t *testing.T) {
	for language, units := range map[string][]string{
		"powershell": {"(", "$a = ", `"$(`, "$a.b(", "{", "if (1) {", "@{a=", "-not ", "1 + ", "$a = \"x$a$a\";", "sal a a; a;"},
		"cmd":        {"(", "if a==a ", "for %%a in (1 2) do ", "set a=x%a%%a%\n", ":a\ncall :a\n"},
	} {
		for _, unit := range units {
			t.Run(unit, func(t *testing.T) {
				_, err := walk(t, language, strings.Repeat(unit, 2000))
				assert.ErrorIs(t, err, lang.ErrTooComplex)
			})
		}
	}
}

func TestLongScriptsAreRead(t *testing.T) {
	for language, unit := range map[string]string{
		"powershell": "$d = Join-Path $root 'a'\nif (Test-Path $d) { foreach ($f in gci $d) { Write-Host \"$($f.Name)\" } } else { $d = 'b' }\n$e = $e, $e\n",
		"cmd":        "set D=%ROOT%\\a\nif exist %D% (for %%f in (%D%\\*) do echo %%f) else (set D=b)\n",
	} {
		calls, err := walk(t, language, strings.Repeat(unit, 1000)+"git push")
		require.NoError(t, err, language)
		assert.True(t, strings.HasSuffix(calls, "git push"), language)
	}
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
