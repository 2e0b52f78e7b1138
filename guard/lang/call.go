package lang

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
	"github.com/sayso-guard/sayso/guard/value"
)

// knownCallSteps is the cost of a call that the machine works out.
const knownCallSteps = 100

type arguments struct {
	list     []*object
	loose    bool // the list has a part of unknown length
	named    map[string]*object
	others   *object // what a parameter gets that is given nothing
	anyNamed bool    // one that has a default may get that too
	text     string  // of the whole call
	method   string
	unlikely bool // nothing says that the functions among them are called
}

func (a *arguments) name(name string, o *object) {
	if a.named == nil {
		a.named = map[string]*object{}
	}
	a.named[name] = o
}

// at is the argument at a position, or an unknown one.
func (a arguments) at(i int) *object {
	if i < len(a.list) {
		return a.list[i]
	}
	return unknown()
}

func (a arguments) from(i int) arguments {
	a.list = a.list[min(i, len(a.list)):]
	return a
}

// of is another call in the same place.
func (a arguments) of(list ...*object) arguments { return arguments{list: list, text: a.text} }

func (a arguments) namedInOrder() (all []*object) {
	for _, name := range slices.Sorted(maps.Keys(a.named)) {
		all = append(all, a.named[name])
	}
	return all
}

// keywords is a dict of the named arguments.
func (e *evaluator) keywords(args arguments) *object {
	o := e.make(dict)
	for _, name := range slices.Sorted(maps.Keys(args.named)) {
		e.store(o, text(name), args.named[name])
	}
	if args.others != nil {
		e.store(o, unknown(), args.others)
	}
	return o
}

// nameFields makes the fields of a dict named arguments.
func (e *evaluator) nameFields(args *arguments, options *object) {
	for _, o := range options.usable() {
		if o.kind != dict || o.rest != nil && o.rest.held != nil {
			args.others, args.anyNamed = unknown(o), true
		}
		for i := 0; o.kind == dict && i < len(o.keys); i++ {
			if held := e.own(o, o.keys[i]); held != nil {
				e.spend(4)
				args.name(o.keys[i], e.charge(oneOf(args.named[o.keys[i]], held)))
			}
		}
	}
}

// items evaluates arguments or the items of a list, to the sequences that they may be. Those with a name go to args.
func (e *evaluator) items(nodes []*tree.Node, args *arguments) *object {
	all, run := sequenceOf(false), []*object(nil)
	for _, n := range nodes {
		switch {
		case n.Is(tree.Pair) && n.Kids[0] != nil:
			args.name(n.Kids[0].Text, e.eval(n.Kids[1]))
		case n.Is(tree.Spread) && n.Text == "**":
			e.nameFields(args, e.eval(n.Kids[0]))
		case n.Is(tree.Spread):
			all, run = e.merge(nil, concat(concat(all, sequenceOf(false, run...)), e.contents(e.eval(n.Kids[0])))), nil
		case n == nil:
			run = append(run, none())
		default:
			run = append(run, e.eval(n))
		}
	}
	return concat(all, sequenceOf(false, run...))
}

func (e *evaluator) call(n *tree.Node) *object {
	args, callee := arguments{text: n.Text}, n.Kids[0]
	if callee.Is(tree.Member) && callee.Kids[1].Is(tree.String) {
		args.method, callee = callee.Kids[1].Text, callee.Kids[0]
	}
	o := e.eval(callee)
	return e.cases(e.items(n.Kids[1:], &args), func(s *object) *object {
		args.list, args.loose = s.items, s.loose
		switch {
		case args.method != "":
			return e.cases(o, func(o *object) *object { return e.callMethod(o, args) })
		case n.Kind == tree.New && o.kind == function:
			made := e.make(instance)
			made.items = []*object{o}
			return oneOf(e.invoke(e.bindTo(o, made, arguments{}), args), made)
		case callee.Is(tree.Function) && callee.Text == tree.Comprehension:
			if made := e.invoke(o, args); made.kind != nothing {
				return made
			}
			return e.list()
		}
		return e.invoke(o, args)
	})
}

