package paths

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// ErrNoHome means that neither --home nor the environment names the home folder.
var ErrNoHome = errors.New("the home folder is not known: set HOME, or give --home")

// Home returns pinned, the value of --home, or else the user's home folder.
func Home(pinned string) (string, error) {
	home := pinned
	if home == "" {
		home, _ = os.UserHomeDir() // its one error is that the variable is empty
	}
	if home == "" {
		return "", ErrNoHome
	}
	if !filepath.IsAbs(home) {
		return "", errors.New("the home folder is not an absolute path: " + home)
	}
	return filepath.Clean(home), nil
}

// Config holds the user's settings, rules and keys.
func Config(home string) string { return filepath.Join(home, ".config", "sayso") }

// State holds the ledger, the grants and what the human has trusted.
func State(home string) string { return filepath.Join(home, ".local", "state", "sayso") }

// Sockets holds the residents' sockets.
func Sockets(home string) string { return filepath.Join(State(home), "run") }

// System holds the settings that an administrator made for every user.
func System() string {
	if runtime.GOOS == "windows" {
		return `C:\ProgramData\sayso`
	}
	return "/etc/sayso"
}

// Program returns the path of the named program in the same folder as the program beside.
func Program(beside, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(filepath.Dir(beside), name)
}
