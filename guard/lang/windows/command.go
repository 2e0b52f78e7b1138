package windows

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// maxCalls is how many combinations of one command's arguments are reported.
const maxCalls = 256

// An argument is a value, an option, or an option with a value after its colon.
type argument struct {
	option string
	value  choice
}

// invocation is a command whose words have been evaluated.
type invocation struct {
	name   string
	args   []argument
	input  choice // nil when nothing is piped in
	dotted bool   // it runs in the caller's scope
	source string
}

func (r *reader) command(n *node, input choice) choice {
	if len(n.kids) == 0 {
		return nothing()
	}
	names := r.evaluate(n.kids[0])
	lists := [][]argument{nil}
	for _, kid := range n.kids[1:] {
		if kid.kind != splat {
			arg := argument{}
			if kid.kind != option {
				arg.value = r.evaluate(kid)
			} else if arg.option = kid.text; kid.kids != nil {
				arg.value = r.evaluate(kid.kids[0])
			}
			for i := range lists {
				lists[i] = append(lists[i], arg)
			}
			continue
		}
		spread, before := r.evaluate(kid.kids[0]), lists
		if lists = nil; len(spread)*len(before) > maxChoices {
			spread = choice{unknown(spread...)}
		}
		for _, o := range spread {
			for _, list := range before {
				lists = append(lists, slices.Concat(list, splatted(o)))
			}
		}
	}
	return forAny(r, lists, func(args []argument) choice {
		return forAny(r, names, func(name object) choice {
			return r.dispatch(name, invocation{name: name.asString().Text, args: args, input: input, dotted: n.text == ".", source: n.source})
		})
	})
}

// anyOptions stands for the options that an unknown splat may hold.
const anyOptions = "-" + value.Unknown

func splatted(o object) (args []argument) {
	for i, key := range o.keys {
		args = append(args, argument{option: "-" + key, value: choice{o.items[i]}})
	}
	if o.sort == aTable {
		return args
	}
	for _, item := range o.elements() {
		if item.isUnknown() {
			args = append(args, argument{option: anyOptions})
		}
		if item.sort == anOption {
			args = append(args, argument{option: item.Text})
		} else {
			args = append(args, argument{value: choice{item}})
		}
	}
	return args
}

