package tree

import "strings"

func (p *parser) pythonStatement() *Node {
	start, word := p.at, p.peek().text
	switch p.accept("async"); {
	case p.accept("if"):
		kids := []*Node{p.expression(), p.body()}
		for p.accept("elif") {
			kids = append(kids, p.expression(), p.body())
		}
		return node(If, "", append(kids, p.clause("else"))...)
	case p.accept("while"):
		loop := node(Loop, "", nil, nil, node(Block, "", p.expression(), p.body()))
		return node(Block, "", loop, maybe(nil, p.clause("else")))
	case p.accept("for"):
		loop := node(Loop, "", p.loopTarget(), p.tuple(p.expression), p.body())
		return node(Block, "", loop, maybe(nil, p.clause("else")))
	case p.accept("try"):
		tried := node(Block, "", node(Try, "", p.body()))
		for p.accept("except") {
			tried.Kids = append(tried.Kids, maybe(nil, node(Block, "", p.aliased("caught"), p.body())))
		}
		return p.finally(tried, maybe(nil, p.clause("else")))
	case p.accept("with"):
		enter := func() *Node { return p.aliased("enter") }
		var items *Node
		if p.peek().is("(") && p.token(p.after(p.at)).is(indentedBlock) {
			items = node(List, "", p.commas(enter)...)
		} else {
			items = p.tuple(enter)
		}
		if head := p.written(start); strings.Contains(head, "suppress") || strings.Contains(strings.ToLower(head), "raises") {
			return node(Operator, "with", items, node(Try, "", p.body()))
		}
		return node(Operator, "with", items, p.body())
	case p.peek().is("match") && p.token(p.at+1).kind != operatorToken && p.opensBlock():
		return p.match()
	case p.peek().is("def", "class", "@"):
		return p.definition()
	case p.accept("import", "from"):
		return p.pythonImport(word)
	case p.peek().is("global", "nonlocal") && p.wordFollows():
		p.at++
		return node(Outer, word, p.separated(p.primary)...)
	case p.accept("del"):
		return node(Block, "", p.separated(func() *Node { return removal(p.postfix()) })...)
	case p.accept("raise", "assert"):
		thrown := p.tuple(p.expression)
		if p.accept("from") {
			return node(Block, "", thrown, p.expression())
		}
		return node(Block, "", thrown)
	case p.accept("return", "break", "continue"):
		return node(Jump, word, p.tuple(p.expression))
	}
	n := p.tuple(p.expression)
	if n != nil && p.accept(":") { // a type
		if annotation := p.expression(); !p.peek().is("=") {
			return node(Block, "", annotation, node(Assign, "var", n, nil))
		}
	}
	return p.assignments(n)
}

func (p *parser) assignments(target *Node) *Node {
	defer p.ascend(p.descend())
	if target != nil && p.accept("=") {
		return assign(target, p.assignments(p.tuple(p.expression)))
	}
	return target
}

// separated reads one part or more, with commas between them.
func (p *parser) separated(read func() *Node) (parts []*Node) {
	for ok := true; ok; ok = p.accept(",") {
		if n := read(); n != nil {
			parts = append(parts, n)
		}
	}
	return parts
}

// tuple reads one part, or in Python a tuple without brackets.
func (p *parser) tuple(read func() *Node) *Node {
	first := read()
	if !p.python || !p.accept(",") {
		return first
	}
	return node(List, "", append([]*Node{first}, p.separated(read)...)...)
}

func (p *parser) clause(keyword string) *Node {
	if !p.accept(keyword) {
		return nil
	}
	return p.body()
}

// finally adds the clause of that name, which sees whatever the handlers have done so far.
func (p *parser) finally(tried ...*Node) *Node {
	if !p.peek().is("finally") {
		return node(Block, "", tried...)
	}
	return node(Block, "", node(Try, "", node(Block, "", tried...)), p.clause("finally"))
}

// aliased reads "value as target". The target is given what the operator makes of the value.
func (p *parser) aliased(operator string) *Node {
	n := node(Operator, operator, p.expression())
	if p.accept("as") {
		return assign(p.postfix(), n)
	}
	return n
}

func (p *parser) loopTarget() *Node {
	defer p.accept("in")
	return p.tuple(func() *Node {
		if p.accept("*") {
			return node(Spread, "*", p.postfix())
		} else if p.peek().is("in") {
			return nil
		}
		return p.postfix()
	})
}

// opensBlock reports whether this line is the head of a compound statement.
func (p *parser) opensBlock() bool {
	at := p.at
	for n := 0; n < 64 && !p.token(at).is(";", indentedBlock); n++ {
		at = p.after(at)
	}
	return p.token(at).is(indentedBlock)
}

