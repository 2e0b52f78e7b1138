package tree

import (
	"cmp"
	"strings"
)

// How tightly operators bind.
const (
	either = iota + 1
	both
	comparison
	bitwise
	sum
	product
)

// expression reads an expression. It reads nothing when none starts here.
func (p *parser) expression() *Node {
	defer p.ascend(p.descend())
	n := p.binary(either)
	switch {
	case n != nil && p.python && p.accept("if"):
		condition := p.binary(either)
		p.accept("else")
		return node(If, "", condition, n, p.expression())
	case n != nil && !p.python && p.accept("?"):
		then := p.expression()
		p.accept(":")
		return node(If, "", n, cmp.Or(then, n), p.expression())
	}
	return n
}

// precedence is how tightly the operator here binds, or 0 for anything else.
func (p *parser) precedence() int {
	switch t := p.peek(); {
	case t.kind == textToken, t.kind == nameToken && !p.isKeyword(t.text) && (!p.perl || t.text != "x"):
	case t.is("||", "??"), p.python && t.is("or"), p.perl && t.is("//"):
		return either
	case t.is("&&"), p.python && t.is("and"):
		return both
	case t.is("==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "is", "not", "instanceof", "=~", "!~", "~", "eq", "ne"):
		return comparison
	case t.is("|", "|&", "&", "^", "<<", ">>", ".."):
		return bitwise
	case t.is("+", "-"):
		return sum
	case t.is("*", "/", "%", "**", "//", "x", substitution), p.python && t.is("@"):
		return product
	}
	return 0
}

func (p *parser) binary(lowest int) *Node {
	start := p.at
	left := p.unary()
	for left != nil {
		if p.awk && lowest <= sum && p.startsValue() { // awk joins what stands side by side
			left = node(Template, "", left, p.binary(product))
			continue
		}
		precedence := p.precedence()
		if precedence < lowest || p.token(p.at+1).is("=") {
			break
		}
		operator := p.next().text
		if p.awk && precedence == bitwise && p.accept("getline") {
			left = p.getline(node(Call, p.written(start), name(backticks), left))
			continue
		} else if p.python && (operator == "is" && p.accept("not") || operator == "not" && p.accept("in")) {
			operator += " not"
		}
		right := p.binary(precedence + 1)
		if p.sigils && left.Is(Name) && (operator == "<<" || right.Is(Operator) && right.Text == substitution) {
			left = forget(left, left, right)
		} else {
			left = node(Operator, operator, left, right)
		}
	}
	return left
}

// startsValue reports whether a value, and no operator, starts here.
func (p *parser) startsValue() bool {
	t := p.peek()
	return t.kind == textToken || t.kind == numberToken || t.is(template, "$") || t.kind == nameToken && !p.isKeyword(t.text)
}

func (p *parser) unary() *Node {
	defer p.ascend(p.descend())
	t := p.peek()
	if t.kind != operatorToken && (t.kind != nameToken || !p.isKeyword(t.text)) {
		return p.assignment(p.postfix())
	}
	switch {
	case p.accept("await", "my", "our", "local", "\\", "&"), !p.javascript && p.accept("new", "@"):
		return p.unary()
	case p.peek().is("new"):
		return p.postfix()
	case p.accept("...", "*", "**"):
		return node(Spread, t.text, p.binary(either))
	case p.accept("not"):
		return node(Operator, "!", p.binary(comparison))
	case t.is("-") && p.token(p.at+1).kind == numberToken:
		p.at++
		return node(Number, "-"+p.next().text)
	case p.accept("!", "typeof", "void", "-", "+", "~"):
		return node(Operator, t.text, p.unary())
	case p.accept("++", "--"):
		return increment(p.unary())
	case p.accept("delete"):
		return removal(p.unary())
	case p.accept("yield"):
		if p.accept("from", "*") {
			return node(Jump, "yield", node(Spread, "*", p.expression()))
		}
		return node(Jump, "yield", p.tuple(p.expression))
	case p.accept("lambda"):
		return p.lambda()
	case p.accept("$"): // a field of awk's input
		return node(Other, "", name("$_"), node(Operator, "!", p.unary()))
	case p.perl && t.is("<") && (p.token(p.at+1).is(">") || p.token(p.at+2).is(">")): // <FILE>
		handle := name(p.token(p.at + 1).text)
		if p.at++; !p.accept(">") {
			p.at += 2
		}
		return node(Other, "", handle, name("$_"))
	}
	return nil
}

// assignment reads what is assigned to target, if anything is. Python's plain = belongs to the statement.
func (p *parser) assignment(target *Node) *Node {
	var value *Node
	switch operator := p.peek().text; {
	case target == nil:
		return nil
	case p.accept(":="), !p.python && p.accept("="):
		value = p.expression()
	case p.precedence() > 0 && p.token(p.at+1).is("="):
		if p.at += 2; operator == "+" {
			operator = "+="
		}
		value = node(Operator, operator, target, p.tuple(p.expression))
	default:
		return target
	}
	p.assigned[target.Text] = true
	return assign(target, value)
}

func increment(target *Node) *Node { return assign(target, node(Operator, "++", target)) }

// removal is the deleting of an item or a field.
func removal(target *Node) *Node {
	if target.Is(Member) {
		return node(Operator, "delete", target.Kids...)
	}
	return forget(target)
}

// postfix reads a value and the members, indexes and calls after it.
func (p *parser) postfix() *Node {
	start, kind := p.at, Call
	if p.accept("new") {
		kind = New
	}
	n := p.primary()
	call := func() {
		arguments := p.arguments()
		n, kind = p.call(node(kind, p.written(start), append([]*Node{n}, arguments...)...)), Call
	}
	if p.isBareCall(n) {
		call()
	}
	for n != nil {
		switch t := p.peek(); {
		case t.is(".") && p.token(p.at+1).kind == nameToken:
			p.at++
			key := p.next().text
			if n = member(n, key); p.bareCalls && (p.startsValue() || p.ruby && key[0] >= 'a') {
				call()
			}
		case t.is("(") && (!p.awk || n.Is(Name) && !p.assigned[n.Text]), t.is(template) && p.javascript:
			call()
		case t.is("["), p.perl && t.is("{") && p.gap(p.at) == "" && p.tokens[p.at-1].kind == nameToken && p.source[p.tokens[p.at-1].start] == '$':
			n = p.index(n)
		case t.is("++", "--") && !p.python && !strings.Contains(p.gap(p.at), "\n"):
			n, p.at = increment(n), p.at+1
		case p.accept("."), p.javascript && p.skipTypeSuffix():
		case kind == New:
			return node(New, p.written(start), n)
		default:
			return n
		}
	}
	return nil
}

func (p *parser) arguments() (arguments []*Node) {
	switch t := p.peek(); {
	case t.is("("):
		return p.commas(p.item)
	case t.is(template) && p.javascript: // tag`text`
		return []*Node{p.primary()}
	case p.startsValue() || t.is("<") && p.perl || t.is("[") && p.gap(p.at) != "":
		for ok := true; ok; ok = p.accept(",", "=>") || p.perl && p.startsValue() {
			arguments = append(arguments, p.item())
		}
	}
	return arguments
}

// item reads an argument, or an item of a list.
func (p *parser) item() *Node {
	if t, sign := p.peek(), p.token(p.at+1); t.kind == nameToken && (p.python && sign.is("=") || p.bareCalls && sign.is(":")) {
		p.at += 2
		return node(Pair, "", node(String, t.text), p.expression())
	}
	return p.comprehension(p.expression())
}

// index reads a subscript. A slice is a call of the method of that name.
func (p *parser) index(of *Node) *Node {
	if key := p.token(p.at + 1); p.peek().is("{") && p.after(p.at) == p.at+3 && key.kind == nameToken && isNameByte(key.text[0]) {
		p.next()
		return member(of, key.text)
	}
	keys := p.inside(func() []*Node {
		keys := []*Node{p.tuple(p.expression)}
		for p.accept(":") {
			keys = append(keys, p.expression())
		}
		return keys
	})
	if len(keys) == 1 {
		return node(Member, "[", of, keys[0])
	}
	return node(Call, "", append([]*Node{member(of, "slice")}, keys...)...)
}

func (p *parser) primary() *Node {
	if p.javascript {
		if n := p.functionOrClass(); n != nil {
			return n
		}
	}
	switch t := p.peek(); {
	case p.awk && t.is("print", "printf", "getline"):
		return p.transfer()
	case t.kind == nameToken:
		return name(p.next().text)
	case t.kind == numberToken:
		return node(Number, p.next().text)
	case t.kind == textToken || t.is(template):
		return p.text()
	case t.is("{") && (p.python || p.javascript):
		return p.dict()
	case t.is("{"):
		return node(Other, "", p.inside(p.statements)...)
	case t.is("(", "["):
		items := p.commas(p.item)
		if alone := len(items) == 1 && !p.tokens[p.at-2].is(","); alone && (t.is("(") || isComprehension(items[0])) {
			return cmp.Or(items[0], node(Other, ""))
		} else if t.is("(") && p.javascript {
			return node(Operator, ",", items...)
		}
		return node(List, "", items...)
	}
	return nil
}

// text reads a string, or several side by side.
func (p *parser) text() *Node {
	var parts []*Node
	for t := p.peek(); (t.kind == textToken || t.is(template)) && (parts == nil || p.python || p.ruby); t = p.peek() {
		if t.kind == textToken {
			parts = append(parts, node(String, p.next().text))
			continue
		}
		parts = append(parts, p.inside(func() []*Node {
			return p.repeat(func() *Node {
				if p.peek().kind != openToken {
					return node(String, p.next().text)
				}
				return p.primary()
			})
		})...)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return node(Template, "", parts...)
}

// dict reads a Python dict or set, or a JavaScript object.
func (p *parser) dict() *Node {
	if p.javascript {
		return node(Dict, "", p.commas(func() *Node { return p.property(false) })...)
	}
	kind := Dict
	entries := p.commas(func() *Node {
		key := p.expression()
		if !p.accept(":") {
			if !key.Is(Spread) || key.Text != "**" {
				kind = List
			}
			return p.comprehension(key)
		}
		value := p.expression()
		if p.peek().is("for", "async") {
			return node(Spread, "**", p.comprehension(node(List, "", key, value)))
		}
		return node(Pair, "", key, value)
	})
	if kind == List && isComprehension(entries[0]) {
		entries[0] = node(Spread, "*", entries[0])
	}
	if kind == List {
		return node(Call, "", name("set"), node(List, "", entries...))
	}
	return node(Dict, "", entries...)
}
