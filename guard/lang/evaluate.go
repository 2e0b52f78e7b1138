package lang

import (
	"context"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
)

const (
	maxSteps = 4_000_000
	maxDepth = 10_000 // of expressions and calls together

	// Past these, loops are not unrolled, modules are not followed, and each function is followed
	// just once more, with unknown arguments. The given code and its modules are counted apart.
	detailSteps = 100_000
	detailDepth = 1_000
)

// An evaluator runs a tree on what is known of its values.
type evaluator struct {
	state
	frame
	ctx     context.Context
	program Program
	machine Machine

	python, flat bool // flat is for a language whose tree does not tell the order of its statements

	dir       cell    // the working folder, relative to where the code began
	externals *object // what the code has changed, or may change, of what it did not define
	modules   map[string]*object
	functions []*object // of the given code
	later     []func()  // callbacks, which may also run after all else
	entered   map[*tree.Node]*entry
	options   *object // what the command line gives the options that the code declares
	operands  int     // how many of those have no dashes; negative once their places cannot be told

	unlikely bool               // the code is read though nothing was seen to run it
	again    bool               // it has been read before
	reported map[string]*object // the results of the calls that may be read again

	steps, moduleSteps, nextCheck, depth, loaded int
	err                                          error
}

// frame is the function that is being followed.
type frame struct {
	scope, locals     *object
	class             *object // whose body is being read
	returned, yielded *object
}

func walkScript(ctx context.Context, program Program, machine Machine) error {
	e := &evaluator{ctx: ctx, program: program, machine: machine, modules: map[string]*object{}, entered: map[*tree.Node]*entry{}}
	e.nested = map[[2]*object]bool{}
	e.python = strings.HasPrefix(program.Language, "python")
	e.flat = !e.python && program.Language != "javascript" && program.Language != "mongo"
	e.dir.held, e.externals, e.options, e.reported = text(""), e.make(scope), e.make(scope), map[string]*object{}
	e.scope = e.newModule(&file{path: program.File}, "__main__")
	if e.locals = e.scope; program.Language == PythonModule {
		e.runModule(program.Code.Text)
		return e.err
	}
	root, err := parse(program.Language, program.Code.Text)
	if err != nil {
		return err
	}
	last := unknown()
	run := func() {
		for _, n := range root.Kids {
			if last = e.eval(n); n.Kind == tree.Assign {
				last = unknown()
			}
		}
	}
	if e.flat {
		e.repeat(run)
	} else {
		run()
	}
	if result := unknown(last, oneOf(e.returned, e.yielded)); program.File == "" && result.Sources != nil && e.err == nil {
		machine.Call(Call{Name: Result, Args: []Arg{{Value: result.Value}}})
	}
	e.followRest()
	return e.err
}

func (e *evaluator) spend(steps int) {
	if e.scope != nil && e.scope.file.imported {
		e.moduleSteps += steps
	}
	if e.steps += steps; e.steps < e.nextCheck || e.err != nil {
		return
	}
	if e.nextCheck, e.err = e.steps+4096, e.ctx.Err(); e.steps-e.moduleSteps > maxSteps || e.moduleSteps > maxSteps {
		e.err = ErrTooComplex
	}
}

// charge counts the work of building o.
func (e *evaluator) charge(o *object) *object {
	steps := 0
	for _, choice := range o.alternatives() {
		steps += len(o.choices)/4 + len(choice.Text)/32 + 4*len(choice.Sources) + len(choice.items)/4
	}
	e.spend(steps)
	return o
}

// affords reports whether there is work left to follow code of a file in detail.
func (e *evaluator) affords(f *file) bool {
	if f.imported {
		return e.moduleSteps < detailSteps && e.depth < detailDepth
	}
	return e.steps-e.moduleSteps < detailSteps && e.depth < detailDepth
}

func (e *evaluator) eval(n *tree.Node) *object {
	if e.spend(1); e.depth > maxDepth {
		e.err = ErrTooComplex
	}
	if n == nil || e.err != nil {
		return unknown()
	}
	e.depth++
	o := e.charge(e.evalNode(n))
	e.depth--
	return o
}

func (e *evaluator) evalAll(nodes []*tree.Node) []*object {
	objects := make([]*object, len(nodes))
	for i, n := range nodes {
		objects[i] = e.eval(n)
	}
	return objects
}

