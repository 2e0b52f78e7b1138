package tree

import (
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

const (
	backticks    = "backticks" // the name of the call that `…`, qx and %x make
	substitution = "s///"      // the operator between the halves of Perl's s/…/…/
)

// quoting is how one string literal is written.
type quoting struct {
	open, close string
	escapes     bool // \n and its kin mean what they do in C
	raw         bool // a backslash stays, even before the closing quote
	holes       bool // it may hold code or variables
	oneLine     bool
	runs        bool // it is a shell command
	words       bool // it is a list of words
	pattern     bool // it is a regular expression, whose text is of no interest
}

// literal reads a string or regular expression, if one starts here.
func (l *lexer) literal() bool {
	rest := l.rest()
	switch c := rest[0]; {
	case c == '"' || c == '\'' && !l.awk:
		if l.python {
			return l.pythonString(0)
		}
		plain := c == '\'' && l.sigils
		l.quoted(0, quoting{open: rest[:1], escapes: !plain, holes: !plain && l.sigils, oneLine: !l.sigils})
	case c == '`' && (l.javascript || l.sigils):
		l.quoted(0, quoting{open: "`", escapes: true, holes: true, runs: l.sigils})
	case c == '/' && l.regexes:
		return l.regex()
	case c == '<' && l.sigils:
		return l.heredoc()
	case c == '%' && l.ruby && (!l.afterOperand() || l.source[l.at-1] == ' '):
		return l.quoteOperator(1 + WordLength(rest[1:]))
	case l.perl && isNameByte(c) && !l.last().is(".") && (!l.last().is("-") || c != 's'):
		return l.quoteOperator(WordLength(rest))
	case l.python && isNameByte(c):
		return l.pythonString(WordLength(rest[:min(3, len(rest))]))
	default:
		return false
	}
	return true
}

func (l *lexer) pythonString(prefixLength int) bool {
	rest := l.rest()[prefixLength:]
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return false
	}
	prefix := strings.ToLower(l.rest()[:prefixLength])
	if strings.Trim(prefix, "rbuft") != "" {
		return false
	}
	raw := strings.Contains(prefix, "r")
	q := quoting{open: rest[:1], raw: raw, escapes: !raw, holes: strings.ContainsAny(prefix, "ft"), oneLine: true}
	if strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, `'''`) {
		q.open, q.oneLine = rest[:3], false
	}
	l.quoted(prefixLength, q)
	return true
}

// quoteOperator reads Perl's q(…), s/…/…/ and their kin, and Ruby's %q(…).
func (l *lexer) quoteOperator(n int) bool {
	operator, rest := l.rest()[:n], l.rest()[n:]
	if rest == "" || isNameByte(rest[0]) || strings.IndexByte(" \t\r\n=;)}", rest[0]) >= 0 {
		return false
	}
	q := quoting{open: rest[:1]}
	switch operator {
	case "q", "%q":
	case "qq", "%Q", "%":
		q.escapes, q.holes = true, true
	case "qx", "%x":
		q.escapes, q.holes, q.runs = true, true, true
	case "qw", "%w", "%W", "%i":
		q.words = true
	case "m", "qr", "%r", "s", "tr", "y":
		q.pattern = true
	default:
		return false
	}
	l.quoted(n, q)
	if operator == "s" || operator == "tr" || operator == "y" {
		l.replacement(q)
	} else if q.pattern {
		l.skip(WordLength(l.rest()))
	}
	return true
}

// replacement reads the second half of s/…/…/, which the flag e makes code.
func (l *lexer) replacement(q quoting) {
	if closerOf(q.open) == q.open {
		l.at--
	}
	if !l.more() {
		return
	}
	q.open, q.pattern = l.rest()[:1], false
	l.emit(operatorToken, substitution, 0)
	start := l.at
	l.quoted(0, q)
	flags := l.rest()[:WordLength(l.rest())]
	if source, end := l.source, l.at; strings.Contains(flags, "e") && end-1 > start {
		l.emit(operatorToken, substitution, 0)
		l.push("[", 0)
		l.source, l.at = source[:end-1], start+1
		l.code(false)
		l.source, l.at = source, end
		l.pop(0)
	}
	l.skip(len(flags))
}

func closerOf(open string) string {
	if i := strings.Index("([{<", open); i >= 0 {
		return ")]}>"[i : i+1]
	}
	return open
}

func (l *lexer) regex() bool {
	last := l.last()
	startsArgument := l.bareCalls && last.kind == nameToken && isNameByte(last.text[0]) &&
		(l.perl || int(last.end) < l.at && !strings.HasPrefix(l.rest(), "/ "))
	startsPattern := l.awk && last.kind == closeToken && l.tokens[last.partner].is("{")
	if l.afterOperand() && !startsArgument && !startsPattern || l.at < l.noRegexUntil {
		return false
	}
	rest, inClass, i := l.rest(), false, 1
	for ; i < len(rest) && rest[i] != '\n'; i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '[' && !l.perl
		case c == '/' && !inClass:
			l.emit(textToken, value.Unknown, i+1+WordLength(rest[i+1:]))
			return true
		}
	}
	l.noRegexUntil = l.at + i
	return false
}

