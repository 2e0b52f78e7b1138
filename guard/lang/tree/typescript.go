package tree

import "strings"

// maxTypeArguments is how many tokens are searched for the > of f<T>(…).
const maxTypeArguments = 64

// skipType passes over a type.
func (p *parser) skipType() {
	for conditions := 0; p.more(); {
		if p.accept("|", "&", "-", "keyof", "typeof", "readonly", "new", "asserts", "infer", "unique", "import") {
			continue
		}
		p.skipTypeArguments()
		if p.peek().kind == operatorToken {
			return
		}
		isFunction := p.next().is("(")
		for p.skipTypeArguments(); p.peek().is("[") && p.gap(p.at) == ""; {
			p.next()
		}
		switch {
		case p.accept("extends"):
			conditions++
		case conditions > 0 && p.accept(":"):
			conditions--
		case p.accept("|", "&", ".", "is"), isFunction && p.accept("=>"), conditions > 0 && p.accept("?"):
		default:
			return
		}
	}
}

// skipTypeArguments passes over <…>, if that starts here.
func (p *parser) skipTypeArguments() bool {
	depth := 0
	for at, n := p.at, 0; n < maxTypeArguments && p.peek().is("<"); at, n = p.after(at), n+1 {
		switch t := p.token(at); {
		case t.is("<", ">", ">>"):
			if depth += strings.Count(t.text, "<") - strings.Count(t.text, ">"); depth <= 0 {
				p.at = at + 1
				return true
			}
		case t.is(";", "&&", "||", "+"), t.is("(") && p.tokens[at-1].kind == nameToken && !p.tokens[at-1].is("new", "import", "extends"):
			return false
		}
	}
	return false
}

// skipTypeSuffix passes over what TypeScript allows after a value: !, as T, and the <T> of f<T>(…).
func (p *parser) skipTypeSuffix() bool {
	start := p.at
	switch {
	case p.peek().is("!") && p.gap(p.at) == "":
		p.at++
	case p.peek().is("as", "satisfies") && !strings.Contains(p.gap(p.at), "\n"):
		p.at++
		p.skipType()
	case p.skipTypeArguments() && !p.peek().is("(", template):
		p.at = start
	}
	return p.at > start
}

// enum reads an enum as an object.
func (p *parser) enum() *Node {
	p.accept("const")
	p.accept("enum")
	return declare(name(p.next().text), node(Dict, "", p.commas(func() *Node {
		key, held := node(String, p.next().text), node(Other, "")
		if p.accept("=") {
			held = p.expression()
		}
		return node(Pair, "", key, held)
	})...))
}

// skipTypeStatement passes over a statement that only declares, if this is one.
func (p *parser) skipTypeStatement() bool {
	switch {
	case p.accept("type", "interface"):
		p.next()
		for p.skipTypeArguments(); p.accept("=", "extends", ","); {
			p.skipType()
		}
		if p.peek().is("{") && !strings.Contains(p.gap(p.at), "\n") {
			p.next()
		}
	case p.accept("declare"):
		p.statement()
	default:
		return false
	}
	return true
}
