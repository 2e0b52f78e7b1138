package pretool

import (
	"runtime"
)

// Line starts a program from a host's shell, which on Windows is PowerShell.
func Line(argv []string) string {
	if runtime.GOOS == "windows" {
		return PowerShellCall(argv...)
	}
	return Quote(argv...)
}

// BlockingLine is [Line] for a host that runs the call unless its hook exits 2 and says why.
func BlockingLine(argv []string, why string) string {
	if runtime.GOOS == "windows" {
		return Line(argv) + "; if ($LASTEXITCODE -ne 0) { [Console]::Error.WriteLine(" + PowerShellQuote(why) + "); exit 2 }"
	}
	return Line(argv) + OrElse + `sh -c 'echo "$0" >&2; exit 2' ` + Quote(why)
}
