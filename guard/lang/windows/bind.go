package windows

import (
	"maps"
	"slices"
	"strings"
)

// A signature lists a command's parameters in lower case.
type signature struct{ positional, named, switches []string }

// parseSignature reads "POSITIONAL | NAMED | SWITCHES", and adds the parameters that every cmdlet has.
func parseSignature(text string) signature {
	parts := strings.Split(text+"||", "|")
	return signature{
		positional: strings.Fields(parts[0]),
		named: strings.Fields(parts[1] + " erroraction warningaction informationaction progressaction errorvariable warningvariable" +
			" informationvariable outvariable outbuffer pipelinevariable credential"),
		switches: strings.Fields(parts[2] + " verbose debug whatif confirm"),
	}
}

// shortName returns the parameter that an alias stands for. It counts where the cmdlet has no parameter of that name.
func shortName(name string) string {
	const aliases = " ea=erroraction wa=warningaction infa=informationaction proga=progressaction ev=errorvariable wv=warningvariable" +
		" iv=informationvariable ov=outvariable ob=outbuffer pv=pipelinevariable vb=verbose db=debug wi=whatif cf=confirm lp=literalpath" +
		" pspath=literalpath path=filepath type=itemtype target=value args=argumentlist s=recurse r=recurse re=recurse d=depth fi=filter fil=filter" +
		" ad=directory af=file head=totalcount first=totalcount last=tail "
	_, rest, _ := strings.Cut(aliases, " "+name+"=")
	full, _, _ := strings.Cut(rest, " ")
	return full
}

// complete returns the parameter that an option names, or "" if it names none or several.
func (s signature) complete(option string) string {
	given := strings.ToLower(option[1:])
	all := slices.Concat(s.positional, s.named, s.switches)
	for _, name := range []string{given, shortName(given)} {
		if slices.Contains(all, name) {
			return name
		}
	}
	all = slices.DeleteFunc(all, func(name string) bool { return !strings.HasPrefix(name, given) })
	if len(all) > 1 { // a command's own parameters outrank the common ones
		common := parseSignature("")
		all = slices.DeleteFunc(all, func(name string) bool {
			return slices.Contains(common.named, name) || slices.Contains(common.switches, name)
		})
	}
	if len(all) != 1 {
		return ""
	}
	return all[0]
}

// A binding is the arguments of a call, by parameter.
type binding struct {
	values map[string]choice
	extra  []choice // what no parameter takes, options included
	open   bool     // it may have any further arguments
}

func (s signature) bind(args []argument) binding {
	b := binding{values: map[string]choice{}}
	var rest []choice
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.option == "" {
			rest = append(rest, arg.value)
			continue
		}
		switch name := s.complete(arg.option); {
		case arg.option == "--":
		case arg.option == anyOptions:
			b.open = true
		case name == "":
			rest = append(rest, choice{{Value: text(arg.option).Value, sort: anOption}})
			if arg.value != nil {
				rest = append(rest, arg.value)
			}
		case arg.value != nil:
			b.values[name] = arg.value
		case slices.Contains(s.switches, name):
			b.values[name] = choice{text("$true")}
		case i+1 < len(args) && args[i+1].value != nil:
			i++
			b.values[name] = args[i].value
		}
	}
	free := slices.DeleteFunc(slices.Clone(s.positional), func(name string) bool {
		return b.has(name) || strings.HasSuffix(name, "path") && name == s.positional[0] && b.has("literalpath")
	})
	for _, c := range rest {
		if len(free) == 0 || c[0].sort == anOption {
			b.extra = append(b.extra, c)
		} else {
			b.values[free[0]], free = c, free[1:]
		}
	}
	return b
}

func (b binding) has(name string) bool { return b.values[name] != nil }

// may reports whether a switch may be on.
func (b binding) may(name string) bool {
	return b.open || slices.ContainsFunc(b.values[name], func(o object) bool { return o.Text != "$false" })
}

// isOn reports whether a switch is sure to be on.
func (b binding) isOn(name string) bool {
	return len(b.values[name]) == 1 && b.values[name][0].Text == "$true"
}

func (b binding) everything() []object {
	all := slices.Concat(b.extra...)
	for _, name := range slices.Sorted(maps.Keys(b.values)) {
		all = append(all, b.values[name]...)
	}
	return all
}

// items lists every item that a parameter may have.
func (b binding) items(name string) (items []object) {
	for _, o := range b.values[name] {
		items = append(items, o.flat()...)
	}
	return items
}
