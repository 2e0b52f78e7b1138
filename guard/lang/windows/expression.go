package windows

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

func (r *reader) all(nodes []*node) []choice {
	choices := make([]choice, len(nodes))
	for i, n := range nodes {
		choices[i] = r.evaluate(n)
	}
	return choices
}

func (r *reader) expression(n *node) choice {
	switch n.kind {
	case literal, option:
		return choice{text(n.text)}
	case number:
		return choice{{Value: value.Of(n.text), sort: aNumber}}
	case template:
		return interpolate(r.all(n.kids))
	case variable:
		return r.variable(n)
	case array:
		return combine(func(items []object) object { return arrayOf(items...) }, r.all(n.kids)...)
	case hashtable:
		return combine(tableOf, r.all(n.kids)...)
	case block:
		r.unrun = append(r.unrun, n)
		return choice{{Value: value.From(), sort: aBlock, code: n}}
	case group:
		return r.group(n)
	case cast:
		if n.text == "ref" && n.kids[0].kind == variable {
			r.set(n.kids[0].text, choice{unknown(r.evaluate(n.kids[0])...)})
		}
		return r.evaluate(n.kids[0]).each(func(o object) object { return convert(n.text, o) })
	case member:
		return combine(func(both []object) object { return property(both[0], strings.ToLower(both[1].Text)) }, r.all(n.kids)...)
	case method:
		return r.method(n)
	case index:
		var items choice
		for _, both := range combinations(maxChoices, r.all(n.kids)) {
			items = items.or(itemAt(both[0], both[1])...)
		}
		return items
	case delayed:
		return r.cmdVariable(n.text)
	case modified:
		return r.modify(r.evaluate(n.kids[0]), n.text)
	case forSet:
		return r.forSet(n)
	case unary:
		if operand := r.evaluate(n.kids[0]); n.text == "-split" || n.text == "-join" {
			return choice{unknown(operand...)}
		} else if n.text == "-" && n.kids[0].kind == number {
			return choice{{Value: value.Of("-" + n.kids[0].text), sort: aNumber}}
		}
		return choice{anyNumber()}
	case infix:
		left := r.evaluate(n.kids[0])
		if n.text == "-and" || n.text == "-or" || n.text == "??" {
			return r.operate(n.text, left, r.either(func() choice { return left }, func() choice { return r.evaluate(n.kids[1]) }))
		}
		return r.operate(n.text, left, r.evaluate(n.kids[1]))
	}
	return choice{unknown(slices.Concat(r.all(n.kids)...)...)}
}

// interpolate puts the parts of a string together.
func interpolate(parts []choice) choice {
	for i, part := range parts {
		// Code that leaves a variable empty in one branch tests for that, as a rule, so "$dir/*" is not taken for the root.
		if len(part) > 1 && len(parts) > 1 {
			parts[i] = part.each(func(o object) object {
				if o.Text == "" {
					return unknown()
				}
				return o
			})
		}
	}
	return combine(func(objects []object) object {
		texts := make([]value.Value, len(objects))
		for i, o := range objects {
			texts[i] = o.asString()
		}
		return object{Value: value.Join(texts, "")}
	}, parts...)
}

func tableOf(pairs []object) object {
	all := arrayOf(pairs...)
	if len(all.items) < len(pairs) {
		return unknown(pairs...)
	}
	table := object{Value: all.Value, sort: aTable, size: all.size}
	for pair := range slices.Chunk(pairs, 2) {
		if !pair[0].Known() {
			return unknown(pairs...)
		}
		table.keys, table.items = append(table.keys, strings.ToLower(pair[0].Text)), append(table.items, pair[1])
	}
	return table
}

func (r *reader) variable(n *node) choice {
	if file, isFile := fileVariable(n.text); isFile {
		return r.report(lang.Call{Name: "Get-Content", Args: []lang.Arg{{Value: value.Of("-Path")}, {Value: file}}, Text: n.source})
	}
	switch name, isOuter := strings.CutPrefix(n.text, "using:"); {
	case isOuter:
		defer func(was int) { r.visible = was }(r.visible)
		r.visible = 0
		return r.get(name).or(r.lookUp(r.state[:1], name)...)
	case name == "pwd":
		return r.here()
	case name == "psitem":
		return r.get("_")
	}
	scope, bare := r.scoped(n.text)
	if strings.HasPrefix(n.text, "local:") && r.state[scope][bare] == nil {
		return choice{unknown()}
	}
	return r.lookUp(r.state[:scope+1], bare)
}

func (r *reader) here() choice {
	return r.get(location).each(func(dir object) object { return object{Value: dir.Value, sort: aFile} })
}

func (r *reader) group(n *node) choice {
	statements := n.kids[0].kids
	if n.text == "(" && len(statements) == 1 {
		return r.evaluate(statements[0])
	}
	output := r.sequence(statements)
	if n.text == "@(" {
		return output.each(func(o object) object { return arrayOf(o.elements()...) })
	}
	return output
}

// convert casts an object to a type.
func convert(to string, o object) object {
	switch to {
	case "void":
		return null()
	case "string":
		return object{Value: o.asString()}
	case "array", "string[]", "object[]":
		return arrayOf(o.elements()...)
	case "object", "psobject", "pscustomobject", "ordered", "hashtable", "scriptblock":
		return o
	case "int", "long", "double", "bool":
		return anyNumber()
	case "io.fileinfo", "io.directoryinfo":
		if file := slashed(o.Text); o.sort == aFile || o.sort == aString && (strings.HasPrefix(file, "/") || hasDrive(file)) {
			return object{Value: o.With(file), sort: aFile, some: o.some}
		}
	}
	return unknown(o)
}

