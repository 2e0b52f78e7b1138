package lang

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
)

// entry is how far a function's body has been followed.
type entry struct {
	active  []activation // the calls that have not returned
	general bool         // it has been followed with unknown arguments, for want of steps
}

type activation struct {
	f, self *object
	list    []*object
}

func (e *evaluator) define(n *tree.Node) *object {
	f := e.make(function)
	f.code, f.outer, f.self, f.file = n, e.scope, e.class, e.scope.file
	if e.scope.kind == class && n.Text != tree.Comprehension {
		f.outer = e.scope.outer
	}
	for _, parameter := range n.Kids[0].Kids {
		if e.python && parameter.Is(tree.Assign) && parameter.Kids[0] != nil { // Python works a default out just once
			e.set(f.field("="+parameter.Kids[0].Text), e.eval(parameter.Kids[1]))
		}
	}
	if !f.file.imported && e.entered[n] == nil {
		e.functions = append(e.functions, f)
	}
	return f
}

func (e *evaluator) defineClass(n *tree.Node) *object {
	c := e.make(class)
	c.items, c.outer, c.file = e.evalAll(n.Kids[0].Kids), e.scope, e.scope.file
	outer := e.frame
	if e.scope, e.locals, e.class = c, c, c; n.Text == "this" {
		e.scope = e.newScope(outer.scope)
		e.scope.field("this").held = c
	}
	e.eval(n.Kids[1])
	e.frame = outer
	return c
}

// decorate keeps a function as it is, unless the decorator is the code's own.
func (e *evaluator) decorate(decorator, f *object) *object {
	if decorator.isDefined() {
		if wrapped := e.invoke(decorator, arguments{list: []*object{f}}); !wrapped.isUnknown() {
			return wrapped
		}
	} else if f.kind == function && decorator.name != "" {
		f.decorator = decorator.name
	}
	return f
}

// inherited finds what one of the classes holds under a name; nil if none does.
func (e *evaluator) inherited(classes []*object, name string) *object {
	for _, c := range classes {
		if e.spend(1); c.kind == class && e.err == nil {
			if o := cmp.Or(e.own(c, name), e.inherited(c.items, name)); o != nil {
				return o
			}
		}
	}
	return nil
}

// lookUp finds a field or a method that the code gave to o; nil if there is none.
func (e *evaluator) lookUp(o *object, name string) *object {
	if o.body == nil || o.kind == list || o.kind == environment {
		return nil
	}
	self, own := o, e.own(o, name)
	if o.kind == instance && o.self != nil { // super
		self = o.self
	}
	found := own
	if c := o.fields[name]; c == nil || c.held == nil {
		if inherited := e.inherited(o.items, name); inherited != nil {
			found, own = oneOf(inherited, own), nil
		}
	}
	if found == nil {
		return nil
	}
	var all []*object
	for _, f := range found.alternatives() {
		switch {
		case f.kind != function || f.decorator == "staticmethod":
		case strings.HasSuffix(f.decorator, "property"):
			f = e.invoke(e.bindTo(f, self, arguments{}), arguments{})
		case f.decorator == "classmethod" && self.kind == instance:
			f = e.bindTo(f, self.items[0], arguments{})
		case f.code.Text == "this" || f.decorator == "classmethod" || own == nil && o.kind == instance:
			f = e.bindTo(f, self, arguments{})
		}
		all = append(all, f)
	}
	return oneOf(all...)
}

func (e *evaluator) bindTo(f, self *object, args arguments) *object {
	b := e.make(bound)
	b.outer, b.self, b.items, b.named = f, self, args.list, args.named
	return b
}