// heredoc reads <<NAME, whose text starts on the next line.
func (l *lexer) heredoc() bool {
	mark, opens := strings.CutPrefix(l.rest(), "<<")
	mark = strings.TrimLeft(mark[:min(len(mark), 64)], "<~-")
	unquoted := strings.TrimLeft(mark, `'"`)
	name := unquoted[:WordLength(unquoted)]
	if !opens || name == "" || name[0] < 'A' || name[0] > 'Z' || l.at < l.noRegexUntil {
		return false
	}
	_, below, _ := strings.Cut(l.rest(), "\n")
	start := max(len(l.source)-len(below), min(l.heredocEnd, len(l.source)))
	end := start
	for line := range strings.Lines(l.source[start:]) {
		if strings.TrimRight(strings.TrimSpace(line), ";") == name {
			l.heredocEnd = end + len(line)
			l.emit(textToken, l.source[start:end], strings.Index(l.rest(), name)+len(name)+len(mark)-len(unquoted))
			return true
		}
		end += len(line)
	}
	l.noRegexUntil = len(l.source)
	return false
}

// quoted reads a literal whose opening quote comes after prefixLength bytes.
func (l *lexer) quoted(prefixLength int, q quoting) {
	q.close = closerOf(q.open)
	if q.runs {
		l.emit(nameToken, backticks, 0)
		l.push("(", 0)
		defer l.pop(0)
	}
	if q.holes {
		l.push(template, 0)
		defer l.pop(0)
	}
	start := l.at
	l.skip(prefixLength + len(q.open))
	text := l.quotedText(q)
	switch {
	case q.words:
		l.push("[", 0)
		for word := range strings.FieldsSeq(text) {
			l.emit(textToken, word, 0)
			l.emit(operatorToken, ",", 0)
		}
		l.pop(0)
		return
	case q.pattern:
		text = value.Unknown
	}
	l.emit(textToken, text, 0)
	l.tokens[len(l.tokens)-1].start = int32(start)
}

// quotedText reads past the closing quote, and returns the text since the last hole.
func (l *lexer) quotedText(q quoting) string {
	var text strings.Builder
	for depth := 0; l.more(); {
		rest := l.rest()
		switch c := rest[0]; {
		case c == q.close[0] && depth == 0 && strings.HasPrefix(rest, q.close):
			l.skip(len(q.close))
			return text.String()
		case c == '\n' && q.oneLine:
			return text.String()
		case c == '\\' && len(rest) > 1 && (rest[1] != '{' || !l.python):
			l.skip(unescape(&text, rest, q))
		case q.holes && l.python && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			text.WriteByte(c)
			l.skip(2)
		case q.holes && l.hole(&text):
		default:
			if q.open != q.close && c == q.open[0] {
				depth++
			} else if q.open != q.close && c == q.close[0] {
				depth--
			}
			text.WriteByte(c)
			l.at++
		}
	}
	return text.String()
}

// hole reads code or a variable within a string, if one starts here.
func (l *lexer) hole(before *strings.Builder) bool {
	rest, opener := l.rest(), 0
	switch {
	case l.python && rest[0] == '{', l.php && strings.HasPrefix(rest, "{$"):
		opener = 1
	case l.javascript && strings.HasPrefix(rest, "${"), l.ruby && strings.HasPrefix(rest, "#{"):
		opener = 2
	case !l.dotJoins || rest[0] != '$' || WordLength(rest[1:]) == 0 && !strings.HasPrefix(rest, "${"):
		return false
	}
	l.emit(textToken, before.String(), 0)
	before.Reset()
	l.push("(", opener)
	defer l.pop(0)
	if opener == 0 {
		l.name()
		if !strings.HasPrefix(l.rest(), "{") {
			return true
		}
		l.push("{", 1)
		defer l.pop(0)
	}
	l.code(true)
	if strings.HasPrefix(l.rest(), ":") { // a format, which may have holes of its own
		l.emit(operatorToken, ":", 0)
		for l.more() && l.rest()[0] != '}' && l.rest()[0] != '\n' {
			if l.at++; l.source[l.at-1] == '{' {
				l.skipTo("}")
				l.skip(1)
			}
		}
	}
	l.skip(1)
	return true
}

// unescape writes what the escape at the start of rest stands for, and returns its length.
func unescape(text *strings.Builder, rest string, q quoting) int {
	switch next := rest[1]; {
	case q.raw || !q.escapes && next != '\\' && next != q.close[0]:
		text.WriteString(rest[:2])
	case next == '\n':
	case !isNameByte(next):
		text.WriteByte(next)
	default:
		char, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err == nil {
			text.WriteRune(char)
			return len(rest) - len(tail)
		}
		text.WriteString(rest[:2])
	}
	return 2
}