func property(of object, name string) object {
	if at := slices.Index(of.keys, name); at >= 0 {
		found := of.items[at]
		found.some = found.some || of.some
		return found
	}
	result := object{Value: of.Value, some: of.some}
	switch {
	case name == "count" || name == "length":
		return anyNumber()
	case of.sort == anArray:
		var items []object
		for _, item := range of.flat() {
			items = append(items, property(item, name))
		}
		return collected(items)
	case name == "guid" && of.Text == value.Name:
		return of
	case of.sort != aFile:
		return unknown(of)
	}
	switch name {
	case "fullname", "path", "pspath", "providerpath":
	case "name", "pschildname":
		result.Value = leaf(of.Value)
	case "basename", "extension":
		result.Value = value.Of(value.Name)
	case "directoryname":
		result.Value = parent(of.Value)
	case "directory", "parent":
		result.Value, result.sort = parent(of.Value), aFile
	default:
		return unknown(of)
	}
	return result
}

func leaf(file value.Value) value.Value {
	name := path.Base(slashed(file.Text))
	if strings.Contains(name, value.Unknown) || name == "." || name == ".." {
		return file.With(value.Unknown)
	}
	return file.With(name)
}

func parent(file value.Value) value.Value {
	name := strings.TrimSuffix(slashed(file.Text), "/")
	if leaf(file).Text == value.Unknown {
		return file.With(value.Unknown)
	}
	return file.With(name[:max(strings.LastIndexByte(name, '/'), len(name)-len(strings.TrimPrefix(name, "/")))])
}

func itemAt(of, key object) choice {
	items, exact := choice{of}.elements()
	at, err := strconv.Atoi(key.Text)
	switch {
	case of.sort == aTable:
		return choice{property(of, strings.ToLower(key.Text))}
	case of.sort != anArray && of.sort != aFile: // a character
		return choice{unknown(of)}
	case exact && err == nil && at < len(items) && at >= -len(items):
		return choice{items[(at+len(items))%len(items)]}
	case of.some && slices.ContainsFunc(items, func(o object) bool { return o.sort != aFile }):
		return choice{of}.loose().or(unknown(of))
	}
	return choice{of}.loose()
}

func (r *reader) operate(operator string, left, right choice) choice {
	if operator == "??" {
		return right.or(left...)
	}
	r.runBlocksIn(right, choice{unknown(left...)})
	if operator == "+" && !slices.ContainsFunc(left, func(o object) bool { return o.sort != aString || o.some }) {
		return interpolate([]choice{left, right})
	}
	return combine(func(both []object) object { return operate(operator, both[0], both[1]) }, left, right)
}

func operate(operator string, a, b object) object {
	switch operator {
	case "+":
		return add(a, b)
	case "-", "/", "%", "-and", "-or", "-xor", "-is", "-isnot", "-in", "-notin", "-contains", "-notcontains":
		return anyNumber()
	case "..":
		if a.sort == aNumber {
			return object{Value: value.Of(value.Name), sort: aNumber, some: true}
		}
	case "-f":
		return format(a, b)
	case "-join":
		if b.Known() {
			return object{Value: a.joined(b.Text)}
		}
	case "-replace", "-creplace", "-ireplace":
		return rewritten(a, b.flat()[min(1, len(b.flat())):]...)
	case "-eq", "-ne", "-like", "-notlike", "-match", "-notmatch", "-gt", "-ge", "-lt", "-le":
		if a.sort == anArray || a.some || a.isUnknown() && slices.ContainsFunc(a.Sources, func(s value.Source) bool { return s.Kind != value.Variable }) {
			return choice{a}.loose()[0] // of a list, the items that match
		}
		return anyNumber()
	}
	return unknown(a, b)
}

func add(a, b object) object {
	switch {
	case a.sort == anArray && !a.some:
		return arrayOf(slices.Concat(a.items, b.elements())...)
	case a.sort == aNull:
		return b
	case a.sort == aNumber:
		return anyNumber()
	case a.some || a.sort > aFile:
		return unknown(a, b)
	}
	return object{Value: value.Join([]value.Value{a.Value, b.asString()}, "")}
}

// format fills in the plain fields of a format, such as {0}.
func format(pattern, with object) object {
	items, exact := choice{with}.elements()
	if !exact && len(items) > 1 || pattern.sort != aString || !pattern.Known() || strings.Contains(pattern.Text, "{{") {
		return unknown(pattern, with)
	}
	parts := strings.Split(pattern.Text, "{")
	filled := []value.Value{pattern.With(parts[0])}
	for _, part := range parts[1:] {
		field, rest, _ := strings.Cut(part, "}")
		if at, err := strconv.Atoi(field); err == nil && at >= 0 && at < len(items) {
			filled = append(filled, items[at].asString(), value.Of(rest))
		} else {
			filled = append(filled, unknown(with).Value, value.Of(rest))
		}
	}
	return object{Value: value.Join(filled, "")}
}

// rewritten is a string after some change. A file's name stays one, unless a separator is put in.
func rewritten(o object, added ...object) object {
	result := unknown(append(added, o)...)
	isName := func(o object) bool { return !strings.ContainsAny(o.Text, `/\`+value.Unknown) }
	if (o.Glob || o.Text == value.Name) && isName(o) && !slices.ContainsFunc(added, func(o object) bool { return !isName(o) }) {
		result.Text = value.Name
	}
	return result
}