// construct makes an instance. Without a constructor, as in a dataclass, the arguments are its fields.
func (e *evaluator) construct(c *object, args arguments) *object {
	o := e.make(instance)
	o.items, c.self = []*object{c}, o
	var setFields func(c *object)
	setFields = func(c *object) {
		if c.kind == class && c.fields[tree.Fields] != nil && c.fields[tree.Fields].held != nil && e.err == nil {
			for _, base := range c.items {
				setFields(base)
			}
			e.invoke(e.bindTo(c.fields[tree.Fields].held, o, arguments{}), args.of())
		}
	}
	setFields(c)
	constructor := cmp.Or(e.lookUp(o, "__init__"), e.lookUp(o, "constructor"))
	if constructor == nil {
		for i, field := range args.list {
			if len(c.items) > 0 || args.loose || i >= len(c.keys) {
				e.store(o, unknown(), field)
			} else {
				e.store(o, text(c.keys[i]), field)
			}
		}
		e.update(o, e.keywords(arguments{named: args.named}))
		constructor, args = e.lookUp(o, "__post_init__"), args.of()
	}
	if constructor != nil {
		e.invoke(constructor, args)
	}
	return o
}

// enter is what Python's "with" makes of o.
func (e *evaluator) enter(o *object) *object {
	if o.kind == list { // a generator that was made a context manager
		return e.element(o)
	} else if o.kind != instance {
		return o
	} else if exit := e.lookUp(o, "__exit__"); exit != nil {
		e.later = append(e.later, func() { e.invoke(exit, arguments{others: unknown()}) })
	}
	return e.invoke(cmp.Or(e.lookUp(o, "__enter__"), e.lookUp(o, "__aenter__"), unknown()), arguments{})
}

// follow evaluates a function's body with its parameters bound, and returns its result.
func (e *evaluator) follow(f, self *object, args arguments) *object {
	if e.entered[f.code] == nil {
		e.entered[f.code] = &entry{}
	}
	state, result := e.entered[f.code], unknown(args.list...)
	if f.code.Text != "this" && self != nil {
		args.list = append([]*object{self}, args.list...)
	}
	// A helper that wraps a module, as bundlers write them, is always followed: else every call into that module would be lost.
	general := !e.affords(f.file) && (len(args.list) != 1 || args.list[0].name == "" || e.depth >= detailDepth)
	if general && state.general || !state.admits(f, self, &args) {
		return result
	} else if general {
		args, state.general = arguments{others: result, list: slices.DeleteFunc([]*object{self}, func(o *object) bool { return o == nil || f.code.Text == "this" })}, true
	}
	outer := e.frame
	state.active = append(state.active, activation{f, self, args.list})
	for _, c := range e.within("return", func() {
		e.frame = frame{scope: e.newScope(f.outer)}
		if e.locals, e.scope.code = e.scope, f.code; f.code.Text == "this" {
			e.scope.field("this").held = cmp.Or(self, unknown())
			e.scope.field("arguments").held = e.listFrom(sequenceOf(args.loose || args.others != nil, args.list...))
		}
		if f.self != nil && self != nil {
			super := e.make(instance)
			super.items, super.self, e.scope.field("super").held = f.self.items, self, super
		}
		e.bindParameters(f, args)
		e.eval(f.code.Kids[1])
	}) {
		c.cell.weak = c.cell.weak || general // later calls will not be followed
	}
	state.active = state.active[:len(state.active)-1]
	if result = cmp.Or(e.yielded, e.returned, none()); e.yielded == nil && !endsInJump(f.code.Kids[1]) {
		result = oneOf(result, none())
	}
	e.frame = outer
	return result
}

func endsInJump(n *tree.Node) bool {
	return n.Is(tree.Jump) || n.Is(tree.Block) && len(n.Kids) > 0 && endsInJump(n.Kids[len(n.Kids)-1])
}

// admits reports whether a call adds to the calls of the same function that it is within, by its closure, receiver or arguments.
// The second time round, a text that is not just the earlier one made longer becomes unknown.
func (s *entry) admits(f, self *object, args *arguments) bool {
	if len(s.active) == 0 {
		return true
	}
	last := s.active[len(s.active)-1]
	earlier, differs := arguments{list: last.list}, f != last.f || self != last.self
	args.list = slices.Clone(args.list)
	for i, o := range args.list {
		switch was := earlier.at(i); {
		case o.body != nil && was.body != nil:
			differs = differs || o.body != was.body
		case o.Text == was.Text || was.isUnknown() || o.kind == number:
		case len(s.active) == 1:
			differs = true
		case !strings.HasPrefix(o.Text, was.Text):
			args.list[i], differs = unknown(o), true
		}
	}
	return differs && len(s.active) < 3
}

