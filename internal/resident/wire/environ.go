package wire

import (
	"os"
	"runtime"
	"strconv"
	"strings"
)

// FixedEnviron is all the environment that a process has while it judges. A
// project's files can set a hook's variables, and so could otherwise choose the
// git that gathers facts, the certificates that vouch for Jev, or the keyring.
func FixedEnviron(home string) []string {
	return []string{
		"HOME=" + home,
		"PATH=" + searchPath(runtime.GOOS),
		"DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/" + strconv.Itoa(os.Geteuid()) + "/bus",
	}
}

// searchPath has Homebrew first on macOS. There /usr/bin/git is a stub, which
// starts an older git or, without Apple's tools, opens a dialog to install them.
func searchPath(goos string) string {
	if goos == "darwin" {
		return "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:/run/current-system/sw/bin:/usr/bin:/bin"
	}
	return "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin"
}

// FixEnviron gives this process the resident's environment, and returns the one
// it had. On Windows, where programs need much of theirs, it changes nothing.
func FixEnviron(home string) (was []string) {
	was = os.Environ()
	if runtime.GOOS != "windows" {
		os.Clearenv()
		for _, variable := range FixedEnviron(home) {
			name, value, _ := strings.Cut(variable, "=")
			os.Setenv(name, value)
		}
	}
	return was
}
