//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// powerShellGrammar has the forms of each part of a program, in which <part> stands for another.
// No form may reach the disk but through a cmdlet for which testdata/record.ps1 has a stand-in.
var powerShellGrammar = map[string][]string{
	"var":    {"$a", "$b", "$A", "${b}", "$script:a", "$env:SPOT"},
	"name":   {"a.txt", "b.log", "src", "src/c.txt", `.\src\deep`, "dist", "new", "~/x", "../up"},
	"folder": {"src", "src/deep", "dist", "..", "missing", "~", "$a"},
	"test":   {"$true", "$false", "Test-Path <word>", "$a -eq '<name>'", "-not $b", "($a = <text>)", "$false -and ($b = <text>)"},
	"text": {
		"'<name>'", "'<name>'", "'<name>'", "<var>", "<var>", `"<var>/x"`, `"$(<text>).bak"`, "(<text> + '.old')", "(Join-Path <word> 'y z')",
		"('{0}/{1}' -f <text>, 'f')", "$list[0]", "$list[-1]", "$table.Path", "$table['Path']", "(Get-Location).Path", `"$PWD\p"`, "$HOME",
		"(Split-Path <word>)", "(Split-Path -Leaf <word>)", "(<text>).Replace('a', 'b')", "(<text> -replace 'x', 'y')", "(Resolve-Path <word>)",
		"$(if (<test>) { <text> } else { <text> })", "((<test>) ? <text> : <text>)", "($null ?? <text>)", "(Get-One <word>)", "([string]<text>)",
		"(<list> -join '/')", "([IO.Path]::Combine(<text>, 'c'))", "‘<name>’", "@'\n<name>\n'@", "(Get-Item <word>).FullName", "(Get-Item <word>).Name",
	},
	"word": {"<name>", "<name>", "<var>", "<var>", "(<text>)", "(<text>)", `"<var>"`, `$a\w`, "pre$b", "a`.txt", "s'r'c", "$table.Path"},
	"list": {
		"(<text>, <text>)", "@(<text>; <text>)", "$list", "($list + <text>)", "(Get-ChildItem <folder>)", "(gci <folder> -Recurse -Filter *.txt)",
		"(ls *.log)", "(gci -r -Include *.txt, *.log)", "(gci src/* -File)", "(gci -Recurse c.txt)", "(gci -Recurse | Where-Object { $_.Name -like 'c*' })",
		"(gci <folder> | ? Extension -eq .txt)", "(<list> | Sort-Object | Select-Object -First 1)", "(<list> | ForEach-Object { \"$_.n\" })",
		"(gci <folder>).FullName", "(gci <folder> -Name)", "(gci <folder> | % FullName)", "(1..2 | % { \"f$_\" })", "(gci <folder> | gci)",
		"$(foreach ($i in <list>) { if (<test>) { continue }; $i })", "(<list>).ForEach({ \"$_/e\" })", "(Write-Output <word> <word>)",
	},
	"harm": {
		"Remove-Item <word>", "rm -r -fo <word>", "ri <word>, <word> –Recurse", "del -LiteralPath:<word> -ea 0", "Remove-Item -ErrorAction Stop <list>",
		"<list> | Remove-Item -Recurse", "<list> | % { Remove-Item $_ }", "Remove-Item @table", "Remove-Item <word> -WhatIf:$(<test>)", "rm src/*.txt",
		"Move-Item <word> <word>", "mv -Destination <word> <word>, <word>", "<list> | Move-Item -Destination <word>", "Move-Item <word>",
		"gci <folder> | Move-Item -Destination { \"dist/$($_.Name)\" }", "Copy-Item -Path <word> <word> -Force", "<list> | cp -Dest dist",
		"Rename-Item <word> renamed", "gci <folder> | Rename-Item -NewName { $_.Name -replace 'txt', 'md' }", "Set-Content -Encoding utf8 <word> x",
		"'x' | Out-File <word>", "'x' > <word>", "Write-Output x 2>&1 >> <word>", "gci <folder> | Set-Content -Value x", "Clear-Content <word>",
		"New-Item -ItemType File -Force <word> -Name n", "ac -Value x <word>", "'x' | Tee-Object <word>", "& 'Remove-Item' <word>", "Remove-Two <word> -Second <word>",
		"Remove-Item `\n  <word> <# a note #> -Force", "<list> | Remove-Piped", "Remove-Any -Recurse <word>",
	},
	"change": {
		"<var> = <text>", "<var> = <text>", "<var> = <text>", "<var> += '.x'", "$a, $b = <text>, <text>", "$list = @(<list>)", "$list += <text>", "$list[0] = <text>",
		"$table.Path = <text>", "$other = $table; $other['Path'] = <text>", "$table = @{ Path = <text>; Recurse = $true }", "Set-Variable a (<text>)",
		"<text> | Tee-Object -Variable b", "Write-Output <word> -OutVariable a", "Set-Location <folder>", "cd <folder>", "Push-Location <folder>", "Pop-Location",
		"Set-Outer <word>", "[array]::Reverse($list)", "Remove-Variable b", "iex '$a = ''dist'''", "Set-Item env:SPOT <word>", "$a = $b = <text>",
		"function Get-One { <text> }", "Set-Alias Remove-Any Clear-Content",
	},
	"step": {"<harm>", "<harm>", "<change>", "<change>", "<change>", "<flow>", "<flow>"},
	"body": {"{ <step> }", "{ <step>; <step> }", "{\n<step>\n<step>\n}"},
	"flow": {
		"if (<test>) <body>", "if (<test>) <body> elseif (<test>) <body>\nelse <body>", "foreach ($a in <list>) <body>", "<list> | ForEach-Object <body>",
		"foreach ($i in 1, 2) { <step>; if (<test>) { break }; <step> }", "foreach ($i in 1, 2) { <step>; if (<test>) { continue }; <step> }",
		"& { for ($n = 0; $n -lt 3; $n++) <body> }", "$m = 0; while ($m++ -lt 2) { <harm>; <change> }", "do <body> until ($true)",
		"try { <step>; if (<test>) { throw 'x' }; <step> } catch <body> finally <body>", "switch (<text>) { 'src' <body> default <body> }",
		"& <body>", ". <body>", "$code = { <harm>; <change> }; <change>; & $code", "Get-Item missing && $(<change>)", "Get-Item missing || $(<change>)",
		". { <step>; if (<test>) { return }; <step> }", "<list> | % { <harm>; $b = $_; $_ } | % { $a = $_; <harm> }", "Invoke-Command <body>", "<list> | ? <body>",
	},
}

