package lang

import (
	"slices"

	"github.com/sayso-guard/sayso/guard/value"
)

const (
	maxChoices = 64      // values that one variable or call is followed with
	maxItems   = 256     // of a list that grows
	maxText    = 1 << 18 // of a string that is put together
)

type objectKind uint8

const (
	plainObject objectKind = iota
	nothing                // None, null
	number
	pathObject // a pathlib.Path, for which / joins
	list
	environment
	class
)

// An object is what is known of the result of an expression.
type object struct {
	value.Value // its Sources include those of its items, fields and choices
	kind        objectKind

	name     string // of a module, or of a function that the code did not define
	origin   *Call  // the call that began the chain of methods that led here
	function *function
	items    []object
	fields   map[string]object
	choices  []object // when it is one of several; a choice has no choices itself
}

func text(s string) object { return object{Value: value.Of(s)} }

// unknown returns an unknown object that keeps the sources of the given ones.
func unknown(from ...object) object {
	var all []value.Value
	for i := range from {
		if from[i].Sources != nil {
			all = append(all, from[i].Value)
		}
	}
	switch len(all) {
	case 0:
		return object{Value: value.From()}
	case 1:
		return object{Value: value.From(all[0].Sources...)}
	}
	return object{Value: value.From(value.Sources(all...)...)}
}

func listOf(items ...object) object {
	o := unknown(items...)
	o.kind, o.items = list, items
	return o
}

func (o object) as(kind objectKind) object { return object{Value: o.Value, kind: kind} }

// plain is o without its choices.
func (o object) plain() object {
	if o.choices != nil {
		return unknown(o)
	}
	return o
}

func (o object) alternatives() []object {
	if o.choices != nil {
		return o.choices
	}
	return []object{o}
}

// oneOf is an object that may be any of the options. None is left out, since
// using it as a path or a command fails.
func oneOf(options ...object) object {
	var choices []object
	for _, option := range options {
		for _, choice := range option.alternatives() {
			if choice.kind != nothing && !slices.ContainsFunc(choices, choice.same) {
				choices = append(choices, choice)
			}
		}
		if len(choices) > maxChoices {
			return unknown(options...)
		}
	}
	switch len(choices) {
	case 0:
		return unknown().as(nothing)
	case 1:
		choices[0].Sources = unknown(options...).Sources
		return choices[0]
	}
	o := unknown(options...)
	o.choices = choices
	return o
}

func (o object) same(other object) bool {
	return o.Text == other.Text && o.kind == other.kind && o.name == other.name && o.function == other.function &&
		sameCall(o.origin, other.origin) && len(o.Sources) == len(other.Sources) && len(o.fields)+len(other.fields) == 0 &&
		len(o.items) == len(other.items) && (len(o.items) == 0 || &o.items[0] == &other.items[0])
}

func sameCall(a, b *Call) bool {
	return a == b || a != nil && b != nil && a.Text == b.Text &&
		slices.EqualFunc(a.Args, b.Args, func(a, b Arg) bool { return a.Text == b.Text })
}

// forEach calls do with each combination of the objects' choices.
func forEach(objects []object, do func([]object) object) object {
	count := 1
	var varying []int
	for i := range objects {
		if objects[i].choices != nil {
			varying = append(varying, i)
		}
	}
	if varying == nil {
		return do(objects)
	}
	base := slices.Clone(objects)
	for _, i := range varying {
		if count*len(base[i].choices) > maxChoices {
			base[i] = base[i].plain()
		}
		count *= len(base[i].alternatives())
	}
	results := make([]object, count)
	for n := range results {
		combination, rest := slices.Clone(base), n
		for _, i := range varying {
			options := base[i].alternatives()
			combination[i], rest = options[rest%len(options)], rest/len(options)
		}
		results[n] = do(combination)
	}
	return oneOf(results...)
}

// each calls do with each of o's choices.
func (o object) each(do func(object) object) object {
	if o.choices == nil {
		return do(o)
	}
	return forEach([]object{o}, func(one []object) object { return do(one[0]) })
}

// element is what a loop over o yields.
func (o object) element() object {
	return o.each(func(o object) object {
		switch o.kind {
		case list:
			return oneOf(o.items...)
		case environment:
			return unknown() // a dictionary yields its keys
		}
		element := unknown(o)
		element.origin = o.origin
		return element
	})
}

// join concatenates texts.
func join(parts []object, separator string) object {
	return forEach(parts, func(parts []object) object {
		values, size := make([]value.Value, len(parts)), 0
		for i := range parts {
			values[i], size = parts[i].Value, size+len(parts[i].Text)+len(separator)
		}
		if size > maxText {
			return unknown(parts...)
		}
		return object{Value: value.Join(values, separator)}
	})
}

func (o object) arg() Arg {
	arg := Arg{Value: o.Value, IsObject: o.fields != nil && (o.Text == value.Unknown || o.Text == "{}")}
	if o.kind == list {
		arg.List = make([]value.Value, len(o.items))
		for i := range o.items {
			arg.List[i] = o.items[i].Value
		}
	}
	return arg
}
