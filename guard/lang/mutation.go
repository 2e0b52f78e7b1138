package lang

import (
	"slices"
	"strconv"

	"github.com/sayso-guard/sayso/guard/value"
)

func (o object) isList() bool {
	return o.kind == list || slices.ContainsFunc(o.choices, object.isList)
}

// grow returns a list or dictionary as it is after a method has added to it.
func grow(o object, method string, args arguments) (object, bool) {
	at, err := strconv.Atoi(args.at(0).Text)
	switch {
	case o.fields != nil && o.kind != class && method == "update":
		return unknown(o, args.at(0)), true
	case !o.isList():
	case method == "append" || method == "push" || method == "add":
		return o.each(func(o object) object { return extend(o, listOf(args.list...)) }), true
	case method == "extend":
		return o.each(func(o object) object { return extend(o, args.at(0)) }), true
	case method == "unshift":
		return o.each(func(o object) object { return extend(listOf(args.list...), o) }), true
	case method == "insert" && err == nil && at >= 0:
		return o.each(func(o object) object {
			items := spread(o)
			return listOf(slices.Insert(slices.Clone(items), min(at, len(items)), args.at(1))...)
		}), true
	}
	return o, false
}

// mutate returns a list as it is after any other method that may change it. What it held before
// stays one possibility. An object's fields are widened in place.
func (w *walker) mutate(o object, method string, args arguments) (object, bool) {
	switch method {
	case "at", "concat", "copy", "count", "each", "entries", "every", "fetch", "filter", "find", "findIndex", "first",
		"flat", "flatMap", "forEach", "get", "has", "hasOwnProperty", "includes", "index", "indexOf", "items", "join",
		"keys", "last", "length", "map", "reduce", "size", "slice", "some", "then", "toString", "values":
		return o, false
	case "clear", "discard", "pop", "popitem", "remove", "reverse", "shift", "sort": // no new item, but any may have moved
		if !o.isList() {
			return o, false
		}
		return oneOf(o, listOf(slices.Repeat([]object{o.element()}, max(len(o.items), 1))...)), true
	}
	if _, own := o.fields[method]; !own && o.kind != class && o.Text == value.Unknown {
		w.widenFields(o, unknown(args.list...))
	}
	if !o.isList() {
		return o, false
	}
	return oneOf(o, unknown(o, unknown(args.list...))), true
}

// widenFields adds other to the possible values of each of o's fields.
func (w *walker) widenFields(o, other object) {
	for name, field := range o.fields {
		o.fields[name] = w.charge(oneOf(field, other))
	}
	w.spend(len(o.fields))
}

// store gives a value to the variable, field or item that a range of tokens names.
func (w *walker) store(start, end int, o object) {
	name := w.tokens[start]
	owner := w.owner(name.text)
	switch {
	case owner == nil || name.kind != nameToken:
	case end == start+1:
		w.assign(name.text, o)
	case owner.vars[name.text].name == "" && end > start:
		part := w.tokens[start+1 : end]
		changed := owner.vars[name.text].each(func(whole object) object { return w.withPart(whole, part, o) })
		if changed.isList() {
			w.assign(name.text, changed)
		} else { // it is the same object, whose fields have changed in place
			owner.vars[name.text] = w.charge(changed)
		}
	}
}

// withPart returns whole with o stored in the part that the tokens name, such as ".a" or "[0].b".
func (w *walker) withPart(whole object, part []token, o object) object {
	key, rest, known := cutKey(part)
	changed := func(old object) object {
		if len(rest) == 0 {
			return o
		}
		return old.each(func(old object) object { return w.withPart(old, rest, o) })
	}
	w.descend()
	defer w.ascend()
	w.spend(1 + len(whole.items))
	at, err := strconv.Atoi(key)
	switch old, set := whole.fields[key]; {
	case w.err != nil:
	case whole.kind == list && known && err == nil && at >= 0 && at < len(whole.items):
		whole.items = slices.Clone(whole.items)
		whole.items[at] = changed(whole.items[at])
	case whole.kind == list:
		return oneOf(whole, unknown(whole, o), o.each(func(o object) object { return listOf(append(slices.Clip(o.items), o)...) }))
	case whole.fields == nil:
	case !known:
		if whole.kind != class {
			w.widenFields(whole, changed(unknown(o)))
		}
	case set && w.branches > 0: // fields are shared, so the end of the branch cannot put the old one back
		whole.fields[key] = oneOf(old, changed(old))
	case set || len(rest) == 0:
		whole.fields[key] = changed(old)
	}
	if whole.kind != class && whole.kind != environment && whole.name == "" {
		whole.Value = unknown(whole, o).Value
	}
	return whole
}

// cutKey takes the first field or subscript off the tokens that follow a variable's name.
func cutKey(part []token) (key string, rest []token, known bool) {
	if len(part) > 1 && part[0].is(".") {
		return part[1].text, part[2:], true
	}
	depth := 0
	for i, t := range part {
		switch t.kind {
		case openToken:
			depth++
		case closeToken:
			depth--
		default:
		}
		if depth == 0 && i > 0 {
			return part[1].text, part[i+1:], i == 2 && (part[1].kind == textToken || part[1].kind == numberToken)
		}
	}
	return "", nil, false
}
