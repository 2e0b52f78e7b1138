package windows

import "strings"

// parser reads PowerShell. It never fails: what it cannot place becomes a garbled node.
type parser struct {
	scanner
	file      string
	commaEnds bool // among a method's arguments, a comma makes no array
}

// space passes over spaces, comments and continued lines.
func (p *parser) space() {
	for {
		switch {
		case p.isAt(" \t\f\v"):
			p.take()
		case p.accept("`\n"):
		case p.accept("<#"):
			p.until("#>")
			p.accept("#>")
		case p.has("#"):
			p.until("\n")
		default:
			return
		}
	}
}

// lines is space that may span lines.
func (p *parser) lines() {
	for p.space(); p.accept("\n"); {
		p.space()
	}
}

// next accepts the text, after any space and line breaks.
func (p *parser) next(text string) bool {
	start := p.at
	if p.lines(); p.accept(text) {
		return true
	}
	p.at = start
	return false
}

// keyword is next for a whole word, in any case.
func (p *parser) keyword(word string) bool {
	start := p.at
	if p.lines(); strings.EqualFold(p.name(), word) && p.endsKeyword() {
		return true
	}
	p.at = start
	return false
}

func (p *parser) endsKeyword() bool { return !p.more() || p.isAt(" \t\n;(){}|&") }

// statements reads up to and past end.
func (p *parser) statements(end string) *node {
	defer func(was bool) { p.commaEnds = was }(p.commaEnds)
	p.commaEnds = false
	list := newNode(sequence, "")
	for p.lines(); p.more() && (end == "" || !p.accept(end)); p.lines() {
		if start := p.at; !p.accept(";") {
			if list.kids = append(list.kids, p.statement()); p.at == start {
				list.kids = append(list.kids, newNode(garbled, p.take()))
			}
		}
	}
	return list
}

// enclosed reads the statements between two brackets.
func (p *parser) enclosed(open, end string) *node {
	if !p.next(open) {
		return newNode(garbled, "")
	}
	return p.statements(end)
}

func (p *parser) body() *node      { return p.enclosed("{", "}") }
func (p *parser) condition() *node { return p.enclosed("(", ")") }

func (p *parser) statement() *node {
	defer p.descend()()
	start := p.at
	if p.accept(":") { // a loop's label
		p.name()
		p.lines()
	}
	if word := strings.ToLower(p.name()); word != "" && p.endsKeyword() {
		if n := p.compound(word); n != nil {
			n.source = p.since(start)
			return n
		}
	}
	p.at = start
	chain := newNode(sequence, "", p.pipeline())
	for p.space(); p.accept("&&") || p.accept("||"); p.space() {
		p.lines()
		chain.kids = append(chain.kids, maybe(p.pipeline()))
	}
	if p.accept("&") { // a job, whose variables are its own
		return maybe(chain)
	} else if len(chain.kids) == 1 {
		return chain.kids[0]
	}
	return chain
}

// compound reads the rest of a statement, and returns nil if the word is no keyword.
func (p *parser) compound(word string) *node {
	switch word {
	case "if":
		n := newNode(branches, "", p.condition(), p.body())
		for p.keyword("elseif") {
			n.kids = append(n.kids, p.condition(), p.body())
		}
		if p.keyword("else") {
			n.kids = append(n.kids, p.body())
		}
		return n
	case "while":
		return newNode(loop, "", discarded(p.condition()), maybe(p.body()))
	case "do":
		body := p.body()
		_ = p.keyword("while") || p.keyword("until")
		return newNode(loop, "", body, discarded(p.condition()))
	case "for":
		return p.forLoop()
	case "foreach":
		return p.forEach()
	case "switch":
		return p.switchStatement()
	case "try":
		return p.tryStatement()
	case "function", "filter":
		return p.function(word == "filter")
	case "begin", "end", "clean", "dynamicparam", "process":
		if !p.next("{") {
			return nil
		} else if word == "process" {
			return forEachInput(p.statements("}"))
		}
		return p.statements("}")
	case "return", "exit", "throw", "break", "continue":
		n := newNode(jump, word)
		if p.space(); word == "break" || word == "continue" {
			p.name()
		} else if !p.endsStage() {
			n.kids = append(n.kids, p.pipeline())
		}
		return n
	case "trap", "class", "enum", "data", "workflow", "configuration":
		p.until("{")
		p.accept("{")
		return newNode(garbled, word, p.scriptBlock("}"))
	}
	return nil
}

// discarded is a statement whose output goes nowhere.
func discarded(n *node) *node { return newNode(cast, "void", n) }

func forEachInput(body *node) *node { return newNode(forEach, "_", newNode(variable, "input"), body) }

func (p *parser) forLoop() *node {
	if !p.next("(") {
		return nil
	}
	p.lines()
	first := p.statement()
	rest := discarded(p.statements(")"))
	if clauses := rest.kids[0]; len(clauses.kids) == 2 {
		test, step := discarded(clauses.kids[0]), discarded(clauses.kids[1])
		return newNode(sequence, "", discarded(first), newNode(loop, "", test, maybe(p.body()), step))
	}
	return newNode(sequence, "", discarded(first), newNode(loop, "", maybe(rest), maybe(p.body())))
}

