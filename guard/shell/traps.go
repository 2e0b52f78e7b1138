package shell

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// trap is code that is walked when its process ends, whatever its signal.
type trap struct {
	code value.Value
	at   Site

	// An ERR trap also runs after each command that fails, and a DEBUG trap after every command.
	onFailure, always bool
}

func (sh *shell) trap(args []word) outcome {
	options, args := splitOptions(args)
	if options != "" || len(args) == 0 {
		sh.print(stdout, value.From())
	} else if len(args) > 1 && args[0].Text != "-" {
		t := trap{code: args[0].Value, at: sh.at}
		for _, signal := range args[1:] {
			t.onFailure = t.onFailure || strings.EqualFold(signal.Text, "ERR") || signal.Text == "ZERR"
			t.always = t.always || strings.EqualFold(signal.Text, "DEBUG") || !signal.Known()
		}
		sh.exits.traps = append(sh.exits.traps, t)
	}
	return sh.succeeds()
}

func (sh *shell) walkTrap(t trap) {
	at, inTrap := sh.at, sh.exits.inTrap
	sh.at, sh.exits.inTrap = t.at, true
	sh.eachWay(func() { sh.continueFrom(sh.walkCode(t.code, t.at.Script)) })
	sh.at, sh.exits.inTrap = at, inTrap
}

// walkExitTraps walks the traps, starting from the join of all states in which the process may exit.
func (sh *shell) walkExitTraps() {
	exits := sh.exits
	if len(exits.traps) == 0 {
		return
	}
	sh.exitFrom(sh.state)
	for i := 0; i < len(exits.traps) && sh.step(); i++ {
		sh.state = exits.trapped
		sh.walkTrap(exits.traps[i])
		sh.exitFrom(sh.state)
	}
	if !sh.stopped {
		sh.state = exits.trapped
	}
	exits.traps = nil
}

// walkReturnTraps walks the traps from an index on, which a function has set: zsh runs EXIT when it returns.
func (sh *shell) walkReturnTraps(from int, result *outcome) {
	if !sh.mayBeZsh() || sh.exits.inTrap || from >= len(sh.exits.traps) {
		return
	}
	sh.continueFrom(*result)
	for _, t := range sh.exits.traps[from:] {
		sh.walkTrap(t)
	}
	*result = sh.joinOutcomes(*result, sh.mayFail())
}

// walkCommandTraps walks the traps that follow a command with the given outcome.
func (sh *shell) walkCommandTraps(result *outcome) {
	mayFollow := func(t trap, s *state) {
		sh.state = *s
		sh.walkTrap(t)
		*s = sh.join(*s, sh.state)
	}
	for _, t := range sh.exits.traps {
		if sh.exits.inTrap || !sh.spend(1) {
			return
		}
		if t.always {
			mayFollow(t, &result.ok)
		}
		if (t.always || t.onFailure && !sh.tested) && result.failed.dead <= result.ok.dead {
			mayFollow(t, &result.failed)
		}
	}
}
