package lang

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// expression reads an expression. It reads nothing when none starts here.
func (w *walker) expression() object {
	w.descend()
	defer w.ascend()
	if o, isAssignment := w.assignment(); isAssignment {
		return o
	}
	o := w.binary(1)
	switch {
	case w.python && w.accept("if"):
		if w.binary(1); w.accept("else") {
			return oneOf(o, w.expression())
		}
	case !w.python && w.accept("?"):
		if o = w.expression(); w.accept(":") {
			return oneOf(o, w.expression())
		}
	}
	return o
}

// expressionList reads an expression, or a tuple without brackets.
func (w *walker) expressionList() object {
	o := w.expression()
	if w.python && w.peek().is(",") {
		return w.restOfList(o)
	}
	return o
}

func (w *walker) restOfList(first object) object {
	items := []object{first}
	for w.accept(",") {
		items = append(items, w.expression())
	}
	return listOf(items...)
}

// assignment reads "name = …", "name.field += …" and their kin, if this is one.
func (w *walker) assignment() (object, bool) {
	t, end := w.peek(), w.at+1
	if t.kind != nameToken {
		return object{}, false
	}
	for w.token(end).is(".") || w.token(end).is("[") {
		if w.token(end).is(".") {
			end++
		}
		end = w.after(end)
	}
	operator := w.token(end)
	if operator.kind != operatorToken || !slices.Contains([]string{"=", ":=", "+=", "-=", "*=", "/=", "|=", "||=", "&&=", "??="}, operator.text) {
		return object{}, false
	}
	start, old := w.at, object{}
	if !operator.is("=") || end > start+1 {
		w.readRange(start, end, func() { old = w.postfix() })
	}
	w.at = end + 1
	o := w.expression()
	if !operator.is("=") && !operator.is(":=") {
		o = w.operate(strings.TrimSuffix(operator.text, "="), old, o)
	}
	switch owner := w.owner(t.text); {
	case end == start+1:
		w.assign(t.text, o)
	case len(old.Sources) == 1 && old.Sources[0].Kind == value.Variable && (owner == nil || owner.vars[t.text].name != ""):
		if w.branches > 0 {
			o = oneOf(old, o)
		}
		w.env[old.Sources[0].Name] = o
	default:
		w.store(start, end, o)
	}
	return o, true
}

// precedence is how tightly an operator binds, or 0 for anything else.
func (w *walker) precedence(t token) int {
	if t.kind == nameToken && !w.isKeyword(t.text) || t.kind != nameToken && t.kind != operatorToken {
		return 0
	}
	switch t.text {
	case "or", "and", "||", "&&", "??":
		return 1
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "is", "not", "instanceof", "=~", "!~", "~", "eq", "ne":
		return 2
	case "|", "|&", "&", "^", "<<", ">>", "..":
		return 3
	case "+", "-":
		return 4
	case "*", "/", "%", "**", "//":
		return 5
	}
	return 0
}

func (w *walker) binary(lowest int) object {
	start := w.at
	left := w.unary()
	for w.at > start {
		t := w.peek()
		if w.awk && lowest <= 4 && w.startsValue() { // awk joins what stands side by side
			left = w.charge(join([]object{left, w.binary(5)}, ""))
			continue
		}
		precedence := w.precedence(t)
		if precedence < lowest {
			break
		}
		if w.at++; w.awk && precedence == 3 && w.accept("getline") {
			left = w.invoke(w.global(backticks), arguments{list: []object{left}, start: start})
			continue
		}
		isName := w.at == start+2 && w.tokens[start].kind == nameToken
		right := w.binary(precedence + 1)
		if isName && t.is("==") {
			w.narrow(start, right)
		}
		left = w.charge(w.operate(t.text, left, right))
	}
	return left
}

// startsValue reports whether a value, and no operator, starts here.
func (w *walker) startsValue() bool {
	t := w.peek()
	return t.kind == textToken || t.kind == numberToken || t.is(template) || t.is("$") || t.kind == nameToken && !w.isKeyword(t.text)
}

func (w *walker) operate(operator string, left, right object) object {
	switch operator {
	case "or", "||", "??":
		return oneOf(left, right)
	case "and", "&&":
		return right
	case "+", "/", "%":
		return forEach([]object{left, right}, func(pair []object) object { return w.combine(operator, pair[0], pair[1]) })
	case "-", "*", "**", "//", "|", "&", "^", "<<", ">>":
		return unknown(left, right)
	}
	return unknown() // a comparison does not carry the data that it compares
}

func (w *walker) combine(operator string, left, right object) object {
	switch {
	case left.kind == number && right.kind == number:
		return text(value.Name).as(number)
	case operator == "+" && (left.kind == list || right.kind == list):
		return extend(left, right)
	case operator == "+":
		return join([]object{left, right}, "")
	case operator == "/" && w.python && right.kind != number:
		return joinPath([]object{left, right}, true).as(pathObject)
	case operator == "%" && right.kind == list:
		return format(left, "%", arguments{list: right.items})
	case operator == "%":
		return format(left, "%", arguments{list: []object{right}})
	}
	return unknown(left, right)
}

