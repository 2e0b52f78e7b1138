package shell

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// trap is code that is walked when its process ends, whatever its signal.
type trap struct {
	code value.Value
	at   Site

	// It also springs between commands: after each that fails, or after all.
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
		sh.life.traps = append(sh.life.traps, t)
	}
	return sh.succeeds()
}

func (sh *shell) spring(t trap) {
	at, springing := sh.at, sh.life.springing
	sh.at, sh.life.springing = t.at, true
	sh.eachWay(func() { sh.settle(sh.walkCode(t.code, t.at.Script)) })
	sh.at, sh.life.springing = at, springing
}

// springTraps goes on from all the states in which the process may end, and walks its traps.
func (sh *shell) springTraps() {
	life := sh.life
	if len(life.traps) == 0 {
		return
	}
	sh.exitFrom(sh.state)
	for i := 0; i < len(life.traps) && sh.step(); i++ {
		sh.state = life.trapped
		sh.spring(life.traps[i])
		sh.exitFrom(sh.state)
	}
	if !sh.stopped {
		sh.state = life.trapped
	}
	life.traps = nil
}

// springOnReturn walks the traps from an index on, which a function has set: zsh runs EXIT when it returns.
func (sh *shell) springOnReturn(from int, result *outcome) {
	if !sh.mayBeZsh() || sh.life.springing || from >= len(sh.life.traps) {
		return
	}
	sh.settle(*result)
	for _, t := range sh.life.traps[from:] {
		sh.spring(t)
	}
	*result = sh.joinOutcomes(*result, sh.mayFail())
}

// springBetween walks the traps that follow a command with the given outcome.
func (sh *shell) springBetween(result *outcome) {
	mayFollow := func(t trap, s *state) {
		sh.state = *s
		sh.spring(t)
		*s = sh.join(*s, sh.state)
	}
	for _, t := range sh.life.traps {
		if sh.life.springing || !sh.spend(1) {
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
