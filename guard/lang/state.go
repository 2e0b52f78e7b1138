package lang

import (
	"cmp"
	"slices"

	"github.com/sayso-guard/sayso/guard/value"
)

// A cell holds something that can change: a variable, a field, the content of a list, the working folder.
type cell struct {
	held *object // nil until it is set
	born int     // when its owner was made
	read int     // when it was last read
	weak bool    // it may be set at moments that are not followed, so it keeps every value
}

type change struct {
	cell     *cell
	old      *object
	read, at int
}

// state keeps one version of every cell, and the history that lets a branch be taken back or merged.
type state struct {
	clock   int // it ticks when a region opens or may be left
	region  *region
	history []change
	nested  map[[2]*object]bool // which list or dict has been put in which
}

// A region is code that may not run, or not to its end.
type region struct {
	outer  *region
	exit   string // the jump that leaves it
	opened int    // by the clock
	start  int    // in the history
	jumps  []int  // by the clock
}

func (e *evaluator) get(c *cell) *object {
	c.read = e.clock
	return c.held
}

func (e *evaluator) set(c *cell, o *object) {
	if e.region != nil && (c.born < e.region.opened || c.held != nil) {
		e.history = append(e.history, change{c, c.held, c.read, e.clock})
	}
	if c.weak {
		o = e.merge(c.held, o)
	}
	c.held = e.charge(o)
}

// add gives a cell one more possible value.
func (e *evaluator) add(c *cell, o *object) { e.set(c, e.merge(c.held, o)) }

// within runs code as a region, and returns the first change to each cell that is older than it.
// Afterwards, a cell may also hold whatever it held once the region could have been left.
func (e *evaluator) within(exit string, run func()) (changes []change) {
	e.clock++
	r := &region{outer: e.region, exit: exit, opened: e.clock, start: len(e.history)}
	e.region = r
	run()
	e.region = r.outer
	e.spend((len(e.history) - r.start) / 2)
	seen := map[*cell]bool{}
	for i, c := range e.history[r.start:] {
		next, _ := slices.BinarySearch(r.jumps, c.cell.born+1)
		skipped := exit == "throw" || next < len(r.jumps) && r.jumps[next] <= c.at
		if skipped {
			c.cell.held = e.merge(c.old, c.cell.held)
		}
		if skipped || exit == "" { // the old value lives on, so a loop round this must take it as read
			e.history[r.start+i].read = e.clock
		}
		if c.cell.born < r.opened && !seen[c.cell] {
			seen[c.cell], changes = true, append(changes, c)
		}
	}
	if r.outer == nil {
		e.history = e.history[:0]
	}
	return changes
}

// jump notes that the innermost region with that exit may be left here. The code after it is still read.
func (e *evaluator) jump(exit string) {
	e.clock++
	for r := e.region; r != nil; r = r.outer {
		if r.exit == exit || exit == "label" && r.exit != "" {
			r.jumps = append(r.jumps, e.clock)
		}
		if e.spend(1); r.exit == exit || r.exit == "return" {
			return
		}
	}
}

func (e *evaluator) merge(a, b *object) *object {
	if a == nil && b == nil {
		return nil
	}
	o := e.charge(oneOf(a, b))
	limit := maxMerged
	if !e.affords(e.scope.file) {
		limit = 4
	} else if o.choices != nil && o.choices[0].kind != sequence { // one more choice, such as None, does not spoil many
		limit = max(limit, len(cmp.Or(a, b).choices)+1, len(cmp.Or(b, a).choices)+1)
	}
	if len(o.choices) > limit {
		return oneOf(fewer(o.choices, min(limit, maxMerged)/2)...)
	}
	return o
}