func (e *evaluator) evalNode(n *tree.Node) *object {
	switch n.Kind {
	case tree.Name:
		if owner := e.owner(n.Text); owner != nil {
			return e.own(owner, n.Text)
		}
		return e.global(n.Text)
	case tree.String:
		return text(n.Text)
	case tree.Number:
		return text(n.Text).as(number)
	case tree.Template:
		return join(e.evalAll(n.Kids), "")
	case tree.List:
		return e.listFrom(e.items(n.Kids, &arguments{}))
	case tree.Dict:
		return e.dict(n)
	case tree.Member:
		return e.index(e.eval(n.Kids[0]), e.eval(n.Kids[1]))
	case tree.Call, tree.New:
		return e.call(n)
	case tree.Operator:
		return e.operator(n)
	case tree.Assign:
		o := none()
		if n.Kids[1] != nil {
			o = e.eval(n.Kids[1])
		} else if n.Text == "var" && n.Kids[0].Is(tree.Name) && e.locals.fields[n.Kids[0].Text] != nil {
			return o
		}
		e.bind(n.Kids[0], o, n.Text)
		return o
	case tree.Function:
		return e.define(n)
	case tree.Class:
		return e.defineClass(n)
	case tree.Import:
		return e.module(n.Text)
	case tree.Outer:
		e.share(n)
	case tree.Block:
		e.inScope(n.Text != "", func() { e.evalAll(n.Kids) })
	case tree.If:
		return e.choose(n.Kids)
	case tree.Loop:
		e.loop(n)
	case tree.Try:
		e.within("throw", func() { e.eval(n.Kids[0]) })
	case tree.Jump:
		e.leave(n)
	default:
		return unknown(e.evalAll(n.Kids)...)
	}
	return unknown()
}

func (e *evaluator) leave(n *tree.Node) {
	switch {
	case n.Text == "yield":
		if e.yielded == nil {
			e.yielded = e.list()
			e.yielded.born, e.yielded.rest.born = e.locals.born, e.locals.born
		}
		if e.extend(e.yielded, e.items(n.Kids, &arguments{})); e.locals.code == nil || e.locals.code.Text != tree.Comprehension {
			e.jump("return") // the caller goes on with things as they are now
		}
		return
	case n.Kids[0] != nil:
		o := e.eval(n.Kids[0])
		e.returned = e.merge(e.returned, o)
	case n.Text == "return":
		e.returned = oneOf(e.returned, none())
	}
	e.jump(n.Text)
}

// choose evaluates a row of conditions with their bodies, and the body for when none holds.
func (e *evaluator) choose(kids []*tree.Node) *object {
	var arms []func() *object
	for open := true; len(kids) > 0; kids = kids[min(2, len(kids)):] {
		condition, body, yes, no := (*tree.Node)(nil), kids[0], open, false
		if len(kids) > 1 && (open || !e.scope.file.imported) {
			condition, body = kids[0], kids[1]
			if len(arms) == 0 {
				yes, no = e.eval(condition).truth()
			} else {
				e.maybe(func() { yes, no = e.eval(condition).truth() })
			}
			yes, open = yes && open, no && open
		}
		if yes || !e.scope.file.imported {
			arms = append(arms, func() *object {
				e.narrow(condition)
				return e.suppose(yes, body)
			})
		}
	}
	return e.either(len(arms), func(i int) *object { return arms[i]() })
}

// suppose evaluates code that can run, or that cannot. The given code is judged even then, but not the modules that it would call.
func (e *evaluator) suppose(runs bool, n *tree.Node) *object {
	defer func(was bool) { e.unlikely = was }(e.unlikely)
	e.unlikely = e.unlikely || !runs
	return e.eval(n)
}

func (e *evaluator) loop(n *tree.Node) {
	e.iterate(e.eval(n.Kids[1]), func(item *object) {
		e.inScope(!e.python, func() {
			e.bind(n.Kids[0], e.picked(item, n.Kids[2]), "")
			e.eval(n.Kids[2])
		})
	})
}

// iterate runs the body of a loop: for each item in turn if they are known, and else for any of them, any number of times.
func (e *evaluator) iterate(values *object, body func(item *object)) {
	pass := func(item *object) { e.within("continue", func() { body(item) }) }
	e.within("break", func() {
		if s := e.contents(values); s.choices == nil && !s.loose && len(s.items) > 0 {
			for i, item := range s.items {
				if !e.affords(e.scope.file) {
					e.repeat(func() { pass(oneOf(s.items[i:]...)) })
					break
				}
				pass(item)
			}
			if values.kind != list || values.rest.held == s {
				return
			}
		} else if len(s.items) == 0 && s.choices == nil && e.scope.file.imported {
			return
		}
		e.repeat(func() { pass(e.element(values)) })
	})
}

