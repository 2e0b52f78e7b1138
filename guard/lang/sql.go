package lang

import (
	"context"
	"strings"
)

// An sqlReader reports three kinds of call:
//
//   - A statement, named by its verb in lower case. Its one argument is its next
//     few words. It has a named argument for each of its keywords, whose value is
//     the string after that keyword, as in PROGRAM 'x'.
//   - A function, "name()", with its first argument if that is a string.
//   - A command of the client, such as "\!" or ".shell", with the rest of its line.
//
// Any other text is reported as [Unrecognized].
type sqlReader struct {
	ctx     context.Context
	program Program
	machine Machine
	depth   int // of DO blocks and EXECUTE
	tokens  []token
	err     error

	delimiter    string // what DELIMITER has added to the semicolon
	conditional  bool   // inside MySQL's /*! … */
	unclosed     bool   // a string runs to the end of the text
	commentsNest bool
	sawNested    bool // a comment holds another "/*"
}

func walkSQL(ctx context.Context, program Program, machine Machine, depth int) error {
	if depth > 8 {
		return ErrTooComplex
	}
	r := sqlReader{ctx: ctx, program: program, machine: machine, depth: depth}
	// Comments nest in PostgreSQL and SQL Server but not in SQLite, so both readings count.
	if r.read(); r.sawNested && program.Language == "sql" && r.err == nil {
		r.commentsNest = true
		r.read()
	}
	return r.err
}

func (r *sqlReader) read() {
	source := r.program.Code.Text
	for at := 0; at < len(source) && r.err == nil; {
		if n := r.separator(source, at); n > 0 {
			r.flush()
			at += n
			continue
		}
		kind, text, n := r.scan(source[at:])
		if kind != endToken {
			r.tokens = append(r.tokens, token{kind: kind, text: text, start: int32(at), end: int32(at + n)})
		}
		if at += n; len(r.tokens) > maxTokens {
			r.err = ErrTooComplex
		}
	}
	r.flush()
}

// separator measures what ends a statement at an offset: a delimiter, or a line of GO or DELIMITER.
func (r *sqlReader) separator(source string, at int) int {
	rest := source[at:]
	if rest[0] == ';' {
		return 1
	}
	if r.delimiter != "" && strings.HasPrefix(rest, r.delimiter) {
		return len(r.delimiter)
	}
	word := rest[:wordLength(rest)]
	isGo := strings.EqualFold(word, "go")
	if !isGo && (!strings.EqualFold(word, "delimiter") || len(r.tokens) > 0) {
		return 0
	}
	if before := strings.TrimRight(source[:at], " \t"); isGo && before != "" && !strings.HasSuffix(before, "\n") {
		return 0
	}
	argument := strings.TrimLeft(rest[len(word):], " \t")
	if !isGo {
		const longest = 15 // as in MySQL
		argument = argument[:min(len(argument), longest)]
		r.delimiter = argument[:strings.IndexAny(argument+" ", " \t\n")]
		return len(rest) - len(strings.TrimLeft(rest[len(word):], " \t")) + len(r.delimiter)
	}
	if after := strings.TrimLeft(argument, "0123456789 \t"); after == "" || after[0] == '\n' || strings.HasPrefix(after, "--") {
		return len(rest) - len(after)
	}
	return 0
}

// comment measures the /* … */ that rest starts with.
func (r *sqlReader) comment(rest string) int {
	for at, depth := 2, 1; at < len(rest); at++ {
		if strings.HasPrefix(rest[at:], "*/") {
			if at, depth = at+1, depth-1; depth == 0 {
				return at + 1
			}
		} else if strings.HasPrefix(rest[at:], "/*") {
			if r.sawNested = true; r.commentsNest {
				at, depth = at+1, depth+1
			}
		}
	}
	return len(rest)
}

// name measures the identifier that rest starts with, which may hold dollar signs.
func (r *sqlReader) name(rest string) int {
	n := 0
	for n < len(rest) && (isNameByte(rest[n]) || rest[n] == '$' && !isDigit(rest[0])) {
		if n++; r.delimiter != "" && strings.HasPrefix(rest[n:], r.delimiter) {
			break
		}
	}
	return n
}

