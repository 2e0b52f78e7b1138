package tree

import (
	"cmp"
	"slices"
	"strings"
)

func (p *parser) javascriptStatement() *Node {
	word, following := p.peek().text, p.token(p.at+1)
	switch {
	case p.peek().kind != nameToken:
	case p.accept("if"):
		kids := []*Node{p.condition(), p.statement()}
		for p.accept(";"); p.accept("else"); p.accept(";") {
			if !p.accept("if") {
				return node(If, "", append(kids, p.statement())...)
			}
			kids = append(kids, p.condition(), p.statement())
		}
		return node(If, "", append(kids, nil)...)
	case p.accept("while"):
		return node(Loop, "", nil, nil, node(Block, "", p.condition(), p.statement()))
	case p.accept("do"):
		body := p.statement()
		p.accept(";")
		p.accept("while")
		return node(Loop, "", nil, nil, node(Block, "", body, p.condition()))
	case p.accept("for"):
		return p.loop()
	case p.accept("switch"):
		return p.cases()
	case p.accept("try"):
		tried := node(Try, "", p.body())
		if !p.accept("catch") {
			return p.finally(tried)
		}
		var caught *Node
		if p.peek().is("(") {
			caught = declare(node(List, "", p.parameters()...), node(Other, ""))
		}
		return p.finally(tried, maybe(nil, node(Block, "scope", caught, p.body())))
	case p.peek().is("break", "continue") && p.wordFollows():
		p.at += 2
		return node(Jump, "label", nil)
	case p.accept("break", "continue"):
		return node(Jump, word, nil)
	case p.accept("return"):
		return node(Jump, word, p.sequence())
	case p.peek().is("enum") && p.wordFollows(), p.peek().is("const") && following.is("enum"):
		return p.enum()
	case p.peek().is("const", "let", "var"), p.peek().is("using") && p.wordFollows():
		return p.declarations()
	case p.peek().is("function", "class"), p.peek().is("async") && following.is("function"):
		return p.namedDefinition()
	case p.peek().is("import") && !following.is("(", "."), p.peek().is("export"):
		return p.moduleStatement()
	case following.is(":"): // a label
		p.at += 2
		return node(Try, "", p.statement())
	case p.wordFollows() && p.skipTypeStatement():
		return nil
	}
	return p.sequence()
}

// sequence reads expressions with commas between them.
func (p *parser) sequence() *Node {
	first := p.expression()
	if first == nil || !p.accept(",") {
		return first
	}
	return node(Operator, ",", append([]*Node{first}, p.separated(p.expression)...)...)
}

func (p *parser) condition() *Node { return node(Operator, ",", p.commas(p.expression)...) }

func (p *parser) declarations() *Node {
	kind := "let"
	if p.next().is("var") {
		kind = "var"
	}
	return node(Block, "", p.separated(func() *Node {
		n := p.parameter(true)
		if n.Is(Assign) {
			return node(Assign, kind, n.Kids...)
		}
		return node(Assign, kind, n, nil)
	})...)
}

func (p *parser) loop() *Node {
	p.accept("await")
	loop := node(Loop, "", nil, nil, nil)
	var condition, step *Node
	head := p.inside(func() []*Node {
		start, kind := p.at, ""
		if p.accept("const", "let", "var") {
			kind = strings.Replace(p.tokens[start].text, "const", "let", 1)
		}
		if word := p.token(p.after(p.at)); word.is("of", "in") {
			loop.Kids[0] = node(Assign, kind, p.primary(), nil)
			p.next()
			if loop.Kids[1] = p.expression(); word.is("in") {
				loop.Kids[1] = node(Call, "", member(name("Object"), "keys"), loop.Kids[1])
			}
			return nil
		}
		p.at = start
		first := p.javascriptStatement()
		p.accept(";")
		condition = p.sequence()
		p.accept(";")
		step = p.sequence()
		return []*Node{first}
	})
	loop.Kids[2] = node(Block, "", maybe(nil, step), condition, p.statement())
	return node(Block, "scope", append(head, loop)...)
}

