package tree

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	textToken // a string, or a literal stretch of a template, with its escapes read
	operatorToken
	openToken
	closeToken
)

// Two groups have no brackets of their own.
const (
	indentedBlock = "<indent>"
	template      = "<template>" // holds text tokens, and code in round brackets
)

type token struct {
	text       string
	start, end int32 // in the source
	partner    int32 // the index of a bracket's other half
	kind       tokenKind
}

// is reports whether t is one of the names, operators or opening brackets.
func (t token) is(texts ...string) bool { return t.kind != textToken && slices.Contains(texts, t.text) }

// A lexer turns source into tokens whose brackets always balance. Where a line
// break ends a statement, it becomes a semicolon.
type lexer struct {
	*dialect
	source string
	at     int
	tokens []token
	open   []int // the brackets not yet closed
	err    error

	lineStart    int   // the first token of the logical line
	indent       int   // of that line
	indents      []int // of the lines that opened the indented blocks
	noRegexUntil int
	heredocEnd   int // where the code goes on after this line, if it opens here-documents
}

func tokenize(d *dialect, source string) ([]token, error) {
	l := lexer{dialect: d, source: source, tokens: make([]token, 0, min(len(source)/4+4, 1<<14))}
	if strings.HasPrefix(source, "#!") {
		l.skipComment()
	}
	if d.php {
		l.at += len(l.rest()) - len(strings.TrimPrefix(l.rest(), "<?php"))
	}
	l.code(false)
	return l.tokens, l.err
}

func (l *lexer) rest() string { return l.source[l.at:] }

func (l *lexer) more() bool { return l.at < len(l.source) && l.err == nil }

func (l *lexer) skipTo(end string) {
	if n := strings.Index(l.rest(), end); n >= 0 {
		l.at += n
	} else {
		l.at = len(l.source)
	}
}

// skipComment goes to the end of the line, which in JavaScript may be a Unicode separator.
func (l *lexer) skipComment() {
	n := strings.IndexFunc(l.rest(), func(r rune) bool { return r == '\n' || l.javascript && (r == '\u2028' || r == '\u2029') })
	if n < 0 {
		n = len(l.rest())
	}
	l.at += n
}

// wideSpace measures a space beyond ASCII that text starts with. It is never part of a name.
func wideSpace(text string) int {
	if r, size := utf8.DecodeRuneInString(text); size > 1 && (unicode.IsSpace(r) || r == '\uFEFF') {
		return size
	}
	return 0
}

func (l *lexer) skip(n int) { l.at = min(l.at+n, len(l.source)) }

// emit adds a token that takes up the next n bytes.
func (l *lexer) emit(kind tokenKind, text string, n int) {
	start := l.at
	l.skip(n)
	l.tokens = append(l.tokens, token{kind: kind, text: text, start: int32(start), end: int32(l.at)})
	if len(l.tokens) > MaxTokens || len(l.open) > MaxNesting {
		l.err = ErrTooComplex
	}
}

func (l *lexer) push(bracket string, n int) {
	l.open = append(l.open, len(l.tokens))
	l.emit(openToken, bracket, n)
}

func (l *lexer) pop(n int) {
	opener := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	l.tokens[opener].partner = int32(len(l.tokens))
	l.emit(closeToken, "", n)
	l.tokens[len(l.tokens)-1].partner = int32(opener)
}

func (l *lexer) last() token {
	if len(l.tokens) == 0 {
		return token{}
	}
	return l.tokens[len(l.tokens)-1]
}

// amongStatements reports whether the innermost open group holds statements.
func (l *lexer) amongStatements() bool {
	if len(l.open) == 0 {
		return true
	}
	inner := l.tokens[l.open[len(l.open)-1]]
	return inner.is(indentedBlock) || inner.is("{") && !l.python
}

// code reads to the end of the source or, in a template, to the end of the hole.
func (l *lexer) code(inHole bool) {
	floor := len(l.open)
	for l.more() {
		rest := l.rest()
		c := rest[0]
		if inHole && len(l.open) == floor && (c == '}' || l.python && c == ':') {
			break
		}
		switch {
		case c == '\n':
			l.lineBreak()
		case c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v':
			l.at++
		case strings.HasPrefix(rest, "\\\n"):
			l.skip(2)
		case l.hashComments && c == '#', l.slashComments && strings.HasPrefix(rest, "//"):
			l.skipComment()
		case wideSpace(rest) > 0:
			l.skip(wideSpace(rest))
		case l.slashComments && strings.HasPrefix(rest, "/*"):
			l.skip(2)
			l.skipTo("*/")
			l.skip(2)
		case l.literal():
		case isDigit(c):
			l.number()
		case l.name():
		case c == '(' || c == '[' || c == '{':
			l.push(rest[:1], 1)
		case c != ')' && c != ']' && c != '}':
			l.operator()
		case len(l.open) > floor+len(l.indents) || inHole && len(l.open) > floor:
			l.pop(1)
		default:
			l.at++
		}
	}
	for len(l.open) > floor {
		l.pop(0)
	}
}