// invoke calls an object.
func (e *evaluator) invoke(callee *object, args arguments) *object {
	defer func(was bool) { e.unlikely, e.depth = was, e.depth-1 }(e.unlikely)
	e.spend(1 + len(args.list))
	if e.depth++; e.depth > maxDepth || e.err != nil {
		e.err = cmp.Or(e.err, ErrTooComplex)
		return unknown()
	}
	return e.cases(callee, func(f *object) *object {
		var self *object
		args := args
		if f.kind == bound {
			args.list = slices.Concat(f.items, args.list)
			if named := maps.Clone(f.named); named != nil {
				maps.Copy(named, args.named)
				args.named = named
			}
			if self, f = f.self, f.outer; f.kind != function {
				return e.invoke(f, args)
			}
		}
		switch {
		case (f.kind == function || f.kind == class) && f.file.imported && (e.unlikely || !e.affords(f.file)):
		case f.kind == function:
			return e.follow(f, self, args)
		case f.kind == class:
			return e.construct(f, args)
		case f.kind == instance && e.inherited(f.items, "__call__") != nil:
			return e.invoke(e.lookUp(f, "__call__"), args)
		case f.name != "":
			return e.callExternal(f.name, args)
		}
		if args.method != "" && f.body != nil {
			return e.report(Call{Name: "." + args.method, Receiver: value.From()}, args)
		}
		e.lose("", args, f.part())
		return &object{Value: unknownResult(f.Value, args), origin: f.origin}
	})
}

func (e *evaluator) callExternal(name string, args arguments) *object {
	if o := e.collectionFunction(name, args); o != nil {
		return o
	}
	return combine(args.list, func(list []*object) *object {
		if args.list = list; e.err == nil {
			if o := e.builtin(name, args); o != nil {
				return o
			}
		}
		return e.report(Call{Name: name}, args)
	})
}

// callMethod calls the method that args name on something without choices.
func (e *evaluator) callMethod(o *object, args arguments) *object {
	name := args.method
	if o.kind != dict || !e.python && (o.fields[name] != nil || o.rest == nil) {
		if f := e.lookUp(o, name); f != nil && (f.choices != nil || !f.isUnknown() && !f.isNothing()) {
			return e.invoke(f, args)
		}
	}
	if callable := o.name != "" || o.isDefined(); callable && !e.python && !e.flat && (name == "call" || name == "apply" || name == "bind") {
		if o.kind == bound && o.outer.kind == function { // only by having been looked up
			o = o.outer
		}
		if o = e.bindTo(o, args.at(0), arguments{}); name == "bind" {
			return e.bindTo(o, nil, args.from(1))
		} else if name == "call" {
			return e.invoke(o, args.from(1))
		}
		return e.cases(e.contents(args.at(1)), func(s *object) *object {
			return e.invoke(o, arguments{list: s.items, loose: s.loose, text: args.text})
		})
	} else if (o.name != "" || o.kind == scope || o.kind == option && e.options.fields[name] != nil) && name != "then" && name != "slice" {
		return e.invoke(e.member(o, name), args)
	} else if result := e.collectionMethod(o, name, args); result != nil {
		return result
	}
	return combine(args.list, func(list []*object) *object {
		args.list = list
		if result := e.builtinMethod(o, name, args); result != nil {
			return result
		}
		call := Call{Name: "." + name, Receiver: o.Value, Origin: o.origin}
		if o.kind == pathObject {
			call.Name = "Path" + call.Name
		} else if o.origin != nil {
			call.Name = o.origin.Name + "()" + call.Name
		}
		result := e.report(call, args)
		if !onlyReads(name) {
			e.escape(o, args.list...)
		}
		return result
	})
}

// report tells the machine of a call: in each folder that the code may be in, and with each content that its lists may have.
func (e *evaluator) report(call Call, args arguments) *object {
	call.Text, call.File, call.Imported = args.text, e.scope.file.path, e.scope.file.imported
	if args.named = maps.Clone(args.named); !e.python {
		for _, o := range args.list {
			if o.kind == dict {
				e.nameFields(&args, o)
			}
		}
	}
	names := slices.Sorted(maps.Keys(args.named))
	given := append([]*object{e.get(&e.dir)}, slices.DeleteFunc(slices.Clone(args.list), (*object).isDefined)...)
	for _, name := range names {
		if o := args.named[name]; name == "cwd" || name == "args" {
			given = append(given, o)
		} else {
			given = append(given, o.single())
		}
	}
	for i, o := range given {
		if o.kind == list {
			given[i] = e.contents(o).each(func(s *object) *object {
				return combine(s.items, func(items []*object) *object { return &object{Value: o.Value, kind: sequence, items: items} })
			})
		}
	}
	known := true
	result := combine(given, func(given []*object) *object {
		call, split := call, len(given)-len(names)
		call.Dir, call.Named = given[0].Text, make(map[string]Arg, len(names))
		for i, o := range given[1:] {
			if e.charge(o); i+1 < split {
				call.Args = append(call.Args, o.arg())
			} else {
				call.Named[names[i+1-split]] = o.arg()
			}
		}
		o := e.ask(call)
		if o == nil {
			o, known = &object{Value: unknownResult(call.Receiver, args)}, false
		}
		if o.origin = call.Origin; o.origin == nil && call.Name[0] != '.' {
			o.origin = &call
		}
		return o
	})
	if known {
		e.callBack(args, result.each((*object).part))
	} else {
		e.lose(call.Name, args, result.each((*object).part))
	}
	return result
}

