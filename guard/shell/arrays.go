package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

func isMany(w word) bool { return w.many }

func (sh *shell) isAssociative(name string) bool {
	return sh.lookup(variable(sh.resolve(name))).has(associative) || name == "BASH_CMDS" || name == "BASH_ALIASES"
}

// subscript is the key or the number between an array's brackets.
func (sh *shell) subscript(array string, index syntax.ArithmExpr) string {
	if !sh.isAssociative(array) {
		return sh.arithmetic(index).value().Text
	}
	if w, ok := index.(*syntax.Word); ok {
		return sh.text(w).Text
	}
	sh.arithmetic(index)
	return value.Unknown
}

// subscriptText is subscript for text that has been expanded once already.
func (sh *shell) subscriptText(array, text string) string {
	number := sh.evaluate(value.Of(text))
	if sh.isAssociative(array) {
		return text
	}
	return number.value().Text
}

// position finds a subscript among the items. It is past them if there is no
// such item, and not sure if the subscript or the items before it are not known.
func (c contents) position(subscript string) (at int, sure bool) {
	if value.HasHole(subscript) {
		return 0, false
	}
	if c.keys != nil {
		if at = slices.Index(c.keys, subscript); at < 0 {
			at = len(c.keys)
		}
		return at, !slices.ContainsFunc(c.keys, value.HasHole) && !strings.HasPrefix(subscript, "-")
	}
	at, err := strconv.Atoi(subscript)
	if err != nil {
		return len(c.items), len(c.items) == 0
	}
	if at < 0 {
		return max(at+len(c.items), 0), !slices.ContainsFunc(c.items, isMany)
	}
	return at, !slices.ContainsFunc(c.items[:min(at, len(c.items))], isMany)
}

// item returns the item at a subscript, or none.
func (sh *shell) item(c contents, subscript string) []word {
	at, sure := c.position(subscript)
	switch {
	case c.inherited:
		return c.items
	case sure && at < len(c.items):
		return []word{{Value: c.items[at].Value}}
	case sure || len(c.items) == 0:
		return nil
	}
	options := c.items
	if first := slices.IndexFunc(options, isMany); first > 0 && first < at {
		options = options[first:]
	}
	return []word{{Value: pick(sh, options, summarizeWords).Value}}
}

func (sh *shell) setItem(name, subscript string, v value.Value) {
	sh.setTiedItem(name, subscript, v)
	c := sh.get(name)
	if c.inherited {
		c = contents{}
	}
	if sh.isAssociative(name) && len(c.items) == 0 {
		c.keys = []string{}
	}
	if !sh.isAssociative(name) && sh.zshDefault(kshArrays) {
		sh.set(name, withZshItem(c, subscript, v))
		return
	}
	sh.set(name, c.withItem(subscript, v))
}

func (c contents) withItem(subscript string, v value.Value) contents {
	at, sure := c.position(subscript)
	c.items, c.array = slices.Clone(c.items), true
	if sure && at < len(c.items) && !c.items[at].many {
		c.items[at].Value = v
		return c
	}
	if c.keys == nil && sure && at > len(c.items) { // the array gets gaps
		c.keys = make([]string, len(c.items))
		for i := range c.keys {
			c.keys[i] = strconv.Itoa(i)
		}
	}
	if c.keys == nil {
		appended := sure && at == len(c.items)
		uncounted := slices.IndexFunc(c.items, func(w word) bool { return w.many && w.Text == value.Unknown })
		if c.items = append(c.items, word{Value: v}); uncounted >= 0 { // some of those may come after v
			c.items = append(c.items, c.items[uncounted])
		}
		c.items[0].many = c.items[0].many || !appended // from here on, any item may be at any position
		return c
	}
	at, _ = slices.BinarySearchFunc(c.keys, subscript, func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b)) // numbers are in order this way
	})
	c.keys, c.items = slices.Insert(slices.Clone(c.keys), at, subscript), slices.Insert(c.items, at, word{Value: v})
	return c
}

// assign carries out name=value in each of its forms.
func (sh *shell) assign(a *syntax.Assign) {
	name := a.Name.Value
	switch {
	case a.Array != nil && a.Index != nil: // zsh's a[i]=(…) moves the other items
		sh.arithmetic(a.Index)
		sh.set(name, arrayOf([]word{summarizeWords(slices.Concat(sh.get(name).items, sh.array(a).items))}))
	case a.Array != nil:
		sh.set(name, sh.array(a))
	case a.Index != nil:
		subscript, v := sh.subscript(name, a.Index), sh.assigned(a.Value)
		if bounds, ok := a.Index.(*syntax.BinaryArithm); ok && bounds.Op == syntax.Comma {
			subscript = value.Name // a range in zsh
		}
		if a.Append && !sh.isAssociative(name) && sh.isZsh() {
			v = unknownFrom(append(valuesOf(sh.get(name).items), v)...)
		} else if a.Append {
			v = sh.concat(append(valuesOf(sh.item(sh.get(name), subscript)), v), "")
		}
		sh.setItem(name, subscript, v)
	default:
		sh.assignText(name, sh.assigned(a.Value), a.Append)
	}
}

func (sh *shell) assignText(name string, v value.Value, appends bool) {
	sh.trace(v)
	if appends {
		if old := sh.get(name); old.array && sh.zshDefault(kshArrays) {
			sh.set(name, arrayOf(append(slices.Clip(old.items), word{Value: v})))
			return
		}
		operator := ""
		if sh.lookup(variable(name)).has(integer) {
			operator = "+"
		}
		v = sh.concat([]value.Value{sh.get(name).first(), v}, operator)
	}
	sh.setText(name, v)
}

func (sh *shell) array(a *syntax.Assign) contents {
	var c contents
	if a.Append {
		old := sh.get(a.Name.Value)
		c = contents{items: slices.Clip(old.items), keys: old.keys}
	}
	for _, element := range a.Array.Elems {
		if element.Index == nil {
			if len(c.keys) > 0 { // a sparse array loses its keys here, so the positions become unknown
				c.items = slices.Clone(c.items)
				c.items[0].many = true
			}
			c.items, c.keys = sh.appendFields(c.items, element.Value), nil
			continue
		}
		if len(c.items) == 0 && sh.isAssociative(a.Name.Value) {
			c.keys = []string{}
		}
		if !sh.spend(len(c.items) * itemCost / 2) {
			break
		}
		subscript, v := sh.subscript(a.Name.Value, element.Index), sh.assigned(element.Value)
		if c.array = true; !sh.isAssociative(a.Name.Value) && sh.zshDefault(kshArrays) {
			c = withZshItem(c, subscript, v)
		} else {
			c = c.withItem(subscript, v)
		}
	}
	c.array = true
	return c
}
