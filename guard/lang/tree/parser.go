package tree

import (
	"slices"
	"strings"
)

// A parser reads a range of tokens. It passes over a group in one step, and reads its inside as a range of its own.
type parser struct {
	*dialect
	source   string
	tokens   []token
	at, end  int
	depth    int
	assigned map[string]bool // a name that is not among these may be a call without brackets
	err      error
}

func (p *parser) more() bool  { return p.at < p.end && p.err == nil }
func (p *parser) peek() token { return p.token(p.at) }

func (p *parser) token(at int) token {
	if at >= p.end || p.err != nil {
		return token{}
	}
	return p.tokens[at]
}

// after is the index that follows the token or whole group at an index.
func (p *parser) after(at int) int {
	if t := p.token(at); t.kind == openToken {
		return int(t.partner) + 1
	}
	return min(at+1, p.end)
}

func (p *parser) next() token {
	t := p.peek()
	p.at = p.after(p.at)
	return t
}

func (p *parser) accept(texts ...string) bool {
	found := p.peek().is(texts...)
	if found {
		p.at++
	}
	return found
}

// gap is the source between the token at an index and the one before it.
func (p *parser) gap(at int) string {
	if at == 0 || at >= p.end {
		return "\n"
	}
	return p.source[min(p.tokens[at-1].end, p.tokens[at].start):p.tokens[at].start]
}

// wordFollows reports whether a name comes after the present token, on the same line.
func (p *parser) wordFollows() bool {
	return p.token(p.at+1).kind == nameToken && !strings.Contains(p.gap(p.at+1), "\n")
}

// written is the source of the tokens from an index up to the present one.
func (p *parser) written(from int) string {
	end := p.tokens[p.at-1].end
	return p.source[min(p.tokens[from].start, end):end]
}

// descend counts a level of nesting, and returns what it was before.
func (p *parser) descend() int {
	if p.depth++; p.depth > maxDepth {
		p.err = ErrTooComplex
	}
	return p.depth - 1
}

func (p *parser) ascend(to int) { p.depth = to }

// inside reads the group that opens here, if one does.
func (p *parser) inside(read func() []*Node) []*Node {
	if p.peek().kind != openToken {
		return nil
	}
	defer p.ascend(p.descend())
	end, after := p.end, p.after(p.at)
	p.at, p.end = p.at+1, after-1
	nodes := append(read(), p.statements()...)
	p.at, p.end = after, end
	return nodes
}

// step reads at least one token, even if read makes nothing of it.
func (p *parser) step(read func() *Node) *Node {
	start := p.at
	n := read()
	if p.at == start && p.peek().kind == openToken {
		return p.body()
	} else if p.at == start {
		p.next()
	}
	return n
}

// repeat reads to the end of the range.
func (p *parser) repeat(read func() *Node) (nodes []*Node) {
	for p.more() {
		if n := p.step(read); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (p *parser) statements() []*Node { return p.repeat(p.statement) }

// body reads the statements of the group that opens here.
func (p *parser) body() *Node {
	if p.javascript {
		return block("scope", p.inside(p.statements))
	}
	return block("", p.inside(p.statements))
}

// commas reads the parts of the group that opens here. A part that read does not finish is not understood.
func (p *parser) commas(read func() *Node) []*Node {
	return p.inside(func() (nodes []*Node) {
		for ; p.more(); p.accept(",", "=>") {
			part := read()
			if p.more() && !p.peek().is(",", "=>") {
				part = node(Other, "", part)
			}
			for p.more() && !p.peek().is(",", "=>") {
				part.Kids = append(part.Kids, p.step(p.statement))
			}
			nodes = append(nodes, part)
		}
		return nodes
	})
}

// statement reads a statement. It reads nothing when none starts here.
func (p *parser) statement() *Node {
	defer p.ascend(p.descend())
	switch {
	case p.accept(";"):
		return nil
	case p.peek().is(indentedBlock), p.peek().is("{") && !p.python:
		return p.body()
	case p.python:
		return p.pythonStatement()
	case p.javascript:
		return p.javascriptStatement()
	}
	return p.flatStatement()
}

// parameter reads a name or a pattern, with its default, and its type if it may have one.
func (p *parser) parameter(typed bool) *Node {
	for p.javascript && p.peek().is("@") {
		p.at++
		p.postfix()
	}
	for p.peek().is("public", "private", "protected", "readonly", "override") && p.wordFollows() {
		p.at++
	}
	stars := p.peek()
	spreads := p.accept("*", "**", "...", "/")
	var n *Node
	if p.peek().kind == nameToken {
		n = name(p.next().text)
	} else if p.peek().is("[", "{") {
		n = p.primary()
	}
	if p.accept("?", "!"); p.javascript && p.accept(":") {
		p.skipType()
	} else if typed && p.accept(":") {
		p.expression()
	}
	switch {
	case p.accept("="):
		return assign(n, p.expression())
	case stars.is("/"), n.Is(Name) && n.Text == "this" && p.javascript:
		return nil
	case spreads:
		return node(Spread, stars.text, n)
	}
	return n
}

func (p *parser) parameters() []*Node {
	return slices.DeleteFunc(p.commas(func() *Node { return p.parameter(true) }), isMissing)
}

func isMissing(n *Node) bool { return n == nil }
