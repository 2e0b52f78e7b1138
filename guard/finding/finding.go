// Package finding pairs a rule with the effect that met it.
package finding

import (
	"slices"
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

// Options are those of the command, sorted, each as "name" or, where its value can be told, "name=value".
// A repeatable act has none, since the rules have proved that its options change nothing, and neither has a query.
// They are nil for an effect on a file or a host, which does not carry its command's words.
func (f Finding) Options() []string {
	options, e, command := []string{}, f.Effect, f.Command()
	switch {
	case f.RepeatableAct() != "" && e.Path == nil, e.Kind == "query":
		return options
	case e.System == "" && e.Kind != "push" && e.Kind != "kill":
		return nil
	}
	for i, arg := range e.Args {
		if len(arg) < 2 || arg[0] != '-' || arg == "--" || strings.ContainsAny(strings.Split(arg, "=")[0], " \n") {
			continue
		}
		// Where the command holds its operands, any other word is a value.
		if rest := e.Args[i+1:]; e.System != "" && len(rest) > 0 && !strings.Contains(arg, "=") && !strings.HasPrefix(rest[0], "-") && !slices.Contains(command, rest[0]) {
			arg += "=" + rest[0]
		}
		options = append(options, arg)
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// RepeatableAct names the act, if the rules have marked the finding as one that a standing yes or a plain request may settle.
func (f Finding) RepeatableAct() string {
	for _, mark := range f.Effect.Marks {
		if act, ok := strings.CutPrefix(mark, "repeatable "+f.ID+" "); ok && f.Layer == "" && f.Level == rules.Broad {
			return act
		}
	}
	return ""
}
