package effect

import (
	"maps"
	"slices"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// Command is a program or function that a call would start, whether or not it has an effect.
type Command struct {
	Site        shell.Site
	Program     string // as in [Effect]
	Where, Host string
	Traits      []string // those of the wrappers around it

	in *program.Invocation
}

func (r *run) noteCommand() {
	r.Commands = append(r.Commands, Command{r.cmd.Site, r.name, r.where, r.host, r.traits, r.in})
}

// Args are the words after the program.
func (c Command) Args() []string { return texts(c.in.Args) }

// Input is the command as Rego sees it, in the manner of [Effect.Input].
func (c Command) Input() map[string]any {
	input := object{"program": c.Program, "args": list(c.Args())}
	input.text("where", c.Where)
	input.text("host", c.Host)
	input.set("traits", c.Traits)
	input.set("variables", slices.Collect(maps.Keys(c.in.Env)))
	input.flag("unknown", slices.ContainsFunc(c.in.Args, func(word value.Value) bool { return !word.Known() }))
	input.flag("operands", len(c.in.Operands) > 0)
	asks, _ := c.in.HelpOption()
	input.flag("only_asks", asks || c.in.IsDry())
	return input
}