func (e *evaluator) operator(n *tree.Node) *object {
	if n.Text == "," {
		all := append([]*object{unknown()}, e.evalAll(n.Kids)...)
		return all[len(all)-1]
	}
	dir := e.dir.held
	left := e.eval(n.Kids[0])
	yes, no := left.truth()
	switch n.Text {
	case "or", "||", "??", "and", "&&":
		runs, stays := no, left
		if n.Text == "and" || n.Text == "&&" {
			if runs, stays = yes, nil; no {
				stays = none()
			}
		} else if !yes && n.Text != "??" {
			stays = nil
		}
		if !runs && e.scope.file.imported {
			return left
		}
		e.maybe(func() { stays = oneOf(stays, e.suppose(runs, n.Kids[1])) })
		return stays
	case "!":
		return truthValue(no, yes)
	case "++":
		return anyNumber()
	case "decorate":
		return e.decorate(left, e.eval(n.Kids[1]))
	case "command":
		return e.command(left, e.eval(n.Kids[1]))
	case "with": // what moved to another folder on the way in is likely to move back
		moved := e.dir.held != dir
		if e.eval(n.Kids[1]); moved {
			e.add(&e.dir, dir)
		}
		return unknown()
	case "enter":
		return e.enter(left)
	case "default", "import *":
		return e.imported(n.Text, left)
	case "delete":
		key := e.eval(n.Kids[1])
		return e.cases(left, func(o *object) *object {
			e.collectionMethod(o, "delete", arguments{list: []*object{key}})
			return unknown()
		})
	}
	if len(n.Kids) == 1 {
		return unknown()
	}
	right := e.eval(n.Kids[1])
	switch n.Text {
	case "==", "===", "is", "!=", "!==", "is not":
		if yes, no = e.equal(left, right); n.Text[0] == '!' || n.Text == "is not" {
			return truthValue(no, yes)
		}
		return truthValue(yes, no)
	case "+", "+=", "/", "%", "-", "*", "**", "//", "|", "&", "^", "<<", ">>", "x", "s///":
		return e.cases(left, func(left *object) *object {
			return right.each(func(right *object) *object { return e.arithmetic(n.Text, left, right) })
		})
	}
	return unknown() // a comparison does not carry the data that it compares
}

func (e *evaluator) equal(left, right *object) (yes, no bool) {
	exact := func(o *object) bool { return o.kind == nothing || o.kind >= list || o.Known() && !o.Glob }
	for _, a := range left.alternatives() {
		for _, b := range right.alternatives() {
			switch {
			case a.kind == option && b.Known():
				yes, no = yes || e.isGiven(func(word string) bool { return strings.HasSuffix(word, b.Text) }), true
			case !exact(a) || !exact(b), a.kind != b.kind && a.Known() && b.Known(), a.kind == b.kind && (a.kind >= list || a.kind == pathObject):
				return true, true
			default:
				same := a.kind == b.kind && a.Text == b.Text
				yes, no = yes || same || a.kind == number && b.kind == number && strings.ContainsAny(a.Text+b.Text, "._xe"), no || !same
			}
		}
	}
	return yes, no
}

func (e *evaluator) arithmetic(operator string, left, right *object) *object {
	switch adds := operator[0] == '+'; {
	case left.kind == number && right.kind == number:
		return anyNumber()
	case left.kind == list && operator == "+=" && e.python:
		e.extend(left, e.contents(right))
		return left
	case adds && (left.kind == list || right.kind == list) && e.python:
		return e.listFrom(concat(e.contents(left), e.contents(right)))
	case adds:
		return join([]*object{left, right}, "")
	case operator == "/" && e.python && right.kind != number:
		return joinPath([]*object{left, right}, true).as(pathObject)
	case operator == "%" && right.kind == list:
		return e.contents(right).each(func(s *object) *object { return format(left, "%", arguments{list: s.items, loose: s.loose}) })
	case operator == "%":
		return format(left, "%", arguments{list: []*object{right}})
	}
	e.escape(left) // as by |= or *=
	return unknown(left, right)
}

// index evaluates o[key] and o.key.
func (e *evaluator) index(o, key *object) *object {
	return e.cases(o, func(o *object) *object {
		return key.each(func(key *object) *object {
			switch n, err := strconv.Atoi(key.Text); {
			case (o.kind == list || o.kind == sequence) && err == nil:
				return e.item(o, n)
			case o.kind == environment:
				return e.getenv(key)
			case key.Known() && (err != nil || o.kind == dict):
				return e.member(o, key.Text)
			case o.name != "" && err != nil && !e.python && !e.flat:
				return e.member(o, computed)
			case o.kind == dict:
				return oneOf(e.values(o)...)
			}
			return e.element(o)
		})
	})
}
