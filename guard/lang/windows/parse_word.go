package windows

import (
	"path"
	"strconv"
	"strings"
	"unicode"
)

// arguments reads one argument of a command, or several that commas make an array of.
func (p *parser) arguments() *node {
	list := newNode(array, "", p.argument())
	for p.space(); p.accept(","); p.space() {
		p.lines()
		list.kids = append(list.kids, p.argument())
	}
	if len(list.kids) == 1 {
		return list.kids[0]
	}
	for _, item := range list.kids {
		if item.kind == option { // as in --only=a,b
			item.kind = literal
		}
	}
	return list
}

func (p *parser) endsWord() bool { return p.endsStage() || p.isAt(" \t,({") }

func (p *parser) argument() *node {
	defer p.descend()()
	start := p.at
	switch {
	case p.isAt(`({'"`), p.has("$("), p.has("@") && len(p.rest()) > 1 && strings.IndexByte(`({'"`, p.rest()[1]) >= 0:
		return p.members(p.primary(), start)
	case p.isAt("$@"):
		n := p.primary()
		if p.endsWord() || p.has(">") || n.kind == variable && p.isAt(".[") {
			if n = p.members(n, start); n.kind != variable || !p.has(".") {
				return n
			}
		}
	case p.isAt("-"):
		p.take()
		n := newNode(option, "-"+p.while(func(c rune) bool { return c == '-' || isNameCharacter(c) }))
		if len(n.text) > 1 && unicode.IsLetter(rune(n.text[1])) && p.accept(":") {
			p.space()
			n.kids = []*node{p.arguments()}
		}
		if n.kids != nil || p.endsWord() {
			return n
		}
	}
	p.at = start
	word := newNode(template, "")
	for !p.endsWord() {
		if p.isAt(`'"`) {
			word.kids = append(word.kids, p.quoted())
		} else {
			word.kids = append(word.kids, p.stretch(" \t\n;|&(){},'\""))
		}
	}
	return word
}

// verbatim reads what follows --%, in which only cmd's variables count.
func (p *parser) verbatim() (words []*node) {
	p.accept("--%")
	line := cmdParser{scanner: scanner{source: p.while(func(c rune) bool { return c != '\n' && c != '|' })}}
	for line.space(); line.more(); line.space() {
		word := newNode(template, "")
		for i, part := range strings.Split(strings.ReplaceAll(line.word(" \t"), `"`, ""), "%") {
			if i%2 == 0 {
				word.kids = append(word.kids, newNode(literal, part))
			} else {
				word.kids = append(word.kids, newNode(variable, "env:"+strings.ToLower(part)))
			}
		}
		words = append(words, word)
	}
	return words
}

// quoted reads a string in either sort of quotes, within which a quote is doubled.
func (p *parser) quoted() *node {
	quote, n := p.peek(), newNode(template, "")
	for p.take(); p.more(); {
		switch {
		case p.peek() == quote:
			if p.take(); p.peek() != quote {
				return n
			}
			n.kids = append(n.kids, newNode(literal, p.take()))
		case quote == '"':
			n.kids = append(n.kids, p.stretch(`"`))
		default:
			n.kids = append(n.kids, newNode(literal, p.while(func(c rune) bool { return c != quote })))
		}
	}
	return n
}

func (p *parser) hereString() *node {
	isPlain, end := p.isAt("'"), "\n"+string(p.peek())+"@"
	p.until("\n")
	inner := parser{scanner: scanner{source: strings.TrimPrefix(p.until(end), "\n"), depth: p.depth}, file: p.file}
	p.accept(end)
	if isPlain {
		return newNode(literal, inner.source)
	}
	n := newNode(template, "")
	for inner.more() {
		n.kids = append(n.kids, inner.stretch(""))
	}
	p.tooDeep = p.tooDeep || inner.tooDeep
	return n
}

// stretch reads a variable, a subexpression, an escape, or the ordinary characters before any of those or of the stops.
func (p *parser) stretch(stops string) *node {
	switch {
	case p.has("$"):
		return p.primary()
	case p.accept("`u{"):
		code, _ := strconv.ParseInt(p.until("}"), 16, 32) // anything else is a syntax error
		p.accept("}")
		return newNode(literal, string(rune(code)))
	case p.accept("`"):
		c := p.take()
		if at := strings.Index("0abefnrtv", c); at >= 0 && c != "" {
			c = "\x00\a\b\x1b\f\n\r\t\v"[at : at+1]
		}
		return newNode(literal, c)
	}
	return newNode(literal, p.take()+p.while(func(c rune) bool { return c != '$' && c != '`' && !strings.ContainsRune(stops, c) }))
}

func (p *parser) variable() *node {
	p.take()
	if p.isAt("$?^") {
		return newNode(variable, p.take())
	}
	switch name := p.variableName(); {
	case name == "":
		return newNode(literal, "$")
	case name == "psscriptroot" && p.file != "": // a function keeps that of its own file
		return newNode(literal, path.Dir(p.file))
	case name == "pscommandpath" && p.file != "":
		return newNode(literal, p.file)
	default:
		return newNode(variable, name)
	}
}

// variableName reads a name that may have a scope or a drive, as in env:PATH.
func (p *parser) variableName() string {
	if p.accept("{") {
		defer p.accept("}")
		return strings.ToLower(p.until("}"))
	}
	name := p.name()
	if end := p.at; name != "" && p.accept(":") {
		if rest := p.name(); rest != "" {
			return strings.ToLower(name + ":" + rest)
		}
		p.at = end
	}
	return strings.ToLower(name)
}
