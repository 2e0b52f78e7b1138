package shell

import (
	"slices"

	"github.com/sayso-guard/sayso/guard/value"
)

// word is a value in a list of words.
type word struct {
	value.Value
	many bool // it may stand for any number of words, as $X and *.log do
}

func valuesOf(words []word) []value.Value {
	values := make([]value.Value, len(words))
	for i, w := range words {
		values[i] = w.Value
	}
	return values
}

// summarizeWords is one word that stands for any number of words.
func summarizeWords(words []word) word { return word{summarizeValues(valuesOf(words)), true} }

func anyWords() []word { return []word{{value.From(), true}} }

// contents is one thing that a name may stand for. A plain variable is an
// array of one item, and an unset one an array of none.
type contents struct {
	items     []word
	keys      []string // of an associative array or one with gaps, one for each item
	function  *function
	array     bool // zsh tells an array of one item from a string
	inherited bool // the code has not touched the name
}

func scalar(v value.Value) contents { return contents{items: []word{{Value: v}}} }

func arrayOf(items []word) contents { return contents{items: items, array: true} }

func (c contents) first() value.Value {
	if len(c.items) == 0 {
		return value.Value{}
	}
	return c.items[0].Value
}

func sameContents(a, b contents) bool {
	return a.inherited == b.inherited && a.array == b.array && a.function == b.function && slices.Equal(a.keys, b.keys) &&
		(identical(a.items, b.items) ||
			slices.EqualFunc(a.items, b.items, func(a, b word) bool { return a.many == b.many && sameValue(a.Value, b.Value) }))
}

func summarizeContents(all []contents) contents {
	var items []word
	many, array := false, false
	for _, c := range all {
		items = append(items, c.items...)
		many = many || len(c.items) > 1 || len(c.items) == 1 && c.items[0].many || c.array != all[0].array
		array = array || c.array
		if c.inherited {
			items = append(items, word{Value: value.From()})
		} else if len(c.items) == 0 {
			items = append(items, word{})
		}
	}
	return contents{items: []word{{summarizeValues(valuesOf(items)), many}}, array: array || many}
}

// attributes are what declare and its kin say of a name.
type attributes uint8

const (
	exported attributes = 1 << iota
	associative
	integer
	lowerCase
	upperCase
	reference
	readonly
	local
)

// binding is all that a name may stand for. A nil one is an untouched name.
type binding struct {
	options []contents
	attributes
}

func (b *binding) orInherited() binding {
	if b == nil {
		return binding{options: []contents{{inherited: true}}}
	}
	return *b
}

func (b *binding) has(a attributes) bool { return b != nil && b.attributes&a != 0 }

func (sh *shell) joinBindings(a, b *binding) *binding {
	x, y := a.orInherited(), b.orInherited()
	for _, option := range y.options {
		sh.spend(itemCost + len(x.options)*len(option.items))
	}
	joined := binding{
		options:    union(x.options, y.options, maxValues, sameContents, summarizeContents),
		attributes: (x.attributes|y.attributes)&^local | x.attributes&y.attributes,
	}
	if joined.attributes == x.attributes && slices.EqualFunc(joined.options, x.options, sameContents) {
		return a
	}
	return &joined
}

// widenBindings is a join that can only change a few times, so that loops reach a fixed point.
func (sh *shell) widenBindings(a, b *binding) *binding {
	joined := sh.joinBindings(a, b)
	if joined == a {
		return a
	}
	if slices.ContainsFunc(joined.options, func(c contents) bool { return c.function != nil }) {
		return joined
	}
	wide := summarizeContents(joined.options)
	if a != nil && a.attributes == joined.attributes && len(a.options) == 1 && sameContents(a.options[0], wide) {
		return a
	}
	return &binding{[]contents{wide}, joined.attributes}
}