// cases reads a switch. A case that another falls into may run whatever the subject is.
func (p *parser) cases() *Node {
	subject := name("<subject>")
	head, body, closed := declare(subject, p.condition()), node(Block, ""), true
	kids := p.inside(func() []*Node {
		return append([]*Node{body}, p.repeat(func() *Node {
			if !p.accept("case", "default") {
				if n := p.statement(); n != nil {
					last := n
					if n.Is(Block) && len(n.Kids) > 0 {
						last = n.Kids[len(n.Kids)-1]
					}
					body.Kids, closed = append(body.Kids, n), last.Is(Jump) && last.Text != "yield"
				}
				return nil
			}
			test := node(Operator, "==", subject, p.expression())
			if p.accept(":"); !closed {
				test = node(Other, "", test)
			}
			body, closed = node(Block, ""), false
			return maybe(test, body)
		})...)
	})
	return node(Block, "scope", head, node(Try, "", node(Block, "", kids...)))
}

// namedDefinition reads a function or a class that is a statement.
func (p *parser) namedDefinition() *Node {
	at, kind := p.at, "function"
	for p.token(at).is("async", "function", "*") && at < p.at+3 {
		at++
	}
	if p.peek().is("class") {
		at, kind = at+1, "let"
	}
	n := p.functionOrClass()
	if t := p.token(at); t.kind == nameToken && !t.is("extends") && n != nil {
		return node(Assign, kind, name(t.text), n)
	}
	return n
}

// functionOrClass reads a function, an arrow function or a class, if one starts here.
func (p *parser) functionOrClass() *Node {
	start := p.at
	if p.accept("class") {
		return p.class()
	} else if p.peek().is("async") && !p.token(p.at+1).is("=>") {
		p.at++
	}
	if p.accept("function") {
		if p.accept("*"); p.peek().kind == nameToken {
			p.at++
		}
		return p.method()
	}
	head := p.at
	if t := p.next(); t.is("(") && p.accept(":") {
		p.skipType()
	} else if !t.is("(") && t.kind != nameToken || !p.peek().is("=>") {
		p.at = start
		return nil
	}
	if !p.accept("=>") {
		p.at = start
		return nil
	}
	body := p.at
	parameters := []*Node{name(p.tokens[head].text)}
	if p.at = head; p.peek().is("(") {
		parameters = p.parameters()
	}
	if p.at = body; p.peek().is("{") {
		return function("", parameters, p.body())
	}
	return function("", parameters, node(Jump, "return", p.expression()))
}

// method reads a function from its parameters on. One without a body is TypeScript's, and is nothing.
func (p *parser) method() *Node {
	p.skipTypeArguments()
	var fields []*Node
	parameters := p.commas(func() *Node {
		isField := p.peek().is("public", "private", "protected", "readonly") && p.wordFollows()
		n := p.parameter(true)
		if target := n; isField && n != nil {
			if n.Is(Assign) {
				target = cmp.Or(n.Kids[0], n)
			}
			fields = append(fields, assign(member(name("this"), target.Text), target))
		}
		return n
	})
	if p.accept(":") {
		p.skipType()
	}
	if !p.peek().is("{") {
		return nil
	}
	return function("this", slices.DeleteFunc(parameters, isMissing), node(Block, "", append(fields, p.body())...))
}

