package lang

import (
	"slices"
	"strings"
)

// Past these, a function is followed once with unknown arguments rather than at each call.
const (
	inlineSteps = 200_000
	inlineDepth = maxDepth / 2
)

// A function is one that the code defines.
type function struct {
	parameters, body span
	isExpression     bool
	scope            *scope
}

type span struct{ from, to int }

// entry is how far a function's body has been followed.
type entry struct{ active, called, general bool }

func (w *walker) define(f function) object {
	f.scope = w.scope
	w.functions = append(w.functions, &f)
	o := unknown()
	o.function = &f
	return o
}

// hoist defines JavaScript's function statements ahead of the code before them.
func (w *walker) hoist() {
	if !w.javascript {
		return
	}
	w.readRange(w.at, w.end, func() {
		for w.at = w.find("function"); w.accept("function"); w.at = w.find("function") {
			w.namedFunction()
		}
	})
}

// namedFunction reads "name(parameters) body", in which the name may be missing.
func (w *walker) namedFunction() object {
	w.accept("*")
	name := w.peek()
	if w.at = w.find("(", ";"); !w.peek().is("(") {
		return unknown()
	}
	f := function{parameters: span{w.at + 1, w.after(w.at) - 1}}
	if w.at = w.find("{", indentedBlock, ";"); w.peek().kind != openToken {
		return unknown()
	}
	f.body = span{w.at + 1, w.after(w.at) - 1}
	w.next()
	o := w.define(f)
	if name.kind == nameToken && (w.python || w.scope.isClass || w.tokens[max(f.parameters.from-3, 0)].is("function")) {
		w.declare(name.text, o)
	}
	return o
}

// functionLiteral reads a JavaScript function, arrow function or method, if one starts here.
func (w *walker) functionLiteral() (object, bool) {
	t := w.peek()
	if !w.javascript || t.kind != nameToken && !t.is("(") {
		return object{}, false
	}
	following := w.after(w.at)
	switch {
	case t.is("async") && (w.token(following).kind == nameToken || w.token(following).is("(")):
		w.at++
		return w.unary(), true
	case w.accept("function"):
		return w.namedFunction(), true
	case t.kind == nameToken && w.token(following).is("("):
		if body := w.token(w.after(following)); body.is("{") || body.is(":") && w.scope.isClass {
			return w.namedFunction(), true
		}
	case w.token(following).is("=>"):
		return w.lambda(following), true
	case t.is("(") && w.token(following).is(":"): // a result type, unless within "a ? (b) : c"
		for at := following + 1; at < following+12 && !w.token(at).is("(") && !w.token(at).is(";") && !w.token(at).is(","); at++ {
			if w.token(at).is("=>") {
				return w.lambda(at), true
			} else if w.token(at).kind == openToken {
				at = w.after(at) - 1
			}
		}
	}
	return object{}, false
}

// lambda reads a function whose parameters end at the arrow or colon at an index.
func (w *walker) lambda(arrow int) object {
	f := function{parameters: span{w.at, arrow}}
	if w.peek().is("(") {
		f.parameters = span{w.at + 1, w.after(w.at) - 1}
	}
	if w.at = min(arrow+1, w.end); w.javascript && w.peek().is("{") {
		f.body = span{w.at + 1, w.after(w.at) - 1}
		w.next()
	} else {
		f.body, f.isExpression = span{w.at, w.find(",", ";")}, true
		w.at = f.body.to
	}
	return w.define(f)
}

// follow reads a function's body with its parameters bound, and returns its result.
// A parameter without an argument or a default takes the value of others.
func (w *walker) follow(f *function, args arguments, others object) object {
	state := w.entered[f.body.from]
	if state.active {
		return unknown(args.list...)
	}
	if w.steps > inlineSteps || w.depth > inlineDepth {
		if state.general {
			return unknown(args.list...)
		}
		args, others, state.general = arguments{}, unknown(args.list...), true
	}
	w.entered[f.body.from] = entry{active: true, called: true}
	outer, returned := w.scope, w.returned
	w.scope, w.returned = &scope{vars: map[string]object{}, parent: f.scope}, nil
	w.readRange(f.parameters.from, f.parameters.to, func() { w.bindParameters(args, others) })
	w.readRange(f.body.from, f.body.to, func() {
		w.hoist()
		if f.isExpression {
			w.returned = append(w.returned, w.expression())
		}
		w.statements()
	})
	result := oneOf(w.returned...)
	w.scope, w.returned = outer, returned
	w.entered[f.body.from] = entry{called: true, general: state.general}
	return result
}

func (w *walker) bindParameters(args arguments, others object) {
	for rest := args.list; w.more(); w.at = w.find(",") + 1 {
		switch name := w.peek().text; {
		case w.python && (name == "self" || name == "cls" || name == "/"):
		case w.accept("*") || w.accept("..."):
			w.bind(listOf(rest...), w.declare)
			rest = nil
		case w.accept("**"):
			named := unknown()
			named.fields = args.named
			w.bind(named, w.declare)
		default:
			o, given := args.named[name]
			if len(rest) > 0 {
				o, given, rest = rest[0], true, rest[1:]
			} else if !given || !w.python {
				o, given = others, false
			}
			if sign := w.find("=", ","); !given && w.token(sign).is("=") {
				w.readRange(sign+1, w.end, func() { o = w.expression() })
			}
			w.bind(o, w.declare)
		}
	}
}

// followUncalled reads the functions that no call was seen to reach, since a
// framework or a table may still call them. Those that take nothing come first,
// then the last defined, as these tend to supply the others' arguments.
func (w *walker) followUncalled() {
	for len(w.functions) > 0 && w.err == nil {
		pending := w.functions
		w.functions = nil
		for _, anyParameters := range []bool{false, true} {
			for _, f := range pending {
				count := f.parameters.to - f.parameters.from
				takesNothing := count == 0 || count == 1 && w.tokens[f.parameters.from].is("self")
				if !w.entered[f.body.from].called && (anyParameters || takesNothing) {
					w.follow(f, arguments{}, unknown())
				}
			}
			slices.Reverse(pending)
		}
	}
}

// callPassedFunction calls a function that is given to another with its arguments, as to
// partial(f, x), submit(f, x) or Thread(target=f, args=(x,)).
func (w *walker) callPassedFunction(args arguments) {
	callee := args.at(0)
	if args = args.from(1); args.named["target"].Text != "" {
		callee, args.list = args.named["target"], args.named["args"].items
	}
	if w.python && len(args.list) > 0 && (callee.function != nil || strings.Contains(callee.name, ".")) {
		args.named = nil
		w.descend()
		w.invoke(callee, args)
		w.ascend()
	}
}

// callBack follows the functions among a call's arguments, giving them what the call produced.
func (w *walker) callBack(args arguments, produced object) {
	for _, o := range args.list {
		if o.function != nil && (!w.python || !w.entered[o.function.body.from].called) {
			given := unknown(produced)
			given.origin = produced.origin
			w.branch(func() { w.follow(o.function, arguments{}, given) })
		}
	}
}