// spread returns the items of a list, or one summary value if they are not known.
func spread(o object) []object {
	if o.kind == list && len(o.items) <= maxItems {
		return o.items
	}
	return []object{unknown(o)}
}

func extend(a, b object) object { return listOf(slices.Concat(spread(a), spread(b))...) }

func (w *walker) unary() object {
	w.descend()
	defer w.ascend()
	t := w.peek()
	if t.kind != operatorToken && (t.kind != nameToken || !w.isKeyword(t.text)) {
		return w.postfix()
	}
	switch t.text {
	case "await", "new", "my", "our", "local", "...", "*", "**", "@", "\\", "&":
		w.at++
		return w.unary()
	case "!", "not", "typeof", "void", "delete", "-", "+", "~", "++", "--":
		w.at++
		w.unary()
	case "$": // a field of awk's input
		w.at++
		w.unary()
		return unknown(w.stdin())
	case "<": // Perl's <FILE>
		if w.perl && (w.token(w.at+1).is(">") || w.token(w.at+2).is(">")) {
			handle := w.variable(w.token(w.at + 1).text)
			w.at = w.find(">") + 1
			return unknown(handle, w.stdin())
		}
	case "lambda":
		w.at++
		return w.lambda(w.find(":"))
	}
	return unknown()
}

// postfix reads a value and the members, indexes and calls after it.
func (w *walker) postfix() object {
	start := w.at
	o := w.primary()
	for w.at > start {
		switch t := w.peek(); {
		case t.is(".") && w.token(w.at+1).kind == nameToken:
			name := w.token(w.at + 1).text
			if w.at += 2; w.callFollows() || w.ruby && name[0] >= 'a' {
				o = w.callMethod(start, o, name)
			} else {
				o = w.member(o, name)
			}
		case t.is("(") && (!w.awk || o.name != ""):
			o = w.invoke(o, w.arguments(start))
		case t.is("["), t.is("{") && w.perl && w.tokens[w.at-1].end == t.start && strings.HasPrefix(w.tokens[w.at-1].text, "$"):
			o = w.index(o)
		case t.is(template) && w.javascript:
			o = w.invoke(o, w.arguments(start))
		case t.is("."), t.is("++"), t.is("--"), t.is("!") && w.javascript:
			w.at++
		case t.is("as") && w.javascript:
			w.at = w.after(w.at + 1)
		case !w.skipTypeArguments():
			return o
		}
		w.charge(o)
	}
	return o
}

// callFollows reports whether arguments come next.
func (w *walker) callFollows() bool {
	w.skipTypeArguments()
	return w.peek().is("(") || w.peek().is(template) && w.javascript || w.bareCalls && w.startsValue()
}

// skipTypeArguments passes over the <T> in TypeScript's f<T>(…).
func (w *walker) skipTypeArguments() bool {
	if !w.javascript || !w.peek().is("<") {
		return false
	}
	for at := w.at + 1; at < w.at+12; at++ {
		if t := w.token(at); (t.is(">") || t.is(">>")) && w.token(at+1).is("(") {
			w.at = at + 1
			return true
		} else if t.is("(") || t.is(";") || t.is("&&") || t.is("||") {
			break
		} else if t.kind == openToken {
			at = int(t.partner)
		}
	}
	return false
}

func (w *walker) primary() object {
	if f, isFunction := w.functionLiteral(); isFunction {
		return f
	}
	var o object
	switch t := w.peek(); {
	case t.kind == nameToken:
		return w.identifier()
	case t.kind == numberToken:
		return text(w.next().text).as(number)
	case t.kind == textToken || t.is(template):
		return w.stringLiteral()
	case t.is("{") && (w.python || w.javascript):
		w.group(func() { o = w.dictionary() })
	case t.is("{"):
		w.group(func() { o = unknown(w.statements()) })
	case t.is("(") || t.is("["):
		w.group(func() { o = w.sequence(t.is("[")) })
	default:
		return unknown()
	}
	return o
}

func (w *walker) identifier() object {
	start := w.at
	name := w.next().text
	if w.awk && (name == "print" || name == "printf" || name == "getline") {
		return w.awkTransfer(start, name)
	}
	o := w.variable(name)
	isFunction := w.bareCalls && o.name != "" && name[0] >= 'a' && !w.peek().is(".") && !w.peek().is("=>")
	if isFunction && !w.peek().is("(") {
		return w.invoke(o, w.arguments(start))
	}
	return o
}

func (w *walker) variable(name string) object {
	if s := w.owner(name); s != nil {
		return s.vars[name]
	}
	return w.global(name)
}