// property reads a member of an object or a class, as a Pair or a Spread.
func (p *parser) property(inClass bool) *Node {
	if p.peek().is("...") {
		return p.expression()
	}
	accessor := ""
	for p.peek().is("*") || p.peek().is("get", "set", "async") && (p.token(p.at+1).kind == nameToken || p.token(p.at+1).is("*", "[")) {
		accessor = p.next().text
	}
	t := p.peek()
	key := node(String, t.text)
	if t.kind == openToken {
		key = node(Operator, ",", p.commas(p.expression)...)
	} else if p.next(); t.kind == operatorToken {
		return nil
	}
	switch p.accept("?", "!"); {
	case p.peek().is("(", "<") && accessor == "get":
		return node(Pair, "", key, node(Operator, "decorate", name("property"), p.method()))
	case p.peek().is("(", "<") && accessor == "set":
		return node(Pair, "", node(String, Setter+t.text), p.method())
	case p.peek().is("(", "<"):
		return node(Pair, "", key, p.method())
	case inClass && p.accept(":"):
		p.skipType()
	case p.accept(":"):
		return node(Pair, "", key, p.expression())
	}
	if !inClass {
		return node(Pair, "", key, p.assignment(name(t.text)))
	} else if p.accept("=") {
		return assign(node(Member, ".", name("this"), key), p.expression())
	}
	return nil
}

func (p *parser) class() *Node {
	if p.peek().kind == nameToken && !p.peek().is("extends") {
		p.at++
	}
	bases, fields := node(List, ""), node(Block, "")
	if p.skipTypeArguments(); p.accept("extends") {
		bases.Kids = []*Node{p.binary(product)}
		p.skipTypeArguments()
	}
	for p.accept("implements", ",") {
		p.skipType()
	}
	members := p.inside(func() []*Node {
		return p.repeat(func() *Node {
			if p.accept("@") {
				return p.postfix()
			}
			isStatic := false
			for p.peek().is("static", "public", "private", "protected", "readonly", "override", "abstract", "declare") && !p.token(p.at+1).is("(", "=", ":") {
				isStatic = p.next().is("static") || isStatic
			}
			if p.peek().is("{") {
				return p.body()
			}
			switch n := p.property(true); {
			case n.Is(Pair) && n.Kids[1] != nil:
				return assign(node(Member, ".", name("this"), n.Kids[0]), n.Kids[1])
			case isStatic:
				return n
			case n.Is(Assign):
				fields.Kids = append(fields.Kids, n)
			}
			return nil
		})
	})
	return node(Class, "this", bases, node(Block, "", append(members, assign(member(name("this"), Fields), function("this", nil, fields)))...))
}

// moduleStatement reads an import or an export. Every name at the top of a module counts as exported.
func (p *parser) moduleStatement() *Node {
	if p.next().is("export") {
		if p.accept("default", "=") {
			if p.peek().is("{") {
				return declare(name("default"), p.expression())
			}
			n := p.statement()
			if n.Is(Assign) {
				return node(Block, "", n, declare(name("default"), n.Kids[0]))
			}
			return declare(name("default"), n)
		} else if !p.peek().is("{", "*") {
			return p.statement()
		}
	}
	module := node(Import, "")
	var names []*Node
	onlyTypes := p.peek().is("type") && !p.token(p.at+1).is("from", ",")
	for p.more() && p.peek().kind != textToken && !p.peek().is(";") {
		switch t := p.peek(); {
		case t.is("{"):
			start := p.at
			from := p.token(p.after(start)).is("from")
			names = append(names, p.commas(func() *Node {
				if p.peek().is("type") && p.wordFollows() {
					p.at++
				}
				source := p.next().text
				value, target := name(source), source
				if from {
					value = member(module, source)
				}
				if p.accept("as") {
					target = p.next().text
				}
				return declare(name(target), value)
			})...)
			if !from {
				return node(Block, "", names...)
			}
		case t.is("*") && p.token(p.at+1).is("as"):
			names, p.at = append(names, declare(name(p.token(p.at+2).text), module)), min(p.at+3, p.end)
		case p.accept("*"):
			names = append(names, node(Operator, "import *", module))
		case p.token(p.at + 1).is("="): // import fs = require("fs")
			return p.sequence()
		case p.accept("from", ","):
		case t.kind == nameToken:
			names = append(names, declare(name(p.next().text), node(Operator, "default", module)))
		default:
			return nil
		}
	}
	if module.Text = p.next().text; onlyTypes {
		return nil
	}
	return node(Block, "", append([]*Node{module}, names...)...)
}