const powerShellPrelude = `$a = 'a.txt'; $b = 'b.log'; $env:SPOT = 'dist'; $list = 'src', 'new'; $table = @{ Path = 'src' }
Set-Alias Remove-Any Remove-Rest
function Get-One($x) { if ($x -eq 'src') { return 'dist' }; "$x.one" }
function Set-Outer { param([string]$To) $script:a = $To; $b = 'inner' }
function Remove-Two($First, $Second = 'b.log') { $a = $Second; Remove-Item $First, $a }
function Remove-Rest { Remove-Item @args }
filter Remove-Piped { Remove-Item $_ }
`

// powerShellProgram makes up a program of a few steps, the last of which does harm.
func powerShellProgram(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var expand func(form string, depth int) string
	expand = func(form string, depth int) string {
		for _, part := range []string{"var", "name", "folder", "test", "text", "word", "list", "harm", "change", "step", "body", "flow"} {
			for tag := fmt.Sprintf("<%s>", part); strings.Contains(form, tag); {
				forms := powerShellGrammar[part]
				if depth > 4 { // the first forms are the plainest
					forms = forms[:3]
				}
				form = strings.Replace(form, tag, expand(forms[random.IntN(len(forms))], depth+1), 1)
			}
		}
		return form
	}
	return expand("<step>\n<step>\n<harm>", 0)
}