func (p *parser) match() *Node {
	p.at++
	subject := name("<subject>")
	head, cases := assign(subject, p.tuple(p.expression)), node(If, "")
	strays := p.inside(func() []*Node {
		for p.accept(";"); p.accept("case"); p.accept(";") {
			var condition *Node
			pattern := p.tuple(func() *Node { return p.binary(either) })
			if pattern.Is(String) {
				condition = node(Operator, "==", subject, pattern)
			}
			body := node(Block, "", forget(node(Other, "", pattern), subject))
			if p.accept("as") {
				body.Kids = append(body.Kids, assign(p.primary(), subject))
			}
			if p.accept("if") {
				condition, body.Kids = nil, append(body.Kids, p.expression())
			}
			cases.Kids = append(cases.Kids, condition, node(Block, "", body, p.body()))
		}
		return nil
	})
	cases.Kids = append(cases.Kids, nil)
	return node(Block, "", head, cases, maybe(nil, block("", strays)))
}

// definition reads a function or a class, with its decorators.
func (p *parser) definition() *Node {
	defer p.ascend(p.descend())
	if p.accept("@") {
		decorator := p.expression()
		p.accept(";")
		p.accept("async")
		n := p.definition()
		if !n.Is(Assign) {
			return decorator
		}
		return decorated(decorator, n.Kids[0], n.Kids[1])
	}
	isClass := p.peek().is("class")
	if !p.accept("def", "class") || p.peek().kind != nameToken {
		return nil
	}
	target := name(p.next().text)
	if p.peek().is("[") { // type parameters
		p.next()
	}
	if isClass {
		return assign(target, node(Class, "", node(List, "", p.arguments()...), p.body()))
	}
	parameters := p.parameters()
	if p.accept("->") {
		p.expression()
	}
	return assign(target, function("", parameters, p.body()))
}

func decorated(decorator, target, f *Node) *Node {
	isMethod := func(n *Node, key string) bool { return n.Is(Member) && n.Kids[1].Is(String) && n.Kids[1].Text == key }
	if isMethod(decorator, "setter") {
		return assign(name(Setter+target.Text), f)
	}
	f = node(Operator, "decorate", decorator, f)
	if decorator.Is(Call) && isMethod(decorator.Kids[0], "command") { // as in Click and Typer
		called := node(String, target.Text)
		for _, argument := range decorator.Kids[1:] {
			if argument.Is(String) {
				called = argument
			} else if argument.Is(Pair) && argument.Kids[0].Text == "name" {
				called = argument.Kids[1]
			}
		}
		f = node(Operator, "command", called, f)
	}
	return assign(target, f)
}

func (p *parser) lambda() *Node {
	parameters := p.separated(func() *Node { return p.parameter(false) })
	if p.peek().is(indentedBlock) { // in the head of a compound statement, the lexer took the colon for its end
		return function("", parameters, p.body())
	}
	p.accept(":")
	return function("", parameters, node(Jump, "return", p.expression()))
}

// comprehension reads any "for" clauses after an element, as a generator that is called at once.
func (p *parser) comprehension(element *Node) *Node {
	if !p.python || !p.peek().is("for", "async") {
		return element
	}
	var clauses func() *Node
	clauses = func() *Node {
		defer p.ascend(p.descend())
		if p.accept("async"); p.accept("for") {
			return node(Loop, "", p.loopTarget(), p.binary(either), clauses())
		} else if p.accept("if") {
			return maybe(p.binary(either), clauses())
		}
		return node(Jump, "yield", element)
	}
	return node(Call, "", function(Comprehension, nil, clauses()))
}

func isComprehension(n *Node) bool {
	return n.Is(Call) && n.Kids[0].Is(Function) && n.Kids[0].Text == Comprehension
}

func (p *parser) pythonImport(keyword string) *Node {
	dotted := func() string {
		var path strings.Builder
		for p.peek().is(".", "..", "...") || p.peek().kind == nameToken && !p.peek().is("import", "as") {
			path.WriteString(p.next().text)
		}
		return path.String()
	}
	from := ""
	if keyword == "from" {
		from = dotted()
		p.accept("import")
	}
	one := func() *Node {
		if p.accept("*") {
			return node(Operator, "import *", node(Import, from))
		}
		path := dotted()
		first, _, _ := strings.Cut(path, ".")
		value := node(Import, path)
		if from != "" {
			value = member(node(Import, from), path)
		}
		if p.accept("as") {
			return assign(p.primary(), value)
		} else if first != path {
			value = node(Operator, ",", value, node(Import, first))
		}
		return assign(name(first), value)
	}
	if p.peek().is("(") {
		return node(Block, "", p.commas(one)...)
	}
	return node(Block, "", p.separated(one)...)
}
