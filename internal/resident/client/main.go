package client

import (
	"os"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/internal/resident/wire"
)

const usage = `Usage: sayso-hook HOST [--home DIR]

Reads a host's payload on standard input and writes the reply.
"sayso install" registers it; "sayso help" says more.
`

// exitBlock is the one failing exit status at which every host stops the call.
const exitBlock = 2

// Main is sayso-hook. It returns the exit status.
func Main(args []string) int {
	host, home, ok := parse(args)
	payload := sync.OnceValue(readPayload)
	// Hosts that import Claude Code's entry drop its arguments. sayso tells them apart by the payload.
	if len(args) == 0 && isPiped() && wire.Event(payload()) != "" {
		host, ok = "claude", true
	}
	if !ok {
		os.Stderr.WriteString(usage)
		return exitBlock
	}
	reply, err := ask(host, home, payload)
	if err != nil && wire.IsResult(payload()) { // after a call there is nothing left to block
		reply, err = wire.Withhold(host, payload(), err.Error()), nil
	}
	if err == nil && len(reply) > 0 {
		_, err = os.Stdout.Write(reply)
	}
	if err != nil {
		os.Stderr.WriteString("sayso could not judge this call, so it is blocked: " + err.Error() + "\n" +
			`Tell the human. To mend it, put sayso and sayso-hook back in one folder and run "sayso install";` +
			" to do without the guard, delete the sayso-hook entry from the host's settings.\n")
		return exitBlock
	}
	return 0
}

func isPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

// parse does without package flag, which would add to the time of every call.
func parse(args []string) (host, home string, ok bool) {
	for i := 0; i < len(args); i++ {
		switch value, joined := strings.CutPrefix(args[i], "--home="); {
		case joined:
			home = value
		case args[i] == "--home" && i+1 < len(args):
			i++
			home = args[i]
		case host == "" && !strings.HasPrefix(args[i], "-"):
			host = args[i]
		default:
			return "", "", false
		}
	}
	return host, home, host != ""
}
