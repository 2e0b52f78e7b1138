package lang

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

const maxName = 200

// computed stands in a name for a member that is chosen as the code runs: "os.?".
const computed = "?"

type arguments struct {
	list  []object
	named map[string]object
	start int // the first token of the call
}

func (a *arguments) name(name string, o object) {
	if a.named == nil {
		a.named = map[string]object{}
	}
	a.named[name] = o
}

// at is the argument at a position, or an unknown one.
func (a arguments) at(i int) object {
	if i < len(a.list) {
		return a.list[i]
	}
	return unknown()
}

func (a arguments) from(i int) arguments {
	a.list = a.list[min(i, len(a.list)):]
	return a
}

// arguments reads the arguments of the call that began at an index.
func (w *walker) arguments(start int) arguments {
	args := arguments{start: start}
	switch {
	case w.peek().is("("):
		w.group(func() {
			if w.comprehension() {
				args.list = []object{listOf(w.expression().alternatives()...)}
			} else {
				args.list = w.items(&args)
			}
		})
	case w.peek().is(template) && w.javascript: // tag`text`
		args.list = []object{w.primary()}
	case w.startsValue() || w.peek().is("<") && w.perl || w.peek().is("[") && w.tokens[w.at-1].end < w.peek().start:
		for ok := true; ok; ok = w.accept(",") || w.perl && w.startsValue() {
			args.list = w.item(args.list, &args)
		}
	}
	for i := 0; i < len(args.list) && w.javascript; i++ {
		if args.list[i].kind == class {
			continue
		}
		w.spend(len(args.list[i].fields))
		for name, o := range args.list[i].fields {
			args.name(name, o)
		}
	}
	return args
}

// invoke calls an object.
func (w *walker) invoke(callee object, args arguments) object {
	return callee.each(func(callee object) object {
		switch {
		case callee.function != nil:
			return w.follow(callee.function, args, unknown())
		case callee.kind == class:
			for _, name := range []string{"__init__", "constructor"} {
				if f := callee.fields[name].function; f != nil {
					w.follow(f, args, unknown())
				}
			}
			return callee
		case callee.name == "":
			w.callBack(args, callee)
			return unknown(callee)
		}
		if o, isBuiltin := w.collectionFunction(callee.name, args); isBuiltin {
			return o
		}
		return forEach(args.list, func(list []object) object {
			args.list = list
			if o, isBuiltin := w.builtin(callee.name, args); isBuiltin {
				return o
			}
			return w.report(Call{Name: callee.name}, args)
		})
	})
}

// callMethod reads the arguments of a method and calls it.
func (w *walker) callMethod(start int, receiver object, name string) object {
	end := w.at - 2 // of the receiver
	args := w.arguments(start)
	if name == "endswith" && end == start+1 {
		w.narrow(start, join([]object{text("*"), args.at(0)}, ""))
	}
	if grown, grows := grow(receiver, name, args); grows {
		w.store(start, end, grown)
		return grown
	}
	if changed, changes := w.mutate(receiver, name, args); changes {
		w.store(start, end, changed)
	}
	return receiver.each(func(o object) object {
		field, isField := o.fields[name]
		switch callable := o.name != "" || o.function != nil; {
		case isField && (field.function != nil || field.name != ""):
			return w.invoke(field, args)
		case callable && w.javascript && name == "call":
			return w.invoke(o, args.from(1))
		case callable && w.javascript && name == "apply":
			args.list = spread(args.at(1))
			return w.invoke(o, args)
		case callable && w.javascript && name == "bind":
			return o
		case o.name != "" && name != "then":
			return w.invoke(w.member(o, name), args)
		}
		return forEach(args.list, func(list []object) object {
			args.list = list
			if result, isBuiltin := w.builtinMethod(o, name, args); isBuiltin {
				return result
			}
			call := Call{Name: "." + name, Receiver: o.Value, Origin: o.origin}
			if o.kind == pathObject {
				call.Name = "Path" + call.Name
			} else if o.origin != nil {
				call.Name = o.origin.Name + "()" + call.Name
			}
			return w.report(call, args)
		})
	})
}

// report tells the machine of a call, in each folder that the code may be in.
func (w *walker) report(call Call, args arguments) object {
	return w.dir.each(func(dir object) object {
		call.Dir = dir.Text
		return w.reportOnce(call, args)
	})
}