// awkTransfer reads print and getline with any redirection, which it reports
// as a call of a name such as "print>" or "print-pipe" with the target first.
func (w *walker) awkTransfer(start int, name string) object {
	name = strings.TrimSuffix(name, "f")
	redirection := w.find(";", "|", "|&", ">", ">>", "<")
	var data []object
	variable := w.peek()
	w.readRange(w.at, redirection, func() { data = w.items(&arguments{}) })
	args := arguments{list: []object{join(data, " ")}, start: start}
	if w.at = redirection; w.more() && !w.peek().is(";") {
		name += strings.Replace(w.next().text[:1], "|", "-pipe", 1)
		args.list = []object{w.binary(4), args.list[0]}
	}
	result := w.invoke(w.global(name), args)
	if name == "getline<" && variable.kind == nameToken {
		w.assign(variable.text, unknown(result))
	}
	return result
}

// stringLiteral reads a string, or in Python several side by side.
func (w *walker) stringLiteral() object {
	var parts []object
	for t := w.peek(); (t.kind == textToken || t.is(template)) && (parts == nil || w.python); t = w.peek() {
		if t.kind == textToken {
			parts = append(parts, text(w.next().text))
			continue
		}
		w.group(func() {
			for w.more() {
				if w.peek().kind != openToken {
					parts = append(parts, text(w.next().text))
					continue
				}
				w.group(func() { parts = append(parts, w.expression()); w.statements() })
			}
		})
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return join(parts, "")
}

// comprehension binds the variables of any "for" clauses, and leaves only what comes before them to be read.
func (w *walker) comprehension() bool {
	if !w.python {
		return false
	}
	clauses := w.find("for")
	if clauses == w.end {
		return false
	}
	w.readRange(clauses, w.end, func() { w.statements() })
	w.end = clauses
	return true
}

// sequence reads the inside of round or square brackets.
func (w *walker) sequence(isList bool) object {
	if w.comprehension() {
		return listOf(w.expression().alternatives()...)
	}
	isList = isList || !w.javascript && w.find(",") < w.end
	items := w.items(&arguments{})
	if !isList && items != nil {
		return items[len(items)-1]
	}
	return forEach(items, func(items []object) object { return listOf(items...) })
}

// items reads values with commas between them. Those with a name go to args.
func (w *walker) items(args *arguments) []object {
	var items []object
	w.commas(func() { items = w.item(items, args) })
	return items
}

func (w *walker) item(items []object, args *arguments) []object {
	t, sign := w.peek(), w.token(w.at+1)
	switch {
	case t.kind == nameToken && (w.python && sign.is("=") || w.bareCalls && sign.is(":")):
		w.at += 2
		args.name(t.text, w.expression())
	case w.accept("**"):
		for name, o := range w.expression().fields {
			args.name(name, o)
		}
	case w.accept("*") || w.accept("..."):
		return append(items, spread(w.charge(w.expression()))...)
	default:
		return append(items, w.expression())
	}
	return items
}

// dictionary reads the inside of a Python dict or set, or a JavaScript object.
func (w *walker) dictionary() object {
	empty := !w.more()
	w.comprehension()
	fields := map[string]object{}
	var parts []object
	w.commas(func() {
		key := w.peek()
		switch {
		case w.accept("**") || w.accept("..."):
			parts = append(parts, w.expression())
			w.spend(len(parts[len(parts)-1].fields))
			maps.Copy(fields, parts[len(parts)-1].fields)
			return
		case w.token(w.at+1).is(":") && key.kind != openToken:
			w.at += 2
		case key.is("async"):
			key = w.token(w.at + 1)
		}
		o := w.expression()
		if w.accept(":") {
			o = w.expression()
		}
		fields[key.text], parts = o, append(parts, o)
	})
	o := unknown(parts...)
	if o.fields = fields; empty {
		o.Text = "{}"
	}
	return o
}

func (w *walker) index(o object) object {
	key, isSlice := unknown(), false
	w.group(func() {
		if isSlice = w.find(":") < w.end; w.perl && w.end == w.at+1 && w.peek().kind == nameToken && isNameByte(w.peek().text[0]) {
			key = text(w.next().text)
		} else if w.more() && !w.peek().is(":") {
			key = w.expression()
		}
		w.statements()
	})
	return forEach([]object{o, key}, func(pair []object) object {
		o, key := pair[0], pair[1]
		n, err := strconv.Atoi(key.Text)
		switch {
		case isSlice && err == nil && o.kind == list:
			return listOf(o.items[min(max(n, 0), len(o.items)):]...)
		case isSlice:
			return unknown(o)
		case err == nil:
			return item(o, n)
		case key.Known() || o.kind == environment:
			return w.member(o, key.Text)
		case o.name != "" && w.javascript:
			return w.member(o, computed)
		}
		return o.element()
	})
}

func item(o object, n int) object {
	if n >= 0 && n < len(o.items) {
		return o.items[n]
	}
	return unknown(o)
}
