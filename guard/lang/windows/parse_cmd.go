package windows

import (
	"strings"
)

// cmdParser reads one line of cmd, or several that parentheses hold together, after its %variables% have been filled in.
type cmdParser struct {
	scanner
	parentheses int
	loops       string // the variables of the for loops around this place
}

// heldMark brackets the name of a variable that is looked up when the command runs.
const heldMark = "\x01"

func (p *cmdParser) space() {
	for more := true; more; more = p.accept("^\n") {
		p.while(func(c rune) bool { return c == ' ' || c == '\t' })
	}
}

// keyword accepts a whole word, in any case.
func (p *cmdParser) keyword(word string) bool {
	p.space()
	rest := p.rest()
	if len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) || len(rest) > len(word) && !strings.ContainsAny(rest[len(word):][:1], " \t\n(") {
		return false
	}
	p.at += len(word)
	return true
}

func (p *cmdParser) endsCommand() bool {
	return !p.more() || p.has("\n") || p.has("&") || p.has("|") || p.parentheses > 0 && p.has(")")
}

// word reads up to one of the stops or the end of the command. It keeps quotes, and undoes escapes.
func (p *cmdParser) word(stops string) string {
	var word strings.Builder
	for quoted := false; p.more() && !p.has("\n") && (quoted || !strings.Contains(stops, p.rest()[:1])); {
		if quoted = quoted != p.has(`"`); !quoted && p.accept("^") {
			p.accept("\n")
		}
		word.WriteString(p.take())
	}
	return word.String()
}

// stops are what ends a word besides the given characters.
func (p *cmdParser) stops(also string) string {
	if p.parentheses > 0 {
		also += ")"
	}
	return also + "&|<>"
}

// line reads commands up to the end of the line.
func (p *cmdParser) line() *node {
	defer p.descend()()
	n := newNode(sequence, "", p.pipeline())
	for p.space(); p.has("&") || p.has("||"); p.space() {
		if p.accept("&&") || p.accept("||") {
			n.kids = append(n.kids, maybe(p.pipeline()))
		} else if p.accept("&") {
			n.kids = append(n.kids, p.pipeline())
		}
	}
	return n
}

func (p *cmdParser) pipeline() *node {
	n := newNode(pipeline, "", p.command())
	for p.space(); !p.has("||") && p.accept("|"); p.space() {
		n.kids = append(n.kids, p.command())
	}
	if len(n.kids) == 1 {
		return n.kids[0]
	}
	return maybe(n) // each stage is a process of its own, so what it sets is lost
}

func (p *cmdParser) command() *node {
	p.while(func(c rune) bool { return strings.ContainsRune(" \t@,;=", c) })
	start := p.at
	n := newNode(command, "")
	switch {
	case p.has(":"), p.keyword("rem"):
		p.until("\n")
		return n
	case p.keyword("if"):
		return p.ifCommand()
	case p.keyword("for"):
		return p.forCommand()
	case p.accept("("):
		n = newNode(sequence, "")
		for p.parentheses++; p.more() && !p.accept(")"); p.accept("\n") {
			n.kids = append(n.kids, p.line())
			if p.space(); !p.endsCommand() {
				n.kids = append(n.kids, newNode(garbled, p.take()))
			}
		}
		p.parentheses--
	}
	return p.words(n, start)
}

// words reads the rest of a command, or the redirections after a block.
func (p *cmdParser) words(n *node, start int) *node {
	stage, parts := n, []*node{n}
	var name string
	var rest strings.Builder
	for before := p.at; ; before = p.at {
		if p.space(); p.endsCommand() {
			rest.WriteString(p.source[before:p.at])
			break
		}
		gap, at := p.source[before:p.at], p.at
		if p.isAt("012") && len(p.rest()) > 1 && strings.ContainsAny(p.rest()[1:2], "<>") {
			p.take()
		}
		if p.accept(">>") || p.accept(">") || p.accept("<") {
			operator := p.since(at)
			if p.space(); p.accept("&") {
				p.take()
			} else if target := p.template(unquoted(p.word(p.stops(" \t")))); strings.HasSuffix(operator, "<") {
				stage = newNode(pipeline, "", newNode(command, "", newNode(literal, "type"), target), stage)
				parts = append(parts, stage.kids[0])
			} else {
				stage = newNode(redirection, operator, stage, target)
				parts = append(parts, stage)
			}
			continue
		}
		if n.kind != command {
			break
		} else if name == "" {
			name = p.commandName()
			n.kids = append(n.kids, p.template(unquoted(name)))
			continue
		}
		word := p.word(p.stops(" \t"))
		rest.WriteString(gap + word)
		for _, part := range splitsAt(name, word) {
			n.kids = append(n.kids, p.template(unquoted(part)))
		}
	}
	// These take the rest of the line as it is.
	if lower := strings.ToLower(name); lower == "set" || lower == "echo" || (lower == "cd" || lower == "chdir") && !strings.Contains(rest.String(), `"`) {
		n.kids = append(n.kids[:1], p.template(strings.TrimLeft(rest.String(), " \t")))
	}
	for _, part := range parts {
		part.source = strings.ReplaceAll(p.since(start), heldMark, "%")
	}
	return stage
}

