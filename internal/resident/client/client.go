// Package client is the inside of sayso-hook. It hands a call to the resident,
// starting one when there is none, and failing that to "sayso hook".
//
// It runs before every tool call, so it links neither OPA, net nor fmt.
package client

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// ask returns the reply to a host's payload. pinnedHome may be empty.
// It changes the process's working folder.
func ask(host, pinnedHome string, payload func() []byte) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	sayso := paths.Program(self, "sayso")
	// Without a home it is for "sayso hook" to find one, or to say so in the host's own terms.
	if home, err := paths.Home(pinnedHome); err == nil {
		if reply, err := askResident(sayso, host, home, payload); err == nil {
			return reply, nil
		}
	}
	return askDirectly(sayso, host, pinnedHome, payload())
}

// askDirectly holds the output back, so that a crash leaves no half reply.
func askDirectly(sayso, host, pinnedHome string, payload []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), wire.Deadline+time.Second)
	defer cancel()
	hook := exec.CommandContext(ctx, sayso, "hook", "--home="+pinnedHome, "--", host)
	hook.Stdin, hook.WaitDelay = bytes.NewReader(payload), time.Second
	reply, err := hook.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := bytes.Cut(failed.Stderr, []byte("\n"))
		return nil, errors.New(sayso + " failed (" + failed.Error() + "): " + string(complaint))
	}
	return reply, err
}
