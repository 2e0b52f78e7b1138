package lang

import (
	"slices"
	"strconv"

	"github.com/sayso-guard/sayso/guard/lang/tree"
)

func (e *evaluator) list(items ...*object) *object { return e.listFrom(sequenceOf(false, items...)) }

// some is a list of any number of the items.
func (e *evaluator) some(items ...*object) *object { return e.listFrom(sequenceOf(true, items...)) }

func (e *evaluator) listFrom(s *object) *object {
	o := e.make(list)
	e.holds(o, s)
	o.others().held = e.merge(nil, s)
	return o
}

func (e *evaluator) extend(l, more *object) {
	e.holds(l, more)
	e.set(l.rest, e.merge(nil, concat(e.get(l.rest), more)))
}

func concat(a, b *object) *object {
	return a.each(func(a *object) *object {
		return b.each(func(b *object) *object {
			if a.loose && b.loose || a.loose && len(b.items) == 1 {
				return loosen(a, b)
			}
			return sequenceOf(a.loose || b.loose, slices.Concat(a.items, b.items)...)
		})
	})
}

// contents returns the sequences that a loop over o may go through.
func (e *evaluator) contents(o *object) *object {
	return o.each(func(o *object) *object {
		switch o.kind {
		case list:
			return e.get(o.rest)
		case sequence:
			return o
		case dict:
			if !e.python { // a Map
				return e.entries(o, func(key, held *object) *object { return e.list(key, held) })
			}
			return e.entries(o, func(key, _ *object) *object { return key })
		case environment:
			return sequenceOf(true, unknown()) // the keys carry none of the values
		}
		return sequenceOf(true, o.part())
	})
}

// element is any item of o.
func (e *evaluator) element(o *object) *object {
	return e.contents(o).each(func(s *object) *object { return oneOf(s.items...) })
}

// item is the one at a position, which counts from the end if it is negative.
func (e *evaluator) item(o *object, at int) *object {
	return e.contents(o).each(func(s *object) *object {
		switch n := len(s.items); {
		case s.loose:
			return oneOf(s.items...)
		case at >= n || at < -n:
			return none()
		default:
			return s.items[(at+n)%n]
		}
	})
}

// slice is o's contents without so many items at the start and at the end.
func (e *evaluator) slice(o *object, start, end int) *object {
	return e.contents(o).each(func(s *object) *object {
		if s.loose {
			return s
		}
		start := min(start, len(s.items))
		return sequenceOf(false, s.items[start:max(start, len(s.items)-end)]...)
	})
}

// entries is the sequence of what pick makes of each key and value of a dict.
func (e *evaluator) entries(o *object, pick func(key, held *object) *object) *object {
	if o.kind != dict {
		return sequenceOf(true, pick(unknown(), unknown(o)))
	}
	var items []*object
	loose := e.get(o.others()) != nil
	if e.spend(len(o.keys)); loose {
		items = append(items, pick(unknown(), o.rest.held))
	}
	for _, key := range o.keys {
		if held := e.own(o, key); held != nil { // None may stand for a key that is missing, and a number goes first in JavaScript
			items, loose = append(items, pick(text(key), held)), loose || slices.ContainsFunc(held.alternatives(), (*object).isNothing) || key < ":"
		}
	}
	return sequenceOf(loose, items...)
}

func (e *evaluator) values(o *object) []*object {
	return e.entries(o, func(_, held *object) *object { return held }).items
}

func (e *evaluator) dict(n *tree.Node) *object {
	o := e.make(dict)
	for _, entry := range n.Kids {
		switch {
		case entry.Is(tree.Pair):
			e.store(o, e.eval(entry.Kids[0]), e.eval(entry.Kids[1]))
		case entry.Is(tree.Spread):
			e.update(o, e.eval(entry.Kids[0]))
		case entry != nil:
			e.update(o, e.eval(entry))
		}
	}
	return o
}

// update copies into o what each source holds: a dict, or a list of pairs.
func (e *evaluator) update(o *object, sources ...*object) *object {
	for _, source := range sources {
		e.cases(source, func(source *object) *object {
			if source.kind == list {
				e.iterate(source, func(pair *object) { e.store(o, e.item(pair, 0), e.item(pair, 1)) })
			} else if source.kind != nothing {
				e.entries(source, func(key, held *object) *object {
					if o.body != nil && slices.ContainsFunc(held.alternatives(), (*object).isNothing) {
						held = oneOf(held, e.own(o, key.Text))
					}
					return e.store(o, key, held)
				})
			}
			return o
		})
	}
	return o
}

// escape is for a list or a dict that is handed to code which is not followed. It may then hold anything more, in any order.
func (e *evaluator) escape(o *object, given ...*object) {
	for _, o := range o.alternatives() {
		if more := oneOf(append(slices.Clip(given), unknown(given...))...); o.kind == list {
			e.holds(o, more)
			e.add(o.rest, loosen(append(e.contents(o).alternatives(), sequenceOf(true, more))...))
		} else if o.kind == dict || o.kind == environment && given != nil {
			e.store(o, unknown(), more)
		}
	}
}

