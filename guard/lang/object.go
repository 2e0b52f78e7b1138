package lang

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
	"github.com/sayso-guard/sayso/guard/value"
)

const (
	maxChoices = 64      // values that one variable or call is followed with
	maxMerged  = 12      // of those, how many may come from branches or from combining others
	maxItems   = 256     // of a list whose order is kept
	maxText    = 1 << 18 // of a string that is put together
)

type objectKind uint8

// The kinds from list on have an identity, and change in place.
const (
	plain   objectKind = iota
	nothing            // None, null
	boolean
	number
	pathObject // a pathlib.Path, for which / joins
	option     // what a parser of options made of the command line
	sequence   // what a list holds at one moment
	list
	dict
	environment
	function
	bound // a function with its receiver or first arguments
	class
	instance
	scope // of a block, a function or a module
)

// An object is what is known of the result of an expression.
type object struct {
	value.Value // the Sources of a list or a dict include those of what it has held
	kind        objectKind
	choices     []*object // when it is one of several, and nothing else is set

	name   string // of a module, or of a function that the code did not define
	origin *Call  // the call that began the chain of methods that led here

	items []*object // of a sequence; or the bases of a class, an instance's class, a bound function's arguments
	loose bool      // the items may come in any order and number
	*body
}

// body is the part of an object that has an identity.
type body struct {
	born    int // see [state]
	fields  map[string]*cell
	keys    []string
	rest    *cell     // a list's sequence, or what was stored under unknown keys
	holders []*object // the lists and dicts that it has been put in

	code      *tree.Node
	outer     *object            // the scope in which it was written, or the function that is bound
	self      *object            // of a bound function; a method's class; a class's latest instance
	named     map[string]*object // a bound function's named arguments; where a scope's "global" names live
	file      *file
	decorator string // "property", "staticmethod" or "classmethod"
}

func text(s string) *object { return &object{Value: value.Of(s)} }
func none() *object         { return unknown().as(nothing) }
func anyNumber() *object    { return text(value.Name).as(number) }

// unknown returns an unknown object that keeps the sources of the given ones.
func unknown(from ...*object) *object {
	var all []value.Value
	for _, options := range from {
		for _, o := range options.alternatives() {
			if o.Sources != nil {
				all = append(all, o.Value)
			}
		}
	}
	if len(all) > 1 {
		return &object{Value: value.From(value.Sources(all...)...)}
	} else if len(all) == 1 {
		return &object{Value: value.From(all[0].Sources...)}
	}
	return &object{Value: value.From()}
}

// part is an unknown piece of o.
func (o *object) part() *object { return &object{Value: unknown(o).Value, origin: o.origin} }

func (o *object) as(kind objectKind) *object { return &object{Value: o.Value, kind: kind} }
func (o *object) with(s string) *object      { return &object{Value: o.With(s)} }
func (o *object) isUnknown() bool            { return o.Text == value.Unknown && o.kind == plain && o.name == "" }
func (o *object) isNothing() bool            { return o.kind == nothing }
func (o *object) isDefined() bool            { return o.kind == function || o.kind == bound }

func (o *object) alternatives() []*object {
	if o.choices != nil {
		return o.choices
	}
	return []*object{o}
}

// usable leaves None out of the alternatives, since using it as a path, a command or an object fails.
func (o *object) usable() []*object {
	if o.choices == nil || !slices.ContainsFunc(o.choices, (*object).isNothing) {
		return o.alternatives()
	}
	return slices.DeleteFunc(slices.Clone(o.choices), (*object).isNothing)
}

// single is o without choices.
func (o *object) single() *object {
	if options := o.usable(); len(options) == 1 {
		return options[0]
	}
	return unknown(o)
}

// oneOf is an object that may be any of the options that are not nil. It is the first of them if the others add nothing.
func oneOf(options ...*object) *object {
	var first *object
	var choices []*object
	for _, option := range options {
		if option == nil || option == first {
			continue
		} else if choices == nil {
			first, choices = option, slices.Clone(option.alternatives())
			continue
		}
		for _, o := range option.alternatives() {
			if at := slices.IndexFunc(choices, o.same); at < 0 {
				first, choices = nil, append(choices, o)
			} else if old := choices[at]; o != old && len(o.Sources) > 0 {
				if merged := *old; len(value.Sources(old.Value, o.Value)) > len(old.Sources) || old.Sources[0].Through != nil {
					merged.Sources = value.Sources(old.Value, o.Value)
					first, choices[at] = nil, &merged
				}
			}
		}
		if len(choices) > maxChoices {
			first, choices = nil, fewer(choices, maxChoices/2)
		}
	}
	switch {
	case first != nil:
		return first
	case choices == nil:
		return none()
	case len(choices) == 1:
		return choices[0]
	}
	return &object{Value: value.From(), choices: choices}
}