func (w *walker) reportOnce(call Call, args arguments) object {
	call.Text = w.written(args.start)
	call.Args = make([]Arg, 0, len(args.list))
	for i := range args.list {
		if args.list[i].function == nil {
			call.Args = append(call.Args, w.charge(args.list[i]).arg())
		}
	}
	if args.named != nil {
		call.Named = make(map[string]Arg, len(args.named))
		for name, o := range args.named {
			call.Named[name] = w.charge(o).arg()
		}
	}
	if w.spend(8); w.err != nil {
		return unknown()
	}
	result, known := w.machine.Call(call)
	for i := 0; i < len(w.starred) && !known && !strings.Contains(call.Name, "."); i++ {
		starred := call
		starred.Name = w.starred[i] + call.Name
		result, known = w.machine.Call(starred)
		w.spend(8)
	}
	if !known {
		result = unknownResult(call.Receiver, args)
		w.callPassedFunction(args)
	}
	o := object{Value: result, origin: call.Origin}
	if o.origin == nil && call.Name[0] != '.' {
		o.origin = &call
	}
	w.callBack(args, o)
	return o
}

// unknownResult guesses where the result of an unknown call came from. Data
// flows through it; options and single variables are taken to be settings, such
// as a client's key, that the result does not repeat.
func unknownResult(receiver value.Value, args arguments) value.Value {
	from := []object{{Value: receiver}}
	for _, o := range args.list {
		if o.fields == nil && o.Sources != nil {
			o.Sources = slices.DeleteFunc(slices.Clone(o.Sources), func(s value.Source) bool { return s.Kind == value.Variable })
			from = append(from, o)
		}
	}
	return unknown(from...).Value
}

// member evaluates access to a field, an attribute or an environment variable.
func (w *walker) member(o object, name string) object {
	return o.each(func(o object) object {
		field, isField := o.fields[name]
		switch {
		case isField:
			return field
		case o.kind == environment:
			return w.getenv(text(name))
		case o.name != "" && len(o.name) < maxName:
			return w.global(o.name + "." + name)
		case o.kind == pathObject:
			return pathMember(o, name)
		case name == "length" || name == "status_code" || name == "status" || name == "returncode":
			return unknown()
		}
		part := unknown(o)
		part.origin = o.origin
		return part
	})
}

func (w *walker) getenv(name object) object {
	if o, set := w.env[name.Text]; set {
		return o
	}
	if !name.Known() {
		return object{Value: value.From(value.Source{Kind: value.Secret, Name: "any variable of the environment"})}
	}
	return object{Value: w.machine.Getenv(name.Text)}
}

func (w *walker) stdin() object { return object{Value: w.program.Stdin} }

// global resolves a name that the code did not define.
func (w *walker) global(name string) object {
	if w.javascript {
		name = canonicalJavaScript(name)
	}
	for _, prefix := range []string{"builtins.", "__builtins__.", "globalThis.", "global.", "Kernel.", "CORE."} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "True", "true", "False", "false":
		return text(strings.ToLower(name))
	case "None", "null", "undefined", "nil":
		return unknown().as(nothing)
	case "os.environ", "process.env", "Deno.env", "Bun.env", "ENV", "$ENV", "%ENV", "$_ENV", "ENVIRON":
		return object{Value: value.From(value.Source{Kind: value.Environment}), kind: environment}
	case "sys.stdin", "process.stdin", "Bun.stdin", "STDIN", "$stdin", "ARGF", "$_":
		return w.stdin()
	case "os.sep", "os.path.sep", "path.sep":
		return text("/")
	case "os.devnull":
		return text("/dev/null")
	case "sys.executable":
		return text("python3")
	case "process.execPath":
		return text("node")
	case "__file__", "__filename", "__FILE__", "import.meta.url", "import.meta.filename":
		return w.file()
	case "__dirname", "__DIR__", "import.meta.dirname", "import.meta.dir":
		return parentOf(w.file())
	case "sys.argv":
		return w.argv(w.file())
	case "process.argv":
		if w.program.File == "" {
			return w.argv(text("node"))
		}
		return w.argv(text("node"), w.file())
	case "ARGV", "@ARGV", "$ARGV", "Deno.args":
		return w.argv()
	}
	o := unknown()
	if !w.sigils || wordLength(name) > 0 {
		o.name = name
	}
	return o
}

// canonicalJavaScript gives one name to a function's blocking and promised forms.
func canonicalJavaScript(name string) string {
	for _, suffix := range []string{"Sync", ".promises", ".default", ".posix"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if name == "fs-extra" || name == "graceful-fs" {
		return "fs"
	}
	return name
}

func (w *walker) file() object {
	if w.program.File == "" {
		return unknown()
	}
	return text(w.program.File)
}

func (w *walker) argv(words ...object) object {
	for _, arg := range w.program.Args {
		words = append(words, object{Value: arg})
	}
	return listOf(words...)
}