// ask returns the result of a call; nil if the machine does not know it. Code that is read again does not repeat its calls.
func (e *evaluator) ask(call Call) *object {
	if e.spend(16 + len(call.Text)/64); e.err != nil {
		return nil
	}
	key := call.key()
	if o, asked := e.reported[key]; asked && e.again {
		return o
	}
	result, known := e.machine.Call(call)
	for _, module := range e.scope.file.starred {
		if starred := call; !known && !strings.Contains(call.Name, ".") {
			starred.Name = module + "." + call.Name
			result, known = e.machine.Call(starred)
			e.spend(8)
		}
	}
	var o *object
	if known {
		o = &object{Value: result}
		e.spend(knownCallSteps)
	}
	e.reported[key] = o
	return o
}

// key is the same for calls that the machine cannot tell apart.
func (c *Call) key() string {
	parts := []string{c.Name, c.Text, c.Dir}
	add := func(v value.Value) { parts = append(parts, v.Text, strconv.Itoa(len(v.Sources))) }
	for _, arg := range c.Args {
		add(arg.Value)
		for _, item := range arg.List {
			add(item)
		}
	}
	fixed := len(parts)
	for name, arg := range c.Named {
		v := value.Join(append(slices.Clip(arg.List), arg.Value), "\x00")
		parts = append(parts, name+"="+v.Text+strconv.Itoa(len(v.Sources)))
	}
	slices.Sort(parts[fixed:])
	if add(c.Receiver); c.Origin != nil && len(c.Origin.Args) > 0 {
		add(c.Origin.Args[0].Value)
	}
	return strings.Join(parts, "\x00")
}

func (o *object) arg() Arg {
	arg := Arg{Value: o.Value, IsObject: o.kind == dict || o.kind == class || o.kind == instance}
	if o.kind == dict && len(o.keys) == 0 && (o.rest == nil || o.rest.held == nil) {
		arg.Text = "{}"
	} else if o.kind == sequence {
		arg.List = make([]value.Value, len(o.items))
		for i, item := range o.items {
			arg.List[i] = item.Value
		}
	}
	return arg
}

// lose is for the arguments of a call of which nothing is known. It may change the lists and dicts among them, and call the functions.
func (e *evaluator) lose(name string, args arguments, produced *object) {
	name = name[strings.LastIndexByte(name, '.')+1:]
	passed, rest := args.at(0), args.from(1)
	if target := args.named["target"]; target != nil { // Thread(target=f, args=(x,))
		passed, rest.list = target, e.contents(cmp.Or(args.named["args"], e.list())).alternatives()[0].items
	}
	if e.python && len(rest.list) > 0 && (passed.isDefined() || strings.Contains(passed.name, ".")) { // submit(f, x)
		e.maybe(func() { e.invoke(passed, rest.of(rest.list...)) })
		return
	}
	for i := 0; i < len(args.list) && !onlyReads(name); i++ {
		if o := args.list[i]; o.kind == instance && i == 0 && len(args.list) > 1 { // merge(this, options)
			e.spoilFields(o, unknown())
		} else if o.kind == list || e.python || i == 0 && len(args.list) > 1 {
			e.escape(o)
		}
	}
	if o := args.named["namespace"]; o != nil && o.kind == instance { // for argparse to fill
		e.store(o, unknown(), unknown())
	}
	args.unlikely = !callsAtOnce(name) && (name != "action" || !e.runsAction(args.text))
	e.callBack(args, produced)
}

// unknownResult guesses where the result of an unknown call came from. Data
// flows through it; options and single variables are taken to be settings, such
// as a client's key, that the result does not repeat.
func unknownResult(receiver value.Value, args arguments) value.Value {
	from := []*object{{Value: receiver}}
	for _, o := range args.list {
		if data := unknown(o); o.kind != dict && data.Sources != nil {
			data.Sources = slices.DeleteFunc(slices.Clone(data.Sources), func(s value.Source) bool { return s.Kind == value.Variable })
			from = append(from, data)
		}
	}
	return unknown(from...).Value
}
