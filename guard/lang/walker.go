package lang

import (
	"context"
	"slices"
)

const (
	maxSteps = 4_000_000
	maxDepth = 4 * maxNesting // of expressions and calls together
)

// A walker evaluates tokens as it reads them, taking every branch and each loop once.
type walker struct {
	*dialect
	ctx     context.Context
	program Program
	machine Machine

	tokens  []token
	at, end int // the range of tokens being read

	scope     *scope
	changes   []change // what the open branches assigned
	returned  []object // by the function being followed
	functions []*function
	entered   map[int]entry     // by the first token of a function's body
	starred   []string          // the modules of "from module import *"
	dir       object            // the working folder, relative to where the code began
	branches  int               // how many are open
	env       map[string]object // what the code put in the environment

	steps, nextCheck, depth int
	err                     error
}

type scope struct {
	vars    map[string]object
	parent  *scope
	outer   map[string]*scope // where the names of "global" and "nonlocal" live
	isClass bool              // its names are reached only through self or this
}

type change struct {
	scope *scope
	name  string
	old   object
}

func walkScript(ctx context.Context, d *dialect, program Program, machine Machine) error {
	tokens, err := tokenize(d, program.Code.Text)
	if err != nil {
		return err
	}
	w := walker{
		dialect: d, ctx: ctx, program: program, machine: machine, tokens: tokens, end: len(tokens),
		scope: &scope{vars: map[string]object{}}, entered: map[int]entry{}, env: map[string]object{},
	}
	w.hoist()
	last := w.statements()
	if result := unknown(append(w.returned, last)...); program.File == "" && result.Sources != nil && w.err == nil {
		machine.Call(Call{Name: Result, Args: []Arg{result.arg()}})
	}
	w.followUncalled()
	return w.err
}

func (w *walker) more() bool { return w.at < w.end && w.err == nil }

func (w *walker) token(at int) token {
	if at >= w.end || w.err != nil {
		return token{}
	}
	return w.tokens[at]
}

func (w *walker) peek() token { return w.token(w.at) }

// after is the index that follows the token or whole group at an index.
func (w *walker) after(at int) int {
	w.spend(1)
	if t := w.token(at); t.kind == openToken {
		return int(t.partner) + 1
	}
	return at + 1
}

func (w *walker) next() token {
	t := w.peek()
	w.at = w.after(w.at)
	return t
}

func (w *walker) accept(text string) bool {
	found := w.peek().is(text)
	if found {
		w.at++
	}
	return found
}

// find is the index of the next of the given tokens outside any group, or else the end.
func (w *walker) find(texts ...string) int {
	at := w.at
	for at < w.end && w.err == nil && !slices.ContainsFunc(texts, w.tokens[at].is) {
		at = w.after(at)
	}
	return min(at, w.end)
}

func (w *walker) spend(steps int) {
	if w.steps += steps; w.steps < w.nextCheck || w.err != nil {
		return
	}
	if w.nextCheck, w.err = w.steps+4096, w.ctx.Err(); w.steps > maxSteps {
		w.err = ErrTooComplex
	}
}

// charge counts the work of building o against the walk's limit.
func (w *walker) charge(o object) object {
	w.spend(len(o.Text)/32 + 4*len(o.Sources) + len(o.items))
	for i := range o.choices {
		w.spend(len(o.choices) + len(o.choices[i].Text)/32 + 4*len(o.choices[i].Sources) + len(o.choices[i].items))
	}
	return o
}

func (w *walker) descend() {
	if w.depth++; w.depth > maxDepth {
		w.err = ErrTooComplex
	}
}

func (w *walker) ascend() { w.depth-- }

// readRange reads a range of tokens, and leaves the position as it was.
func (w *walker) readRange(from, to int, read func()) {
	at, end := w.at, w.end
	w.at, w.end = from, to
	w.descend()
	read()
	w.ascend()
	w.at, w.end = at, end
}

// group reads the inside of the group that opens here.
func (w *walker) group(read func()) {
	if from := w.at + 1; w.next().kind == openToken {
		w.readRange(from, w.at-1, read)
	}
}

// commas reads each of the parts that commas separate. What read leaves of a
// part is still searched for calls.
func (w *walker) commas(read func()) {
	for w.more() {
		if w.accept(",") || w.accept(";") {
			continue
		}
		start := w.at
		if read(); w.at == start {
			w.next()
		}
		for w.more() && !w.peek().is(",") {
			w.statement()
		}
	}
}

// owner is the scope in which a name is set, or nil.
func (w *walker) owner(name string) *scope {
	for s := w.scope; s != nil; s = s.parent {
		if home := s.outer[name]; home != nil {
			s = home
		}
		if _, set := s.vars[name]; set && (!s.isClass || s == w.scope || name == "self" || name == "this") {
			return s
		}
	}
	return nil
}

func (w *walker) declare(name string, o object) { w.set(w.scope, name, o) }

// shareWithOuter makes name stand for a variable of the module, or of an enclosing function.
func (w *walker) shareWithOuter(name string, global bool) {
	home := w.owner(name)
	if global || home == nil {
		for home = w.scope; home.parent != nil; {
			home = home.parent
		}
	}
	if home == w.scope {
		return
	}
	if w.scope.outer == nil {
		w.scope.outer = map[string]*scope{}
	}
	w.scope.outer[name] = home
}

// assign changes a variable in the scope that has it.
func (w *walker) assign(name string, o object) {
	if s := w.owner(name); s != nil && w.scope.outer[name] == nil {
		w.set(s, name, o)
	} else {
		w.declare(name, o)
	}
}

func (w *walker) set(s *scope, name string, o object) {
	if home := s.outer[name]; home != nil {
		if old, set := home.vars[name]; set { // the function may have returned before this
			o = oneOf(old, o)
		}
		s = home
	}
	if old, set := s.vars[name]; set {
		w.changes = append(w.changes, change{s, name, old})
	}
	s.vars[name] = w.charge(o)
}

// branch reads code that may not run: afterwards, what it assigned may also have its old value.
func (w *walker) branch(read func()) {
	mark, dir := len(w.changes), w.dir
	w.branches++
	read()
	w.branches--
	w.dir = oneOf(dir, w.dir)
	type variable struct {
		scope *scope
		name  string
	}
	merged := map[variable]bool{}
	for _, c := range w.changes[mark:] {
		if v := (variable{c.scope, c.name}); !merged[v] {
			merged[v] = true
			now := c.scope.vars[c.name]
			if grew := c.old.kind == list && now.kind == list && len(c.old.items) < len(now.items); !grew {
				c.scope.vars[c.name] = w.charge(oneOf(c.old, now))
			}
		}
	}
	w.changes = w.changes[:mark]
}

// written is the source of the tokens from an index up to the present one.
func (w *walker) written(from int) string {
	last := min(w.at, len(w.tokens)) - 1
	if from > last || w.tokens[from].start > w.tokens[last].end {
		return ""
	}
	return w.program.Code.Text[w.tokens[from].start:w.tokens[last].end]
}
