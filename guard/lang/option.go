package lang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// isGiven reports whether the program's command line may hold a word that passes the test.
func (e *evaluator) isGiven(test func(word string) bool) bool {
	e.spend(len(e.program.Args) / 8)
	return slices.ContainsFunc(e.program.Args, func(word value.Value) bool { return !word.Known() || test(word.Text) })
}

// isChosen reports whether the command line may name a subcommand.
func (e *evaluator) isChosen(name string) bool {
	return e.isGiven(func(word string) bool {
		return strings.ReplaceAll(word, "_", "-") == strings.ReplaceAll(name, "_", "-")
	})
}

// command is for a function that a decorator makes a subcommand. That of a module runs if the command line names it.
func (e *evaluator) command(name, f *object) *object {
	if e.scope.file.imported && !e.unlikely && (!name.Known() || e.isChosen(name.Text)) {
		e.later = append(e.later, func() { e.invoke(f, arguments{others: unknown(), anyNamed: len(e.program.Args) > 1}) })
	}
	return f
}

// runsAction reports whether the command line may choose the handler in Commander's program.command("name").action(handler).
func (e *evaluator) runsAction(call string) bool {
	_, rest, _ := strings.Cut(call[:max(0, strings.Index(call, ".action("))], ".command(")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \n'\"`", r) })
	return len(words) == 0 || e.isChosen(words[0])
}

// parserMethod computes the methods of Python's argparse; nil for any other. All parsers share one set of options.
func (e *evaluator) parserMethod(o *object, name string, args arguments) *object {
	switch first := args.at(0); name {
	case "add_argument":
		dest := first
		if long := slices.IndexFunc(args.list, func(o *object) bool { return strings.HasPrefix(o.Text, "--") }); long > 0 {
			dest = args.list[long]
		}
		dest = cmp.Or(args.named["dest"], dest)
		e.add(e.options.field(strings.ReplaceAll(strings.TrimLeft(dest.Text, "-"), "-", "_")), e.declared(args).each(func(o *object) *object {
			if convert := args.named["type"]; convert != nil && o.kind == plain && o.Known() {
				return e.invoke(convert, args.of(o))
			}
			return o
		}))
	case "add_subparsers":
		e.operands = -1
	case "add_parser":
		if first.Known() && args.named["aliases"] == nil {
			return first.as(option)
		}
	case "set_defaults":
		for dest, held := range args.named {
			if o.kind != option || e.isChosen(o.Text) {
				e.add(e.options.field(dest), held)
			}
		}
		return none()
	case "parse_args":
		if args.named["namespace"] == nil && (len(args.list) == 0 || first.kind == nothing || first.kind == list && len(e.contents(first).items) == len(e.program.Args)) {
			return unknown().as(option)
		}
	}
	return nil
}

// declared is the value that the command line gives to what add_argument declares.
func (e *evaluator) declared(args arguments) *object {
	words, open := e.program.Args, unknown().as(option)
	action := cmp.Or(args.named["action"], text("store")).Text
	takesOne := action == "store" && args.named["nargs"] == nil && args.others == nil
	if e.spend(len(words)); !strings.HasPrefix(args.at(0).Text, "-") {
		at := e.operands
		if e.operands++; !takesOne || !args.at(0).Known() || at < 0 || at >= len(words) ||
			slices.ContainsFunc(words[:at+1], func(w value.Value) bool { return !w.Known() || w.Glob || strings.HasPrefix(w.Text, "-") }) {
			e.operands = -1
			return open
		}
		return &object{Value: words[at]}
	}
	held := cmp.Or(args.named["default"], none())
	if action != "store" && action != "store_true" || args.others != nil {
		held = open
	}
	for i, word := range words {
		flag, attached, hasValue := strings.Cut(word.Text, "=")
		for _, name := range args.list {
			switch isLong := strings.HasPrefix(flag, "--"); {
			case takesOne && flag == name.Text && hasValue:
				held = &object{Value: word.With(attached)}
			case takesOne && flag == name.Text && i+1 < len(words):
				held = &object{Value: words[i+1]}
			case value.HasHole(flag + name.Text), isLong && strings.HasPrefix(name.Text, flag), // shortened, or one of several letters
				!isLong && strings.HasPrefix(flag, "-") && strings.Contains(flag, strings.TrimPrefix(name.Text, "-")):
				return open
			}
		}
	}
	return held
}