// either runs n pieces of code, of which one will run, and returns what they may give.
func (e *evaluator) either(n int, run func(i int) *object) *object {
	if n == 1 {
		return run(0)
	}
	type outcome struct {
		held  *object
		times int
	}
	var cells []*cell
	results, after := make([]*object, n), map[*cell]outcome{}
	for i := range n {
		for _, c := range e.within("", func() { results[i] = run(i) }) {
			if after[c.cell].times == 0 {
				cells = append(cells, c.cell)
			}
			after[c.cell] = outcome{e.merge(after[c.cell].held, c.cell.held), after[c.cell].times + 1}
			c.cell.held = c.old
		}
	}
	for _, c := range cells {
		if after[c].times == n {
			c.held = nil
		}
		c.held = e.merge(c.held, after[c].held)
	}
	return oneOf(results...)
}

// cases runs do on each of o's choices.
func (e *evaluator) cases(o *object, do func(*object) *object) *object {
	options := o.usable()
	return e.either(len(options), func(i int) *object { return do(options[i]) })
}

// maybe runs code that may not run.
func (e *evaluator) maybe(run func()) []change {
	changes := e.within("", run)
	for _, c := range changes {
		c.cell.held = e.merge(c.old, c.cell.held)
	}
	return changes
}

// repeat runs code that may run any number of times, until no pass reads what the one before changed.
// A cell that is still changing after the second pass may hold anything.
func (e *evaluator) repeat(run func()) {
	defer func(was bool) { e.again = was }(e.again)
	for pass, first, changed := 0, e.clock, true; changed && e.err == nil; pass++ {
		start, isLast := e.clock, e.again && !e.affords(e.scope.file)
		changed = false
		for _, c := range e.maybe(run) {
			if held := c.cell.held; c.cell.read <= start || c.read <= start && !c.cell.weak || held == c.old || c.old != nil && pass > 1 && slices.ContainsFunc(c.old.alternatives(), isOpen) {
				continue
			} else if (pass > 0 || isLast) && held.alternatives()[0].kind == sequence {
				c.cell.held = oneOf(held, loosen(held.alternatives()...))
			} else if (pass > 0 || isLast) && !e.flat {
				c.cell.held = oneOf(held, unknown(held))
			}
			changed = changed || pass == 0 || !e.flat && (pass == 1 || c.cell.born <= first) // each pass may make new cells
		}
		e.again, changed = true, changed && !isLast
	}
}

func isOpen(o *object) bool { return o.loose || o.isUnknown() }

func (e *evaluator) make(kind objectKind) *object {
	return &object{Value: value.From(), kind: kind, body: &body{born: e.clock}}
}

// field returns the cell of that name, which it makes if need be.
func (o *object) field(name string) *cell {
	if o.fields[name] == nil {
		if o.fields == nil {
			o.fields = map[string]*cell{}
		}
		o.fields[name], o.keys = &cell{born: o.born}, append(o.keys, name)
	}
	return o.fields[name]
}

func (o *object) others() *cell {
	if o.rest == nil {
		o.rest = &cell{born: o.born}
	}
	return o.rest
}

// own returns what o itself may hold under a name; nil if nothing.
func (e *evaluator) own(o *object, name string) *object {
	if c := o.fields[name]; c != nil && e.get(c) != nil {
		return c.held
	} else if o.rest != nil && o.kind != scope && e.get(o.rest) != nil {
		return oneOf(o.rest.held, none())
	}
	return nil
}

// holds notes that a list or a dict has been given o, so that it carries o's sources from now on.
func (e *evaluator) holds(holder, o *object) {
	if holder.kind != list && holder.kind != dict {
		return
	}
	for _, held := range o.alternatives() {
		if held.kind == sequence {
			for _, item := range held.items {
				e.holds(holder, item)
			}
		} else if pair := [2]*object{holder, held}; (held.kind == list || held.kind == dict) && !e.nested[pair] {
			held.holders, e.nested[pair] = append(held.holders, holder), true
			e.spend(1)
		}
	}
	if !slices.ContainsFunc(o.alternatives(), func(o *object) bool { return o.Sources != nil }) {
		return
	}
	if sources := e.charge(unknown(holder, o)).Sources; len(sources) > len(holder.Sources) && e.err == nil {
		holder.Sources = sources
		for _, outer := range holder.holders {
			e.holds(outer, holder)
		}
	}
}