// dispatch runs whatever a name may stand for.
func (r *reader) dispatch(name object, in invocation) choice {
	if name.sort == aBlock {
		return r.callBlock(name.code, in)
	} else if r.isCmd {
		return r.cmdCommand(in)
	}
	lower := strings.ToLower(in.name)
	if module, bare, found := strings.Cut(lower, `\`); found && strings.HasPrefix(module, "microsoft.powershell.") {
		lower, in.name = bare, bare
	}
	return forAny(r, r.get("alias:"+lower), func(alias object) choice {
		if r.depth += 50; r.spend(1) && !alias.isUnknown() {
			in.name = alias.Text
			defer func() { r.depth -= 50 }()
			return r.dispatch(alias, in)
		}
		r.depth -= 50
		defined := r.get("function:" + lower)
		if fullName(lower) != lower { // an alias outranks a function, where the system has it
			defined = defined.or(unknown())
		}
		return forAny(r, defined, func(f object) choice {
			if f.sort == aBlock {
				return r.callBlock(f.code, in)
			}
			return r.external(name, in)
		})
	})
}

// external runs a cmdlet, a script or a program.
func (r *reader) external(name object, in invocation) choice {
	r.noteOutVariables(in)
	if output, isBuiltIn := r.cmdlet(in); isBuiltIn {
		return output
	}
	if strings.HasSuffix(strings.ToLower(in.name), ".ps1") {
		return r.runScript(name, in)
	}
	output := nothing()
	for _, arg := range in.args {
		output = output.followedBy(r.runBlocksIn(arg.value, in.input))
	}
	return r.program(name, in).followedBy(output)
}

// noteOutVariables is for the common parameters that name a variable to fill.
func (r *reader) noteOutVariables(in invocation) {
	for i, arg := range in.args {
		option := strings.ToLower(arg.option)
		if option == "-ov" || option == "-ev" || option == "-wv" || option == "-iv" || option == "-pv" ||
			strings.HasPrefix(option, "-outv") || strings.HasPrefix(option, "-pipelinev") || strings.HasSuffix(option, "variable") && !strings.HasPrefix(option, "--") {
			if arg.value == nil && i+1 < len(in.args) {
				arg = in.args[i+1]
			}
			r.setNamed("", arg.value, choice{unknown(in.input...)})
		}
	}
}

// setNamed sets the variable whose name is a value. With a name that is not known, it may be any.
func (r *reader) setNamed(prefix string, names, to choice) {
	if len(names) == 1 && names[0].sort == aString && names[0].Known() && !strings.ContainsAny(names[0].Text, "*?[") {
		r.set(prefix+strings.ToLower(strings.TrimPrefix(names[0].Text, "+")), to)
	} else if names != nil {
		r.forget()
	}
}

// program reports a command with its words as they come.
func (r *reader) program(name object, in invocation) (output choice) {
	var values []choice
	for _, arg := range in.args {
		if arg.value != nil {
			values = append(values, arg.value)
		}
	}
	for _, objects := range combinations(maxChoices, values) {
		call := lang.Call{Name: r.programName(name, in), Receiver: piped(in.input), Text: in.source}
		for _, arg := range in.args {
			var words []value.Value
			if arg.value != nil {
				words, objects = r.words(objects[0]), objects[1:]
			}
			if arg.option != "" && arg.value != nil {
				joined := value.Join(words, ",")
				words = []value.Value{joined.With(arg.option + ":" + joined.Text)}
			} else if arg.option != "" && arg.option != anyOptions {
				words = []value.Value{value.Of(arg.option)}
			}
			for _, word := range words {
				if !isUnsureWhatIf(word.Text) {
					call.Args = append(call.Args, lang.Arg{Value: word})
				}
			}
		}
		output = output.or(r.report(call)...)
	}
	return output
}

func (r *reader) programName(name object, in invocation) string {
	if name.Glob {
		return value.Unknown
	}
	return r.withHome(value.Of(slashed(in.name))).Text
}

func isUnsureWhatIf(word string) bool {
	option, setting, hasSetting := strings.Cut(strings.ToLower(word), ":")
	return hasSetting && isOneOf(option, "-wh", "-wha", "-what", "-whati", "-whatif") && setting != "$true"
}

// words are the arguments that a program gets for an object.
func (r *reader) words(o object) (words []value.Value) {
	for _, item := range o.flat() {
		switch {
		case item.sort == aBlock:
			words = append(words, value.Of("{}")) // it has been run
		case item.sort > aFile:
			words = append(words, unknown(item).Value)
		case r.isCmd && strings.HasPrefix(item.Text, `\`):
			words = append(words, pathLike(item.With(r.onDrive(slashed(item.Text)))))
		default:
			words = append(words, pathLike(r.withHome(item.Value)))
		}
	}
	return words
}

// pathLike spells a word as a path, unless it looks like prose or code.
func pathLike(word value.Value) value.Value {
	if start := word.Text[:min(3, len(word.Text))]; !strings.ContainsAny(word.Text, " \n") || strings.ContainsAny(start, `/\`) {
		word.Text, word.Glob = slashed(word.Text), word.Glob || strings.Contains(word.Text, "*")
	}
	return word
}

func (r *reader) withHome(word value.Value) value.Value {
	if rest, found := strings.CutPrefix(word.Text, "~"); found && !r.isCmd && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		word.Text = r.inherited("home").Text + rest
	}
	return word
}

// piped is a stream as text, a line an item.
func piped(stream choice) value.Value {
	var lines []value.Value
	for _, o := range stream {
		for _, item := range o.flat() {
			if item.sort > aFile {
				item = unknown(item)
			}
			lines = append(lines, item.Value)
		}
	}
	return value.Join(lines, "\n")
}

// report tells the session of a call in each folder that the shell may be in, and returns what it puts out.
func (r *reader) report(call lang.Call) (output choice) {
	for _, dir := range r.get(location) {
		output = output.or(r.reportIn(dir.Text, call)...)
	}
	return output
}

func (r *reader) reportIn(dir string, call lang.Call) choice {
	if !r.spend(32 + len(r.state[0]) + len(call.Args) + len(call.Receiver.Text)/16) {
		return choice{unknown()}
	}
	if dir != r.start {
		call.Dir = dir
	}
	result, known := r.session.Start(call, r.environment())
	if !known {
		from := []value.Value{call.Receiver}
		for _, arg := range call.Args {
			from = append(from, arg.Value)
		}
		return choice{{Value: value.From(value.Sources(from...)...)}}
	}
	var lines []object
	for line := range strings.Lines(result.Text) {
		lines = append(lines, object{Value: result.With(strings.TrimSuffix(line, "\n")), some: result.Glob})
	}
	return choice{collected(lines)}
}