func (l *lexer) lineBreak() {
	l.at = max(l.at+1, l.heredocEnd)
	line := strings.TrimLeft(l.rest(), " \t\r")
	indent := len(l.rest()) - len(line)
	if line == "" || line[0] == '\n' || line[0] == '#' && l.hashComments || !l.lineEnds || !l.amongStatements() {
		return
	}
	if !l.python {
		if l.afterOperand() && line[0] != '.' {
			l.emit(operatorToken, ";", 0)
		}
		return
	}
	l.emit(operatorToken, ";", 0)
	for len(l.indents) > 0 && indent <= l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
		l.pop(0)
	}
	l.lineStart, l.indent = len(l.tokens), indent
}

// afterOperand reports whether an operator, rather than a value, comes next.
func (l *lexer) afterOperand() bool {
	switch last := l.last(); last.kind {
	case nameToken:
		return !l.isKeyword(last.text) || last.is("end") || len(l.tokens) > 1 && l.tokens[len(l.tokens)-2].is(".")
	case closeToken:
		if last.partner == 0 || !l.tokens[last.partner].is("(") {
			return true
		}
		before := l.tokens[last.partner-1]
		return !l.javascript || !before.is("if", "while", "for")
	case operatorToken:
		return last.is("++", "--") || l.javascript && last.is("!") && last.start > 0 && isNameByte(l.source[last.start-1])
	default:
		return last.kind == numberToken || last.kind == textToken
	}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

// WordLength measures the name that text starts with.
func WordLength(text string) int {
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return n
}

func (l *lexer) number() {
	rest := l.rest()
	n := WordLength(rest)
	if n+1 < len(rest) && rest[n] == '.' && isDigit(rest[n+1]) {
		n += 1 + WordLength(rest[n+1:])
	}
	l.emit(numberToken, rest[:n], n)
}

func (l *lexer) name() bool {
	rest, n := l.rest(), 0
	if c := rest[0]; l.sigils && (c == '$' || c == '@') || l.perl && strings.HasPrefix(rest, "%ENV") {
		n = 1
		if c == '$' && len(rest) > 1 && strings.IndexByte("#'\"`/\\,;&!|.?", rest[1]) >= 0 {
			n = 2 // a variable such as $' opens no string
		}
	}
	for n < len(rest) && (isNameByte(rest[n]) && (rest[n] < utf8.RuneSelf || wideSpace(rest[n:]) == 0) || l.javascript && (rest[n] == '$' || rest[n] == '#')) {
		n++
	}
	if l.ruby && n > 0 && n < len(rest) && (rest[n] == '?' || rest[n] == '!') && !strings.HasPrefix(rest[n+1:], "=") {
		n++
	}
	if n > 0 {
		l.emit(nameToken, rest[:n], n)
	}
	return n > 0
}

// An operator such as += is two tokens.
var longOperators = [...]string{
	"===", "!==", "...", "==", "!=", "<=", ">=", "=>", "->", "&&", "||", "??", "?.", "::", ":=",
	"++", "--", "**", "//", "<<", ">>", "=~", "!~", "|&", "..",
}

func (l *lexer) operator() {
	text := l.rest()[:1]
	if len(l.rest()) > 1 && !isNameByte(l.rest()[1]) && l.rest()[1] != ' ' {
		for _, long := range &longOperators {
			if long[0] == text[0] && strings.HasPrefix(l.rest(), long) {
				text = long
				break
			}
		}
	}
	switch {
	case text == ":" && l.python && l.opensBlock():
		l.indents = append(l.indents, l.indent)
		l.push(indentedBlock, 1)
		l.lineStart = len(l.tokens)
	case text == "?.", text == "::" && l.sigils, text == "->" && l.dotJoins:
		l.emit(operatorToken, ".", 2)
	case text == "::":
		l.emit(operatorToken, ":", 1)
	case l.dotJoins && text == ".":
		l.emit(operatorToken, "+", 1)
	default:
		l.emit(operatorToken, text, len(text))
	}
}

// opensBlock reports whether a colon here ends the head of a Python compound statement.
func (l *lexer) opensBlock() bool {
	if !l.amongStatements() || l.lineStart >= len(l.tokens) {
		return false
	}
	first := l.tokens[l.lineStart]
	return first.is("if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "class", "async") ||
		first.is("match", "case") && len(l.tokens) > l.lineStart+1
}