// commandName reads the first word. A command of cmd's own needs no space after it, as in "rd/s" and "cd..".
func (p *cmdParser) commandName() string {
	start := p.at
	if name := p.name(); isInternal(name) && (p.isAt("/,;=:(") || p.isAt(`.\`) && isOneOf(name, "cd", "chdir", "echo")) {
		return name
	}
	p.at = start
	return p.word(p.stops(" \t"))
}

func isInternal(name string) bool {
	return isOneOf(name, "call", "cd", "chdir", "copy", "del", "dir", "echo", "erase", "exit", "goto", "md", "mkdir", "move",
		"popd", "pushd", "rd", "ren", "rename", "rmdir", "set", "type")
}

// splitsAt divides a word at the commas and semicolons that a command of cmd's own takes for spaces.
func splitsAt(command, word string) []string {
	if !isInternal(command) || strings.Contains(word, `"`) {
		return []string{word}
	}
	return strings.FieldsFunc(word, func(c rune) bool { return c == ',' || c == ';' })
}

func unquoted(word string) string { return strings.ReplaceAll(word, `"`, "") }

// template finds the variables that are left in a text: !delayed! ones, those of loops, and those that were held back.
func (p *cmdParser) template(text string) *node {
	n := newNode(template, "")
	for s := (scanner{source: text}); s.more(); {
		name, isClosed := "", false
		if s.isAt("!" + heldMark) {
			name, _, isClosed = strings.Cut(s.rest()[1:], s.rest()[:1])
		}
		modifiers, letter, size := loopVariable(s.rest(), p.loops)
		switch {
		case s.has(heldMark) && isClosed:
			s.at += len(name) + 2
			n.kids = append(n.kids, newNode(variable, heldMark+name))
		case s.has("!") && isClosed && name != "" && !strings.Contains(name, " "):
			s.at += len(name) + 2
			n.kids = append(n.kids, newNode(delayed, name))
		case size > 0:
			s.at += size
			n.kids = append(n.kids, newNode(modified, modifiers, newNode(variable, loopName(letter))))
		default:
			n.kids = append(n.kids, newNode(literal, s.take()+s.while(func(c rune) bool { return !strings.ContainsRune("!%"+heldMark, c) })))
		}
	}
	return n
}

func loopName(letter byte) string { return "%" + string(letter) }

// loopVariable reads one such as %f or %~nxf, whose last letter is among those given.
func loopVariable(text, letters string) (modifiers string, letter byte, size int) {
	if len(text) < 2 || text[0] != '%' {
		return "", 0, 0
	}
	end := 1
	if text[1] == '~' {
		end = min(len(text)-1, len(text)-len(strings.TrimLeft(text[2:], "fdpnxsatzFDPNXSATZ")))
	}
	for ; end > 0; end-- {
		if strings.IndexByte(letters, text[end]) >= 0 {
			return strings.ToLower(text[1:end]), text[end], end + 1
		}
	}
	return "", 0, 0
}

func (p *cmdParser) ifCommand() *node {
	p.keyword("/i")
	p.keyword("not")
	isUnary := p.keyword("exist") || p.keyword("defined") || p.keyword("errorlevel") || p.keyword("cmdextversion")
	if p.space(); !isUnary {
		p.word(" \t=")
		if p.space(); !p.accept("==") {
			p.name()
		}
		p.space()
	}
	p.word(" \t")
	n := maybe(p.line())
	if p.keyword("else") {
		n.kids = append(n.kids, p.line())
	}
	return n
}

func (p *cmdParser) forCommand() *node {
	var options []string
	for p.space(); p.more() && !p.has("%") && !p.has("\n"); p.space() {
		options = append(options, p.word(" \t"))
	}
	name := p.word(" \t")
	if p.keyword("in"); len(name) != 2 {
		return newNode(garbled, "", p.line())
	}
	p.space()
	p.accept("(")
	set := newNode(forSet, strings.ToLower(strings.Join(options, " ")))
	var lines []string
	for ; p.more() && !p.has(")"); p.accept("\n") {
		lines = append(lines, p.word(")"))
	}
	set.source = strings.Join(lines, " ")
	p.accept(")")
	p.keyword("do")
	p.fillSet(set, options)

	letters := []byte(name[1:])
	if strings.Contains(set.text, "tokens=") { // the further tokens go to the next letters
		for c := name[1] + 1; c < name[1]+8; c++ {
			letters = append(letters, c)
		}
	}
	defer func(was string) { p.loops = was }(p.loops)
	p.loops += string(letters)
	body := newNode(sequence, "")
	for _, letter := range letters[1:] {
		body.kids = append(body.kids, newNode(assignment, "", newNode(variable, loopName(letter)), newNode(variable, name)))
	}
	body.kids = append(body.kids, p.line())
	return newNode(forEach, name, set, body)
}

// fillSet gives a for loop's set its kids: the folder of /r, then the items, or the command whose output /f reads.
func (p *cmdParser) fillSet(set *node, options []string) {
	root := "."
	if last := len(options) - 1; last > 0 && strings.EqualFold(options[last-1], "/r") && !strings.HasPrefix(options[last], "/") {
		root = unquoted(options[last])
	}
	set.kids = []*node{p.template(root)}
	items, quote := strings.TrimSpace(set.source), "'"
	if strings.Contains(set.text, "usebackq") {
		quote = "`"
	}
	inner := cmdParser{scanner: scanner{source: items, depth: p.depth}, loops: p.loops}
	isLines := strings.HasPrefix(set.text, "/f")
	if isLines && inner.accept(quote) {
		inner.source = strings.TrimSuffix(inner.source, quote) + " "
		set.kids = append(set.kids, maybe(inner.line()))
		p.tooDeep = p.tooDeep || inner.tooDeep
		return
	}
	for inner.more() {
		if word := inner.word(" \t,;"); word == "" {
			inner.take()
		} else if isLines && (word[0] != '"' || quote == "`") {
			set.kids = append(set.kids, &node{kind: command, kids: []*node{newNode(literal, "type"), p.template(unquoted(word))}, source: items})
		} else {
			set.kids = append(set.kids, p.template(unquoted(word)))
		}
	}
}