// through measures text up to and including the first end after an offset.
func through(text string, offset int, end string) int {
	if n := strings.Index(text[offset:], end); n >= 0 {
		return offset + n + len(end)
	}
	return len(text)
}

// scan reads what rest starts with. Spaces, comments and client commands give no token.
func (r *sqlReader) scan(rest string) (kind tokenKind, text string, length int) {
	mysql, word := r.program.Language == "mysql", wordLength(rest)
	switch c := rest[0]; {
	case c <= ' ':
		return endToken, "", 1
	case mysql && (strings.HasPrefix(rest, "/*!") || strings.HasPrefix(rest, "/*M!")): // MySQL runs what this holds
		r.conditional = true
		return endToken, "", len(rest) - len(strings.TrimLeft(rest[through(rest, 0, "!"):], "0123456789"))
	case r.conditional && strings.HasPrefix(rest, "*/"):
		r.conditional = false
		return endToken, "", 2
	case strings.HasPrefix(rest, "/*"):
		return endToken, "", r.comment(rest)
	case strings.HasPrefix(rest, "--") && (!mysql || len(rest) == 2 || rest[2] <= ' '), mysql && c == '#':
		line := rest[:through(rest, 0, "\n")]
		if !mysql { // to PostgreSQL a carriage return ends it too
			line = line[:through(line, 0, "\r")]
		}
		return endToken, "", len(line)
	case c == '\\', len(r.tokens) == 0 && (c == '.' || strings.EqualFold(rest[:word], "system") || strings.EqualFold(rest[:word], "source")):
		return endToken, "", r.clientCommand(rest)
	case c == '\'', c == '"' && mysql:
		text, length = sqlQuoted(rest, mysql || len(r.tokens) > 0 && r.tokens[len(r.tokens)-1].is("e"))
		r.unclosed = length == len(rest) && (length == 1 || rest[length-1] != c)
		return textToken, text, length
	case c == '"' || c == '`':
		_, length = sqlQuoted(rest, false)
		r.unclosed = length == len(rest) && (length == 1 || rest[length-1] != c)
		return nameToken, rest[:length], length
	case c == '$' && !mysql && strings.HasPrefix(rest[1+wordLength(rest[1:]):], "$"):
		mark := rest[:2+wordLength(rest[1:])]
		length = through(rest, len(mark), mark)
		text, closed := strings.CutSuffix(rest[len(mark):length], mark)
		r.unclosed = !closed
		return textToken, text, length
	case word > 0:
		word = r.name(rest)
		return nameToken, strings.ToLower(rest[:word]), word
	}
	return operatorToken, rest[:1], 1
}

func sqlQuoted(rest string, backslashes bool) (text string, length int) {
	quote := rest[:1]
	for i := 1; i < len(rest); i++ {
		if rest[i] == '\\' && backslashes || rest[i] == quote[0] && strings.HasPrefix(rest[i+1:], quote) {
			i++
		} else if rest[i] == quote[0] {
			return strings.ReplaceAll(rest[1:i], quote+quote, quote), i + 1
		}
	}
	return rest[1:], len(rest)
}

func (r *sqlReader) clientCommand(rest string) (length int) {
	name := rest[:1+wordLength(rest[1:])]
	if strings.HasPrefix(rest, `\!`) || strings.HasPrefix(rest, `\.`) {
		name = rest[:2]
	}
	r.flush()
	switch name {
	case `\copy`: // the statement COPY, with the client's files
		return 1
	case `\G`, `\\`, `\`:
		return len(name)
	}
	length = through(rest, 0, "\n")
	if name != `\!` && name[0] == '\\' { // a backslash starts the next command
		if n := strings.IndexAny(rest[1:length], `\;`); n >= 0 {
			length = max(n+1, len(name))
		}
	}
	argument := strings.Trim(rest[len(name):length], " \t\n;")
	if len(argument) > 1 && (argument[0] == '\'' || argument[0] == '"') && argument[len(argument)-1] == argument[0] {
		argument = argument[1 : len(argument)-1]
	}
	r.machine.Call(Call{Name: strings.ToLower(name), Args: r.argument(argument), Text: strings.TrimSpace(rest[:length])})
	return length
}

func (r *sqlReader) argument(text string) []Arg { return []Arg{{Value: r.program.Code.With(text)}} }