func (p *parser) forEach() *node {
	if !p.next("(") {
		return nil
	}
	p.lines()
	name := p.primary()
	p.keyword("in")
	list := p.statements(")")
	if name.kind != variable {
		return newNode(garbled, "", list, p.body())
	}
	return newNode(forEach, name.text, list, p.body())
}

func (p *parser) switchStatement() *node {
	n := newNode(switchOn, "")
	for p.lines(); p.isAt("-") && n.kids == nil; p.lines() {
		if strings.HasPrefix(strings.ToLower(p.argument().text), "-f") {
			p.space()
			n.kids = []*node{newNode(command, "", newNode(literal, "Get-Content"), p.argument())}
		}
	}
	if n.kids == nil {
		n.kids = []*node{p.condition()}
	}
	p.next("{")
	for p.lines(); p.more() && !p.accept("}"); p.lines() {
		if start := p.at; !p.accept(";") {
			if n.kids = append(n.kids, p.argument(), p.body()); p.at == start {
				p.take()
			}
		}
	}
	return n
}

func (p *parser) tryStatement() *node {
	n := newNode(try, "", p.body())
	for p.keyword("catch") {
		p.until("{")
		n.kids = append(n.kids, p.body())
	}
	if p.keyword("finally") {
		n.text, n.kids = "finally", append(n.kids, p.body())
	}
	return n
}

func (p *parser) function(isFilter bool) *node {
	p.lines()
	name := strings.ToLower(p.while(func(c rune) bool { return !strings.ContainsRune(" \t\n({", c) }))
	var parameters []*node
	if p.next("(") {
		parameters = p.parameters()
	}
	p.next("{")
	code := p.scriptBlock("}")
	code.kids[0].kids = append(code.kids[0].kids, parameters...)
	if isFilter {
		code.kids[1] = forEachInput(code.kids[1])
	}
	return newNode(function, name, code)
}

// scriptBlock reads what follows an opening brace, or a whole script.
func (p *parser) scriptBlock(end string) *node {
	start, parameters := p.at, newNode(sequence, "")
	for p.lines(); p.has("["); p.lines() {
		p.bracketed()
	}
	if p.keyword("param") && p.next("(") {
		parameters.kids = p.parameters()
	} else {
		p.at = start
	}
	n := newNode(block, "", parameters, p.statements(end))
	n.source = strings.TrimSuffix(p.since(start), end)
	return n
}

// parameters reads up to and past the closing parenthesis.
func (p *parser) parameters() (list []*node) {
	defer func(was bool) { p.commaEnds = was }(p.commaEnds)
	p.commaEnds = true
	for p.lines(); p.more() && !p.accept(")"); p.lines() {
		var attributes strings.Builder
		for ; p.has("["); p.lines() {
			attributes.WriteString("[" + p.bracketed() + "]")
		}
		if !p.has("$") {
			p.take()
			continue
		}
		n := &node{kind: parameter, text: p.primary().text, source: attributes.String()}
		if list = append(list, n); p.next("=") {
			p.lines()
			n.kids = []*node{p.expression()}
		}
	}
	return list
}

func (p *parser) endsStage() bool { return !p.more() || p.isAt("\n;|&)}") }

func (p *parser) pipeline() *node {
	n := newNode(pipeline, "", p.stage(true))
	for start := p.at; p.next("|"); start = p.at {
		if p.has("|") {
			p.at = start
			break
		}
		p.lines()
		n.kids = append(n.kids, p.stage(false))
	}
	if len(n.kids) == 1 {
		return n.kids[0]
	}
	return n
}

// stage reads an assignment, an expression or a command, with its redirections.
func (p *parser) stage(isFirst bool) *node {
	p.space()
	start := p.at
	n := newNode(command, "")
	switch {
	case p.has("&") && !p.has("&&"), p.has(".") && len(p.rest()) > 1 && strings.IndexByte(" \t{($'\"", p.rest()[1]) >= 0:
		n.text = p.take()
	case isFirst && p.startsExpression():
		if n = p.expression(); p.isAssignment() {
			operator := p.until("=")
			p.take()
			p.lines()
			n = newNode(assignment, operator, n, p.statement())
			n.source = p.since(start)
			return n
		}
	}
	stage := n
	var redirections []*node
words:
	for p.space(); !p.endsStage(); p.space() {
		switch operator := p.redirectionOperator(); {
		case strings.Contains(operator, "&"):
		case operator != "":
			p.space()
			stage = newNode(redirection, operator, stage, p.argument())
			redirections = append(redirections, stage)
		case n.kind != command:
			break words
		case p.has("--%"):
			n.kids = append(n.kids, p.verbatim()...)
		default:
			n.kids = append(n.kids, p.arguments())
		}
	}
	for _, part := range append(redirections, n) {
		part.source = p.since(start)
	}
	return stage
}

func (p *parser) isAssignment() bool {
	p.space()
	return p.has("=") || p.has("??=") || p.isAt("+-*/%") && strings.HasPrefix(p.rest()[1:], "=")
}

// redirectionOperator reads one such as ">", "*>>" or "2>&1", if it comes next.
func (p *parser) redirectionOperator() string {
	start := p.at
	if p.isAt("*123456") {
		p.take()
	}
	if !p.accept(">") {
		p.at = start
		return ""
	}
	_ = p.accept(">") || p.accept("&1") || p.accept("&2")
	return p.since(start)
}
