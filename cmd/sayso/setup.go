package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/paths"
)

// hookPath returns the path of the sayso-hook beside the running program, in a form that survives upgrades.
func hookPath() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	hook := paths.Program(self, hooks.Program)
	// "go run" builds one program into a folder of its own, so it never gets past this.
	if _, err := exec.LookPath(hook); err != nil {
		return "", fmt.Errorf("there is no %s, and a hook that is missing blocks every tool; "+
			"`go run` will not do: put both programs where they will stay, as `go install ./cmd/...` does", hook)
	}
	// A package manager's link on PATH outlives the versioned folder that it points into.
	if link, err := exec.LookPath(hooks.Program); err == nil && filepath.IsAbs(link) {
		if target, _ := filepath.EvalSymlinks(link); target == hook {
			return link, nil
		}
	}
	return hook, nil
}

// portableHook returns the hook's bare name, for settings that several machines share.
func portableHook() (string, error) {
	if _, err := exec.LookPath(hooks.Program); err != nil {
		return "", fmt.Errorf("%s is not on PATH, so a host would not find it", hooks.Program)
	}
	return hooks.Program, nil
}

// hostChange installs or uninstalls, and returns a line for each thing it did.
type hostChange func(hooks.Host, hooks.Setup) ([]string, error)

// applyToHosts makes a change in each host, and writes what was done. One host's
// failure does not stop the others. Parallel runs take turns.
func applyToHosts(change hostChange, hosts []hooks.Host, setup hooks.Setup, out io.Writer) error {
	state := paths.State(setup.Home)
	if err := os.MkdirAll(state, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(state, "install.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	var failures []error
	for _, host := range hosts {
		lines, err := change(host, setup)
		for _, line := range lines {
			fmt.Fprintf(out, "%s: %s\n", host.Name(), mask.Terminal(line))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", host.Name(), err))
		}
	}
	return errors.Join(failures...)
}
