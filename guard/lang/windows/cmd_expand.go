package windows

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// expansions are the texts that a line may have once its %variables% are filled in, which happens before any of it runs.
func (r *reader) expansions(line string) choice {
	var parts []choice
	var names []string
	var order []int
	for s := (scanner{source: line}); s.more(); {
		start := s.at
		c, isVariable := r.percent(&s)
		at := slices.Index(names, s.source[start:s.at])
		if at < 0 || !isVariable { // a variable has one value throughout the line
			at, names, parts = len(parts), append(names, s.source[start:s.at]), append(parts, c)
			if !isVariable {
				names[at] = ""
			}
		}
		if order = append(order, at); !r.spend(len(names)) {
			return choice{text("")}
		}
	}
	return combine(func(objects []object) object {
		var expanded strings.Builder
		for _, at := range order {
			if o := objects[at]; o.Known() && o.Sources == nil && !o.Glob || names[at] == "" {
				expanded.WriteString(o.Text)
			} else { // it is held back, so that it keeps its origins
				name := strings.Trim(names[at], "%")
				r.set(heldMark+name, parts[at])
				expanded.WriteString(heldMark + name + heldMark)
			}
		}
		r.spend(expanded.Len() / 4)
		return text(expanded.String())
	}, parts...)
}

// percent reads a %variable%, an argument such as %~dp0, or the text before the next of them.
func (r *reader) percent(s *scanner) (c choice, isVariable bool) {
	if !s.has("%") {
		return choice{text(s.until("%"))}, false
	}
	b := r.batch
	if modifiers, digit, size := loopVariable(s.rest(), "0123456789"); size > 0 && b.file != "" {
		arg := text("")
		if s.at += size; int(digit-'0') < len(b.args) {
			arg = b.args[digit-'0']
		}
		c = r.modify(choice{arg}, modifiers)
		if r.state[0][shifted] != nil && digit != '0' {
			c = c.or(unknown(b.args...))
		}
		return c, true
	}
	if b.file != "" && s.accept("%%") {
		return choice{text("%")}, false
	} else if b.file != "" && s.accept("%*") {
		return choice{{Value: arrayOf(b.args[1:]...).asString()}}, true
	}
	s.take()
	name, _, isClosed := strings.Cut(s.rest(), "%")
	if bare, _, _ := strings.Cut(name, ":"); !isClosed || bare == "" || strings.ContainsAny(bare, " \t\n\"&|<>~\\") {
		return choice{text("%")}, false
	}
	s.at += len(name) + 1
	return r.cmdVariable(name), true
}

// shifted is set once a batch file may have moved its arguments up.
const shifted = ":shifted"

// cmdVariable is the value of NAME, NAME:OLD=NEW or NAME:~START,LENGTH.
func (r *reader) cmdVariable(expression string) choice {
	name, edit, isEdited := strings.Cut(expression, ":")
	c := r.get("env:" + strings.ToLower(name))
	if strings.EqualFold(name, "cd") {
		c = r.get(location).each(backslashed)
	} else if value.HasHole(name) || strings.Contains(name, heldMark) {
		return choice{unknown()}
	}
	return c.each(func(o object) object {
		old, with, replaces := strings.Cut(edit, "=")
		switch end, err := strconv.Atoi(strings.TrimPrefix(edit, "~0,-")); {
		case !isEdited:
			return o
		case replaces && old == `"`:
			return object{Value: o.With(strings.ReplaceAll(o.Text, old, with))}
		case err == nil && strings.HasPrefix(edit, "~0,-") && end >= 0 && o.Known():
			return object{Value: o.With(o.Text[:max(0, len(o.Text)-end)])}
		}
		return unknown(o)
	})
}

func backslashed(o object) object {
	o.Text = strings.ReplaceAll(o.Text, "/", `\`)
	return o
}

// modify applies the letters of %~dp0 and its like.
func (r *reader) modify(c choice, modifiers string) choice {
	if modifiers == "" {
		return c
	}
	return combine(func(both []object) object {
		o := object{Value: both[0].With(unquoted(both[0].Text))}
		whole := o.With(absolute(both[1].Text, slashed(o.Text)))
		switch {
		case modifiers == "~" || o.Text == "":
			return o
		case modifiers == "~f" || modifiers == "~dpnx":
			o.Value = whole
		case modifiers == "~dp":
			o.Value = whole.With(strings.TrimSuffix(parent(whole).Text, "/") + "/")
		case modifiers == "~nx":
			o.Value = leaf(whole)
		case modifiers == "~n" || modifiers == "~x":
			o.Value = value.Of(value.Name)
		default:
			return unknown(o)
		}
		return backslashed(o)
	}, c, r.get(location))
}

// forSet is what the variable of a for loop goes through.
func (r *reader) forSet(n *node) choice {
	options := strings.Fields(n.text)
	root, output := r.evaluate(n.kids[0]), r.sequence(n.kids[1:])
	switch {
	case slices.Contains(options, "/l"):
		return choice{anyNumber()}.loose()
	case slices.Contains(options, "/f"):
		if !strings.Contains(n.text, `delims="`) && !strings.Contains(n.text, `tokens=*`) || strings.Contains(n.text, ",") {
			return choice{unknown(output...)} // some part of each line
		}
		return output.loose()
	}
	return combine(func(both []object) object {
		items := slices.Clone(both[1].elements())
		for i, item := range items {
			if slices.Contains(options, "/r") {
				item.Text = slashed(both[0].Text) + "/**/" + item.Text
			}
			item.Glob = item.Glob || strings.ContainsAny(item.Text, "*?")
			items[i], items[i].some = item, item.Glob
		}
		return collected(items)
	}, root, output)
}
