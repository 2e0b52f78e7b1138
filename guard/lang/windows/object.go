package windows

import (
	"reflect"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// An object is one value. Its text may have holes; one that is all hole may be of any sort, or a list.
type object struct {
	value.Value
	sort  sort
	items []object // of an array or a hashtable
	keys  []string // of a hashtable, in lower case
	size  int      // how many items it holds at any depth
	code  *node

	// some says that it stands for any number of such objects, none included. Such an array may be a single object.
	some bool
}

type sort int

const (
	aString sort = iota
	aNumber
	aNull
	anOption // a word such as -Force that no parameter took
	aFile    // its text is an absolute path or pattern
	anArray
	aTable
	aBlock
)

// A choice holds each object that something may be.
type choice []object

const (
	maxChoices = 16  // how many values of one variable are told apart
	maxItems   = 256 // how many items of one array
)

func text(s string) object { return object{Value: value.Of(s)} }
func null() object         { return object{sort: aNull} }
func anyNumber() object    { return object{Value: value.Of(value.Name), sort: aNumber} }

// unknown is anything that may have been made from the objects.
func unknown(from ...object) object {
	var values []value.Value
	for _, o := range from {
		values = append(values, o.Value)
	}
	return object{Value: value.From(value.Sources(values...)...)}
}

func (o object) isUnknown() bool { return o.Text == value.Unknown && o.sort == aString }

// isOne reports whether o is sure to be a single object.
func (o object) isOne() bool { return !o.some && !o.isUnknown() }

func (o object) equals(other object) bool {
	return o.Text == other.Text && o.code == other.code && reflect.DeepEqual(o, other)
}

func arrayOf(items ...object) object {
	if len(items) > maxItems {
		items = append(items[:maxItems-1:maxItems-1], unknown(items[maxItems-1:]...))
	}
	all := object{Value: unknown(items...).Value, sort: anArray}
	for _, item := range items {
		if all.size += 1 + item.size; all.size > 4*maxItems {
			return arrayOf(unknown(items...))
		}
	}
	all.items = items
	return all
}

// elements are what o sends down a pipeline.
func (o object) elements() []object {
	switch o.sort {
	case aNull:
		return nil
	case anArray:
		return o.items
	}
	return []object{o}
}

// flat is elements, with the arrays among them opened too.
func (o object) flat() (all []object) {
	if o.sort != anArray {
		return o.elements()
	}
	for _, item := range o.items {
		if all = append(all, item.flat()...); len(all) > maxItems {
			return append(all[:maxItems], unknown(o))
		}
	}
	return all
}

// collected is the value of a pipeline that put out the items.
func collected(items []object) object {
	switch len(items) {
	case 0:
		return null()
	case 1:
		return items[0]
	}
	all := arrayOf(items...)
	first := slices.IndexFunc(items, object.isOne)
	all.some = !slices.ContainsFunc(items[first+1:], object.isOne)
	return all
}

// asString is o within a string.
func (o object) asString() value.Value { return o.joined(" ") }

func (o object) joined(separator string) value.Value {
	var parts []value.Value
	for _, item := range o.elements() {
		if item.some || item.sort > aFile {
			return unknown(o).Value
		}
		parts = append(parts, item.Value)
	}
	return value.Join(parts, separator)
}

// or is the choice of what is in either.
func (c choice) or(other ...object) choice {
	c = slices.Clip(c)
	for _, o := range other {
		switch {
		case slices.ContainsFunc(c, o.equals):
		case len(c) < maxChoices:
			c = append(c, o)
		default:
			c = append(c[:maxChoices-1:maxChoices-1], unknown(c[maxChoices-1], o))
		}
	}
	return c
}

// orElse is c, or o where c is empty.
func (c choice) orElse(o object) choice {
	if len(c) == 0 {
		return choice{o}
	}
	return c
}

func (c choice) each(change func(object) object) (changed choice) {
	for _, o := range c {
		changed = changed.or(change(o))
	}
	return changed
}

// elements lists all that c may send down a pipeline, and reports whether it is sure to send just those, in that order.
func (c choice) elements() (items []object, exact bool) {
	for _, o := range c {
		items = append(items, o.elements()...)
	}
	return items, len(c) == 1 && !slices.ContainsFunc(items, func(o object) bool { return !o.isOne() })
}

// loose is any number of c's elements, in any order.
func (c choice) loose() choice {
	var items []object
	all, _ := c.elements()
	for _, o := range all {
		if o.some = true; len(items) >= maxItems || !slices.ContainsFunc(items, o.equals) {
			items = append(items, o)
		}
	}
	return choice{collected(items)}
}

func (c choice) isNothing() bool { return len(c) == 1 && c[0].sort == aNull }

// followedBy is the output of one statement and then another.
func (c choice) followedBy(next choice) choice {
	switch {
	case c.isNothing():
		return next
	case next.isNothing():
		return c
	case len(c)*len(next) > maxChoices/2:
		c, next = c.loose(), next.loose()
	}
	return combine(func(both []object) object { return collected(slices.Concat(both[0].elements(), both[1].elements())) }, c, next)
}

// combinations lists each way to take one object from each choice. Where there would be too many, the widest choices become unknown.
func combinations(limit int, choices []choice) [][]object {
	count, varying := 1, []int(nil)
	for i, c := range choices {
		if len(c) > 1 {
			varying = append(varying, i)
		}
	}
	choices = slices.Clone(choices)
	slices.SortStableFunc(varying, func(a, b int) int { return len(choices[a]) - len(choices[b]) })
	for _, i := range varying {
		if count*len(choices[i]) > limit {
			choices[i] = choice{unknown(choices[i]...)}
		}
		count *= len(choices[i])
	}
	all := make([][]object, count)
	for n := range all {
		rest := n
		for _, c := range choices {
			all[n], rest = append(all[n], c[rest%len(c)]), rest/len(c)
		}
	}
	return all
}

// combine makes a choice of what build makes of each combination.
func combine(build func([]object) object, choices ...choice) (built choice) {
	for _, parts := range combinations(maxChoices, choices) {
		built = built.or(build(parts))
	}
	return built
}

// slashed is a path with the separator that package place takes on every system.
func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }
