package windows

import (
	"strings"
	"unicode"
)

// How tightly operators bind, loosest first.
const (
	coalescing = iota + 1
	logical
	comparing
	adding
	multiplying
	formatting
	ranging
	listing
)

func (p *parser) startsExpression() bool {
	return p.isAt(`$(@'"[{!,+-`) || p.numberLength(" \t\n;|&)}+-*/%,.>") > 0
}

// numberLength measures the number that comes next, if one of the characters or the end follows it.
func (p *parser) numberLength(followers string) int {
	ahead := p.scanner
	if ahead.while(unicode.IsDigit) == "" {
		return 0
	}
	if rest := ahead.rest(); len(rest) > 1 && rest[0] == '.' && unicode.IsDigit(rune(rest[1])) {
		ahead.take()
		ahead.while(unicode.IsDigit)
	}
	suffix := strings.ToLower(ahead.name())
	isSuffix := isOneOf(suffix, "", "kb", "mb", "gb", "tb", "pb", "l", "d") || suffix[0] == 'x' && p.has("0")
	if !isSuffix || ahead.more() && followers != "" && !ahead.isAt(followers) {
		return 0
	}
	return ahead.at - p.at
}

func (p *parser) expression() *node {
	defer p.descend()()
	n := p.operation(coalescing)
	if p.space(); !p.has("??") && p.accept("?") {
		p.lines()
		yes := p.expression()
		p.next(":")
		p.lines()
		return newNode(branches, "", n, yes, p.expression())
	}
	return n
}

// operation reads operands and the operators that bind at least so tightly.
func (p *parser) operation(loosest int) *node {
	left, isList := p.unary(), false
	for {
		p.space()
		start := p.at
		operator, binding := p.operator()
		if binding < loosest || p.has("=") {
			p.at = start
			return left
		}
		p.lines()
		switch right := p.operation(binding + 1); {
		case binding != listing:
			left = newNode(infix, operator, left, right)
		case isList:
			left.kids = append(left.kids, right)
		default:
			left = newNode(array, "", left, right)
		}
		isList = binding == listing
	}
}

func (p *parser) operator() (operator string, binding int) {
	switch {
	case p.accept("??"):
		return "??", coalescing
	case p.accept(".."):
		return "..", ranging
	case p.has(",") && !p.commaEnds:
		return p.take(), listing
	case p.has("+"):
		return p.take(), adding
	case p.isAt("*/%") && !p.has("*>"):
		return p.take(), multiplying
	case !p.isAt("-"):
		return "", 0
	}
	p.take()
	switch operator = "-" + strings.ToLower(p.while(unicode.IsLetter)); operator {
	case "-":
		return operator, adding
	case "-f":
		return operator, formatting
	case "-and", "-or", "-xor":
		return operator, logical
	default:
		return operator, comparing
	}
}

func (p *parser) unary() *node {
	defer p.descend()()
	p.space()
	start := p.at
	switch {
	case p.accept("++"), p.accept("--"):
		return increment(p.unary())
	case p.isAt("-+!,"):
		p.take()
		operator := strings.ToLower(p.since(start) + p.while(unicode.IsLetter))
		if p.lines(); operator == "," {
			return newNode(array, "", p.unary())
		}
		return newNode(unary, operator, p.unary())
	case p.has("["):
		name := strings.TrimPrefix(p.bracketed(), "system.")
		if end := p.at; !p.has("::") {
			if p.space(); p.isAt(`$(@'"[{0123456789`) {
				return newNode(cast, name, p.unary())
			}
			p.at = end
		}
		return p.members(newNode(typeName, name), start)
	}
	n := p.members(p.primary(), start)
	if p.accept("++") || p.accept("--") {
		return increment(n)
	}
	return n
}

func increment(target *node) *node { return newNode(assignment, "-", target, newNode(number, "1")) }

// bracketed reads a type or an attribute, and returns what is between its brackets in lower case.
func (p *parser) bracketed() string {
	start := p.at + 1
	for depth := 0; p.more(); {
		if p.isAt(`'"`) {
			p.primary()
		} else if c := p.take(); c == "[" {
			depth++
		} else if c == "]" {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return strings.ToLower(strings.TrimSuffix(p.since(start), "]"))
}

// members reads the properties, methods and indexes that follow a value at once.
func (p *parser) members(n *node, start int) *node {
	for {
		before := p.at
		switch {
		case p.accept("["), p.accept("?["):
			p.lines()
			n = newNode(index, "", n, p.expression())
			p.next("]")
			continue
		case p.has(".."), !p.accept(".") && !p.accept("?.") && !p.accept("::"):
			return n
		}
		n = newNode(member, strings.TrimPrefix(p.since(before), "?"), n)
		if p.accept("\n") {
			p.lines()
		}
		if name := p.name(); name != "" {
			n.kids = append(n.kids, newNode(literal, name))
		} else if p.isAt(`$('"`) {
			n.kids = append(n.kids, p.primary())
		} else {
			p.at = before
			return n.kids[0]
		}
		if p.has("{") {
			n.kind, n.kids = method, append(n.kids, p.primary())
		} else if p.accept("(") {
			n.kind, n.kids = method, append(n.kids, p.methodArguments()...)
		}
		n.source = p.since(start)
	}
}

func (p *parser) methodArguments() (list []*node) {
	defer func(was bool) { p.commaEnds = was }(p.commaEnds)
	p.commaEnds = true
	for p.lines(); p.more() && !p.accept(")"); p.lines() {
		if start := p.at; !p.accept(",") {
			if list = append(list, p.expression()); p.at == start {
				break
			}
		}
	}
	return list
}

func (p *parser) primary() *node {
	defer p.descend()()
	for _, open := range []string{"(", "$(", "@("} {
		if p.accept(open) {
			return newNode(group, open, p.statements(")"))
		}
	}
	switch size := p.numberLength(""); {
	case size > 0:
		p.at += size
		return newNode(number, p.since(p.at-size))
	case p.accept("{"):
		return p.scriptBlock("}")
	case p.accept("@{"):
		return p.hashtable()
	case p.has("$"):
		return p.variable()
	case p.accept("@"):
		if p.isAt(`'"`) {
			return p.hereString()
		}
		return newNode(splat, "", newNode(variable, p.variableName()))
	case p.isAt(`'"`):
		return p.quoted()
	}
	return newNode(garbled, "")
}

func (p *parser) hashtable() *node {
	defer func(was bool) { p.commaEnds = was }(p.commaEnds)
	p.commaEnds = false
	n := newNode(hashtable, "")
	for p.lines(); p.more() && !p.accept("}"); p.lines() {
		if p.accept(";") {
			continue
		}
		key := newNode(literal, p.name())
		if key.text == "" {
			key = p.unary()
		}
		if !p.next("=") {
			return newNode(garbled, "", n, key, p.statements("}"))
		}
		p.lines()
		n.kids = append(n.kids, key, p.statement())
	}
	return n
}
