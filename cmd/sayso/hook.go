package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// softMemoryLimit makes the garbage collector run more often on the largest inputs.
const softMemoryLimit = 160 << 20

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Judge the call that a host sends on standard input",
		Long: `Read a host's payload on standard input and write the reply in the host's format.
Hosts start sayso-hook, which gives the same reply sooner.`,
		Example:   "  sayso hook claude < payload.json",
		Args:      cobra.ExactArgs(1),
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			host, err := hosts.Named(args[0])
			if err != nil {
				return err
			}
			_, err = os.Stdout.Write(answerDirectly(cmd, host))
			return err
		},
	}
}

func answerDirectly(cmd *cobra.Command, host hooks.Host) []byte {
	debug.SetMemoryLimit(softMemoryLimit)
	payload, readErr := readPayload(os.Stdin)
	home, err := hookHome(cmd.Flag("home").Value.String())
	if err = cmp.Or(err, readErr); err != nil {
		return app.Fault(host, payload, err)
	}
	a := app.New(home)
	replied := make(chan []byte, 1)
	go a.Hook(cmd.Context(), host, payload, wire.FixEnviron(a.Home), func(reply []byte) { replied <- reply })
	return <-replied
}

// account is the user's entry in the system's user database. Tests replace it.
var account = user.Current

// hookHome falls back on the user database, for a host that does not pass HOME on.
// It is not in package paths,
// since sayso-hook links that, and os/user would add to the time of every call.
func hookHome(pinned string) (string, error) {
	home, err := paths.Home(pinned)
	if errors.Is(err, paths.ErrNoHome) {
		if entry, unlisted := account(); unlisted == nil {
			return paths.Home(entry.HomeDir)
		}
	}
	return home, err
}

// readPayload gives up on a host that falls silent.
func readPayload(from io.Reader) ([]byte, error) {
	var payload []byte
	done := make(chan error, 1)
	go func() {
		var err error
		payload, err = wire.ReadPayload(from)
		done <- err
	}()
	select {
	case err := <-done:
		return payload, err
	case <-time.After(2 * wire.SilenceLimit):
		return nil, fmt.Errorf("the payload did not end within %v", 2*wire.SilenceLimit)
	}
}