func (o *object) same(other *object) bool {
	return o == other || o.body == other.body && o.Text == other.Text && o.kind == other.kind && o.name == other.name && o.Glob == other.Glob &&
		o.loose == other.loose && (len(o.Sources) == 0) == (len(other.Sources) == 0) && slices.EqualFunc(o.items, other.items, func(a, b *object) bool {
		return a == b || a.choices == nil && a.Sources == nil && b.Sources == nil && a.same(b)
	}) &&
		(o.choices == nil && other.choices == nil) && sameCall(o.origin, other.origin)
}

func sameCall(a, b *Call) bool {
	return a == b || a != nil && b != nil && a.Text == b.Text &&
		slices.EqualFunc(a.Args, b.Args, func(a, b Arg) bool { return a.Text == b.Text })
}

// sequenceOf is the items in their order, unless that is loose or they are too many.
func sequenceOf(loose bool, items ...*object) *object {
	o := &object{Value: value.From(), kind: sequence, items: items, loose: loose}
	if len(items) > maxItems {
		o.items, o.loose = oneOf(items...).alternatives(), true
	}
	return o
}

// fewer keeps the first choices, and puts one that stands for the rest in their place.
func fewer(choices []*object, keep int) []*object {
	if choices[0].kind == sequence {
		return []*object{choices[0], loosen(choices...)}
	}
	return append(choices[:keep:keep], unknown(choices[keep:]...))
}

// loosen is a sequence that stands for all the given ones.
func loosen(sequences ...*object) *object {
	var items []*object
	for _, s := range sequences {
		for _, item := range s.items {
			if !slices.ContainsFunc(items, item.same) {
				items = append(items, item)
			}
			if len(items) > maxChoices {
				items = fewer(items, maxMerged)
			}
		}
	}
	return sequenceOf(true, items...)
}

// combine calls do with each combination of the objects' choices.
func combine(objects []*object, do func([]*object) *object) *object {
	if !slices.ContainsFunc(objects, func(o *object) bool { return o.choices != nil }) {
		return do(objects)
	}
	count, options := 1, make([][]*object, len(objects))
	for i, o := range objects {
		if options[i] = o.usable(); count > 1 && count*len(options[i]) > max(count, maxMerged) {
			options[i] = []*object{unknown(o)}
		}
		count *= len(options[i])
	}
	results := make([]*object, count)
	for n := range results {
		combination, rest := make([]*object, len(objects)), n
		for i, of := range options {
			combination[i], rest = of[rest%len(of)], rest/len(of)
		}
		results[n] = do(combination)
	}
	return oneOf(results...)
}

// each calls do with each of o's choices.
func (o *object) each(do func(*object) *object) *object {
	if o.choices == nil {
		return do(o)
	}
	return combine([]*object{o}, func(one []*object) *object { return do(one[0]) })
}

// join concatenates texts.
func join(parts []*object, separator string) *object {
	return combine(parts, func(parts []*object) *object {
		values, size := make([]value.Value, len(parts)), 0
		for i := range parts {
			values[i], size = parts[i].Value, size+len(parts[i].Text)+len(separator)
		}
		if size > maxText {
			return unknown(parts...)
		}
		joined := &object{Value: value.Join(values, separator)}
		joined.Text = strings.ReplaceAll(joined.Text, value.Unknown+value.Unknown, value.Unknown)
		return joined
	})
}

// truth says which ways a condition can go.
func (o *object) truth() (yes, no bool) {
	for _, o := range o.alternatives() {
		isFalse := o.kind == nothing || o.Text == "" || o.kind == boolean && o.Text == "false" || o.kind == number && o.Text == "0"
		isTrue := !isFalse && (o.kind >= function || o.Known() && (o.kind != number || o.Text[0] != '0'))
		yes, no = yes || !isFalse, no || !isTrue
	}
	return yes, no
}

// truthValue is true, false, or unknown if it can be both.
func truthValue(yes, no bool) *object {
	if yes == no {
		return unknown()
	} else if yes {
		return text("true").as(boolean)
	}
	return text("false").as(boolean)
}
