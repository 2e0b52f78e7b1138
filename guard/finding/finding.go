// Package finding pairs a rule with the effect that met it.
package finding

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/rules"
)

// Finding is one rule met by one effect.
type Finding struct {
	rules.Rule
	Effect effect.Effect
}

// Key is the same for every spelling of one effect on one target.
func (f Finding) Key() string {
	if path := f.Effect.Path; path != nil && path.Contents {
		return f.ID + "\x00" + value.Show(path.Named())
	}
	return f.ID + "\x00" + f.Effect.Target()
}

// Command is the program and its subcommand, without options. Where operands say what is done, they follow.
func (f Finding) Command() []string {
	e := f.Effect
	switch {
	case e.System == "" && e.Kind != "kill" && e.Kind != "query":
		return strings.Fields(e.Program)
	case strings.HasPrefix(e.Name+" ", e.Program+" "):
		return strings.Fields(e.Name)
	default:
		return strings.Fields(e.Program + " " + e.Name)
	}
}