// collectionMethod computes a method of a list, a dict or the environment; nil if it is not modelled.
func (e *evaluator) collectionMethod(o *object, name string, args arguments) *object {
	if o.kind == list {
		return e.listMethod(o, name, args)
	} else if o.kind != dict && o.kind != environment {
		return nil
	}
	key := args.at(0)
	switch name {
	case "get", "fetch", "pop", "delete", "setdefault":
		held := e.index(o, key)
		if len(args.list) > 1 && (held.isUnknown() || held.isNothing()) {
			held = oneOf(held, args.list[1])
		}
		if name == "get" || name == "fetch" {
			return held
		} else if name != "setdefault" {
			args = args.of(key, none())
		}
		if e.maybe(func() { e.store(o, key, args.at(1)) }); o.kind == environment {
			return held.each(func(o *object) *object { return text(o.Text) }) // it is rarely wanted, so a REPL's echo is no leak
		}
		return held
	case "set":
		e.store(o, key, args.at(1))
		return o
	case "update":
		return e.update(o, append(args.list, e.keywords(args))...).as(nothing).with("")
	case "copy", "toObject":
		return e.update(e.make(dict), o)
	case "items", "entries":
		return e.listFrom(e.entries(o, func(key, held *object) *object { return e.list(key, held) }))
	case "keys":
		return e.listFrom(e.entries(o, func(key, _ *object) *object { return key }))
	case "values":
		return e.listFrom(e.entries(o, func(_, held *object) *object { return held }))
	case "forEach":
		e.repeat(func() { e.invoke(key, args.of(oneOf(e.values(o)...), unknown())) })
		return none()
	}
	return nil
}

func (e *evaluator) listMethod(o *object, name string, args arguments) *object {
	at, err := strconv.Atoi(args.at(0).Text)
	switch name {
	case "append", "push", "add":
		e.extend(o, sequenceOf(args.loose, args.list...))
	case "extend", "update":
		e.extend(o, e.contents(args.at(0)))
	case "unshift", "insert":
		if name == "unshift" {
			at, err = 0, nil
		} else {
			args = args.from(1)
		}
		e.holds(o, oneOf(args.list...))
		e.set(o.rest, e.contents(o).each(func(s *object) *object {
			return sequenceOf(s.loose || err != nil || at < 0, slices.Insert(slices.Clone(s.items), min(max(at, 0), len(s.items)), args.list...)...)
		}))
	case "pop", "shift":
		taken, left := e.item(o, -1), e.slice(o, 0, 1)
		if name == "shift" || err == nil && at == 0 {
			taken, left = e.item(o, 0), e.slice(o, 1, 0)
		} else if len(args.list) > 0 {
			taken, left = e.element(o), loosen(e.contents(o).alternatives()...)
		}
		e.set(o.rest, left)
		return taken
	case "sort", "reverse", "remove", "discard", "delete", "clear":
		e.callBack(args, e.element(o))
		e.set(o.rest, loosen(e.contents(o).alternatives()...))
		return o
	case "copy", "values", "concat":
		copied := e.listFrom(e.contents(o))
		for _, more := range args.list {
			e.extend(copied, e.flatten(more))
		}
		return copied
	case "slice":
		if args.list = append(args.list, none(), none()); err == nil && at >= 0 && args.list[1].isNothing() && args.list[2].isNothing() {
			return e.listFrom(e.slice(o, at, 0))
		}
		return e.listFrom(loosen(e.contents(o).alternatives()...))
	case "at":
		return e.index(o, args.at(0))
	case "entries":
		return e.some(e.list(anyNumber(), e.element(o)))
	case "splice", "fill":
		e.store(o, unknown(), oneOf(args.list...))
		return e.some(e.element(o))
	case "index", "indexOf", "count":
		return anyNumber()
	default:
		return nil
	}
	return none()
}

// flatten is the contents of a list, or anything else as one item.
func (e *evaluator) flatten(o *object) *object {
	return o.each(func(o *object) *object {
		if o.kind == list {
			return e.contents(o)
		}
		return sequenceOf(o.isUnknown(), o)
	})
}

// mapped calls f on each item, as the method of that name does.
func (e *evaluator) mapped(name string, o, f *object, args arguments) *object {
	results := e.list()
	e.iterate(o, func(item *object) {
		if f.kind == function {
			item = e.picked(item, f.code)
		}
		if args = args.of(item); f.isDefined() && !e.python {
			args = args.of(item, anyNumber(), o)
		}
		switch result := e.invoke(f, args); name {
		case "map":
			e.extend(results, sequenceOf(false, result))
		case "flatMap":
			e.extend(results, e.flatten(result))
		case "filter":
			if f.kind == function && f.code.Kids[1].Is(tree.Jump) {
				_, patterns := e.tested(f.code.Kids[1].Kids[0])
				item = narrowed(item, patterns)
			}
			e.maybe(func() { e.extend(results, sequenceOf(false, item)) })
		}
		if name != "map" && name != "forEach" {
			e.jump("break")
		}
	})
	switch name {
	case "find":
		return oneOf(e.element(o), none())
	case "some", "every":
		return unknown()
	}
	return results
}