func (e *evaluator) bindParameters(f *object, args arguments) {
	rest, named := args.list, maps.Clone(args.named)
	for _, parameter := range f.code.Kids[0].Kids {
		target := parameter
		if parameter.Is(tree.Assign) && e.python {
			target = cmp.Or(parameter.Kids[0], parameter)
		}
		o, isNamed := named[target.Text]
		switch {
		case parameter.Is(tree.Spread) && parameter.Text == "**":
			target, o = parameter.Kids[0], e.keywords(arguments{named: named, others: args.others})
		case parameter.Is(tree.Spread):
			if target, o, rest = parameter.Kids[0], e.listFrom(sequenceOf(args.loose, rest...)), nil; args.others != nil {
				e.extend(o, sequenceOf(true, args.others))
			}
		case isNamed:
			delete(named, target.Text)
		case len(rest) > 0 && (!args.loose || rest[0].kind == instance):
			o, rest = rest[0], rest[1:]
		case len(rest) > 0:
			o = oneOf(append(slices.Clip(rest), e.own(f, "="+target.Text), none())...)
		case parameter.Is(tree.Assign) && args.anyNamed:
			o = oneOf(e.own(f, "="+target.Text), args.others)
		case parameter.Is(tree.Assign):
			o = cmp.Or(e.own(f, "="+target.Text), none())
		default:
			o = cmp.Or(args.others, none())
		}
		e.bind(target, o, "let")
	}
}

// callBack follows the functions among the arguments of a call that is not followed. They may be
// called with anything made from given, any number of times, now or after everything else.
func (e *evaluator) callBack(args arguments, given *object) {
	for _, options := range append(slices.Clip(args.list), args.namedInOrder()...) {
		for _, f := range options.alternatives() {
			if !f.isDefined() {
				continue
			}
			unlikely, scope := e.unlikely || args.unlikely, e.scope
			run := func() {
				defer func(was bool, in *object) { e.unlikely, e.scope = was, in }(e.unlikely, e.scope)
				e.unlikely, e.scope = unlikely, scope
				for _, c := range e.within("", func() { e.repeat(func() { e.invoke(f, arguments{others: given, text: args.text}) }) }) {
					c.cell.weak = true
				}
			}
			if run(); !e.again {
				e.later = append(e.later, run)
			}
		}
	}
}

// followRest runs the callbacks once more, and then reads the functions that no call was seen to reach, since a framework
// may still call them. Those that take nothing come first, then the last defined, as these tend to supply the others' arguments.
func (e *evaluator) followRest() {
	for len(e.later)+len(e.functions) > 0 && e.err == nil {
		later := e.later
		e.again, e.later = true, nil
		for _, run := range later {
			run()
		}
		pending := e.functions
		e.again, e.unlikely, e.functions = false, true, nil
		for _, anyParameters := range []bool{false, true} {
			for _, f := range pending {
				parameters := len(f.code.Kids[0].Kids)
				if e.entered[f.code] == nil && (anyParameters || parameters == 0 || parameters == 1 && e.python && f.self != nil) {
					e.maybe(func() { e.followUncalled(f) })
				}
			}
			slices.Reverse(pending)
		}
	}
}

func (e *evaluator) followUncalled(f *object) {
	var self *object
	if c := f.self; c != nil && f.decorator != "staticmethod" {
		if self = c.self; self == nil {
			self = e.construct(c, arguments{others: unknown()})
		}
	}
	if e.entered[f.code] == nil {
		e.follow(f, self, arguments{others: unknown()})
	}
}
