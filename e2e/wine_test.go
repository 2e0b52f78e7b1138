//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Go's runtime needs a library that Debian's Wine 8 lacks, for one function that an older one has too.
const randomLibrary = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

// TestWindowsBuild runs the tests of package platform under Wine, which has neither git nor PowerShell.
func TestWindowsBuild(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	prefix := w.path("~/wine")
	w.env["WINEPREFIX"], w.env["WINEDEBUG"], w.env["WINEDLLOVERRIDES"] = prefix, "-all", "mscoree,mshtml,winemenubuilder.exe="
	// Wine's server outlives a program, and would hold a pipe open.
	wine := func(args ...string) {
		t.Helper()
		log, err := os.Create(w.path("~/wine.log"))
		require.NoError(t, err)
		defer log.Close()
		cmd := w.command("wine", args...)
		cmd.Stdout, cmd.Stderr = log, log
		require.NoError(t, cmd.Run(), w.read("~/wine.log"))
	}
	defer func() { _ = w.command("wineserver", "--kill").Run() }() // that of this prefix alone, unless it has left
	wine("wineboot", "--init")

	if library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll"); w.read(library) == "" {
		w.write("~/random.def", randomLibrary)
		w.run("ld", "-m", "i386pep", "--shared", "--entry", "0", "-o", library, w.path("~/random.def"))
	}
	w.write("~/d/file", "")
	require.NoError(t, os.Symlink(w.path("~/d"), filepath.Join(prefix, "dosdevices/d:")))

	bin := filepath.Join(prefix, "drive_c/Program Files/sayso") + "/"
	for _, argv := range [][]string{{"go", "build", "-o", bin, "./cmd/..."}, {"go", "test", "-c", "-tags", "e2e", "-o", bin, "./e2e/platform"}} {
		_, err := outside(Job{Dir: "..", Env: []string{"CGO_ENABLED=0", "GOOS=windows", "GOARCH=amd64"}, Argv: argv})
		require.NoError(t, err)
	}
	wine(bin+"platform.test.exe", "-test.v", "-bin", `C:\Program Files\sayso`, "-drive", `D:\`)
	assert.NotContains(t, w.read("~/wine.log"), "SKIP")
}
