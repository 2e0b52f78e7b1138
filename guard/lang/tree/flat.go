package tree

import (
	"slices"
	"strings"
)

// flatStatement reads a statement of Ruby, Perl, PHP or awk. A variable that a
// loop, a block or a function binds is forgotten.
func (p *parser) flatStatement() *Node {
	switch t := p.peek(); {
	case p.accept("def", "function"):
		for p.peek().kind == nameToken || p.peek().is(".") {
			p.at++
		}
		return p.bound(node(List, "", p.commas(p.primary)...))
	case p.accept("|"): // Ruby's { |a, b| … }
		defer p.accept("|")
		return p.bound(node(List, "", p.separated(p.primary)...))
	case p.accept("as"), t.is("for", "foreach") && (p.ruby || p.token(p.at+1).is("my") || p.perl && p.token(p.at+2).is("(") && p.gap(p.at+2) != "") && p.accept(t.text):
		p.accept("my")
		return p.bound(p.primary())
	case p.awk && t.is("for") && p.token(p.at+3).is("in"):
		p.at++
		return node(Block, "", p.bound(name(p.token(p.at+1).text)), p.body())
	case !p.ruby && p.accept("if", "elsif", "unless", "while", "until", "for", "foreach") && p.peek().is("("):
		return p.body()
	}
	return p.expression()
}

func (p *parser) bound(target *Node) *Node {
	if target != nil {
		for _, n := range append([]*Node{target}, target.Kids...) {
			if n.Is(Name) {
				p.assigned[n.Text] = true
			}
		}
	}
	return forget(target)
}

// isBareCall reports whether n is the name of a function that needs no brackets.
func (p *parser) isBareCall(n *Node) bool {
	return p.bareCalls && n.Is(Name) && n.Text[0] >= 'a' && !p.assigned[n.Text] && !p.peek().is(".", "=>", "=", "(") &&
		!p.token(p.at+1).is("=") && !slices.Contains([]string{"true", "false", "nil", "null"}, n.Text)
}

// call gives a call its place in the tree: most are just calls, but some change a variable.
func (p *parser) call(n *Node) *Node {
	switch callee, last := n.Kids[0], n.Kids[len(n.Kids)-1]; {
	case callee.Is(Name) && callee.Text == "super" && p.python:
		return callee
	case callee.Is(Name) && callee.Text == "super" && p.javascript:
		n.Kids[0] = member(callee, "constructor")
	case p.ruby && callee.Is(Member) && callee.Kids[0].Is(Name) && callee.Kids[1].Is(String) && p.assigned[callee.Kids[0].Text]:
		if method := callee.Kids[1].Text; strings.HasSuffix(method, "!") || slices.Contains([]string{"replace", "concat", "prepend", "insert"}, method) {
			return forget(callee.Kids[0], n)
		}
	case !callee.Is(Name) || len(n.Kids) < 2:
	case p.perl && callee.Text == "open":
		n.Kids[0] = name("perl.open")
		return assign(n.Kids[1], n)
	case p.awk && strings.HasSuffix(callee.Text, "sub") && len(n.Kids) == 4, p.perl && callee.Text == "chop":
		return node(Operator, ",", forget(last, last), n)
	}
	return n
}

// transfer reads awk's print and getline with any redirection, as a call of a
// name such as "print>" or "print-pipe" with the target first.
func (p *parser) transfer() *Node {
	start, end := p.at, p.end
	word := strings.TrimSuffix(p.next().text, "f")
	data := node(Template, "")
	if word == "print" {
		for p.end = p.at; p.end < end && !p.tokens[p.end].is(";", "|", "|&", ">", ">>", "print", "printf"); {
			if p.tokens[p.end].kind == openToken {
				p.end = int(p.tokens[p.end].partner)
			}
			p.end++
		}
		for _, n := range p.repeat(p.expression) {
			data.Kids = append(data.Kids, node(String, " "), n)
		}
		data.Kids, p.end = data.Kids[min(1, len(data.Kids)):], end
	}
	call, variable := node(Call, "", name(word), data), (*Node)(nil)
	if word == "getline" && p.startsValue() {
		variable = p.unary()
	}
	if word == "print" && p.peek().is("|", "|&", ">", ">>") || word == "getline" && p.peek().is("<") {
		call.Kids = []*Node{name(word + strings.Replace(p.next().text[:1], "|", "-pipe", 1)), p.binary(sum), data}
	}
	if call.Text = p.written(start); variable != nil {
		return forget(variable, call)
	}
	return call
}

// getline reads the variable, if there is one, that awk reads a command's output into.
func (p *parser) getline(command *Node) *Node {
	if p.startsValue() {
		return forget(p.unary(), command)
	}
	return command
}
