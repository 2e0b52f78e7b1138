package windows

import (
	"cmp"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// skipSpace passes over spaces, comments and continued lines.
func (r *reader) skipSpace() {
	for r.more() {
		rest := r.rest()
		switch {
		case r.accept(" "), r.accept("\t"), r.cmd && r.accept("^\n"), !r.cmd && (r.accept("`\n") || r.accept(",")):
		case !r.cmd && strings.HasPrefix(rest, "<#"):
			r.at += through(rest, 2, "#>")
		case !r.cmd && rest[0] == '#':
			r.at += len(strings.TrimSuffix(rest[:through(rest, 0, "\n")], "\n"))
		default:
			return
		}
	}
}

func (r *reader) endsCommand(c byte) bool {
	return c == '\n' || c == '|' || c == '&' || c == ')' && r.depth > 0 || !r.cmd && (c == ';' || c == '}' || c == ')')
}

// words reads the rest of a command.
func (r *reader) words() (words []value.Value, redirections []lang.Call) {
	if rest := r.rest(); r.cmd && (strings.HasPrefix(rest, "::") || strings.EqualFold(rest[:wordLength(rest)], "rem")) {
		r.at += len(strings.TrimSuffix(rest[:through(rest, 0, "\n")], "\n"))
	}
	for r.skipSpace(); r.more() && !r.endsCommand(r.rest()[0]); r.skipSpace() {
		start := r.at
		if !r.accept("2>") && !r.accept("1>") && !r.accept("*>") && !r.accept(">") {
			words = append(words, r.word(words == nil))
			continue
		}
		r.accept(">")
		name := r.source[start:r.at]
		if r.skipSpace(); r.accept("&1") || r.accept("&2") {
			continue
		}
		target := r.word(false)
		if target.Text == "" || strings.EqualFold(target.Text, "nul") {
			target.Text = "/dev/null"
		}
		redirections = append(redirections, lang.Call{Name: name, Args: []lang.Arg{{Value: target}}})
	}
	return words, redirections
}

// word reads one word, with the backslashes of a path turned into slashes.
func (r *reader) word(isFirst bool) value.Value {
	var parts []value.Value
	start, isExpression := r.at, false
	for r.more() {
		rest := r.rest()
		c := rest[0]
		if c == ' ' || c == '\t' || c == '>' || c == ',' && !r.cmd || r.endsCommand(c) || r.cmd && isFirst && c == '/' && parts != nil {
			break
		}
		if isExpression && (c == '.' || strings.HasPrefix(rest, "::")) && wordLength(strings.TrimLeft(rest, ".:")) > 0 {
			parts = []value.Value{r.member(value.Join(parts, ""), start)}
			continue
		}
		if parts != nil && !isExpression && (c == '(' || c == '{' && !r.cmd) {
			break
		}
		isExpression = !r.cmd && strings.IndexByte(`$('"[`, c) >= 0
		parts = append(parts, r.spend(r.part()))
	}
	word := value.Join(parts, "")
	if rest, isHome := strings.CutPrefix(word.Text, "~"); isHome && !r.cmd {
		word.Text = r.machine.Getenv("HOME").Text + rest
	}
	if !strings.ContainsAny(word.Text, " \n") || strings.ContainsAny(word.Text[:min(2, len(word.Text))], `:/\`) {
		word.Text, word.Glob = strings.ReplaceAll(word.Text, `\`, "/"), word.Glob || strings.Contains(word.Text, "*")
	}
	return word
}

func (r *reader) part() value.Value {
	rest := r.rest()
	switch {
	case r.accept("("), !r.cmd && (r.accept("@(") || r.accept("@{") || r.accept("{")):
		return r.block()
	case r.accept(`"`):
		return r.expandable(`"`)
	case r.cmd:
	case r.accept("@\"\n"):
		return r.expandable("\n\"@")
	case strings.HasPrefix(rest, "@'\n"):
		n := through(rest, 2, "\n'@")
		r.at += n
		return value.Of(strings.TrimSuffix(rest[2:n], "\n'@"))
	case rest[0] == '\'':
		text, n := singleQuoted(rest)
		r.at += n
		return value.Of(text)
	case rest[0] == '[':
		n := 1
		for n < len(rest) && (isNameByte(rest[n]) || rest[n] == '.' || rest[n] == ']') && rest[n-1] != ']' {
			n++
		}
		r.at += n
		return value.Of(rest[:n])
	}
	return r.stretch()
}

// expandable reads a string in which variables count, up to and past its end.
func (r *reader) expandable(end string) value.Value {
	var parts []value.Value
	for r.more() && !r.accept(end) && (!r.cmd || r.rest()[0] != '\n') {
		parts = append(parts, r.spend(r.stretch()))
	}
	return value.Join(parts, "")
}

// stretch reads a variable, an escape, or a run of ordinary characters.
func (r *reader) stretch() value.Value {
	rest := r.rest()
	switch c := rest[0]; {
	case len(rest) > 1 && (r.cmd && c == '^' || !r.cmd && c == '`'):
		r.at += 2
		return value.Of(rest[1:2])
	case r.cmd && c == '%':
		name := rest[1 : 1+wordLength(rest[1:])]
		if r.at += 1 + len(name); name != "" && r.accept("%") {
			return r.variable("env:" + name)
		}
		return value.From()
	case r.cmd:
	case r.accept("$("):
		return r.block()
	case strings.HasPrefix(rest, "${"):
		n := through(rest, 0, "}")
		r.at += n
		return r.variable(strings.Trim(rest[:n], "${}"))
	case c == '$':
		n := 1 + variableLength(rest[1:])
		r.at += n
		return r.variable(rest[1:n])
	}
	n := max(1, wordLength(rest))
	r.at += n
	return value.Of(rest[:n])
}

// variableLength measures a name that may have a scope, as in env:PATH.
func variableLength(text string) int {
	n := wordLength(text)
	if rest, scoped := strings.CutPrefix(text[n:], ":"); scoped && wordLength(rest) > 0 {
		n += 1 + wordLength(rest)
	}
	return n
}

func (r *reader) variable(name string) value.Value {
	name = strings.ToLower(name)
	if v, set := r.vars[name]; set {
		return v
	}
	switch name {
	case "null":
		return value.Value{}
	case "true", "false":
		return value.Of("$" + name)
	case "home", "env:userprofile", "env:homepath":
		return r.machine.Getenv("HOME")
	case "pwd", "env:cd":
		return value.Of(cmp.Or(r.dir, "."))
	case "env:temp", "env:tmp":
		return value.Of("/tmp")
	case "env:systemdrive", "env:homedrive":
		return value.Of("C:")
	case "env:systemroot", "env:windir":
		return value.Of("C:/Windows")
	case "env:programfiles":
		return value.Of("C:/Program Files")
	case "env:appdata":
		return value.Of(r.machine.Getenv("HOME").Text + "/AppData/Roaming")
	case "env:localappdata":
		return value.Of(r.machine.Getenv("HOME").Text + "/AppData/Local")
	}
	if name, inherited := strings.CutPrefix(name, "env:"); inherited {
		return r.machine.Getenv(strings.ToUpper(name))
	}
	return value.From()
}

// member reads ".Name" or "::Name", and any arguments, after a value.
func (r *reader) member(of value.Value, start int) value.Value {
	call := lang.Call{Name: ".", Receiver: of}
	if r.accept("::") {
		call = lang.Call{Name: strings.TrimPrefix(strings.ToLower(strings.Trim(of.Text, "[]")), "system.") + "::"}
	}
	r.at += len(r.rest()) - len(strings.TrimLeft(r.rest(), ".:"))
	name := r.rest()[:wordLength(r.rest())]
	r.at += len(name)
	if !r.accept("(") {
		if of.Glob && strings.EqualFold(name, "FullName") {
			return of
		}
		return value.From(of.Sources...)
	}
	r.depth++
	r.spend(of)
	words, _ := r.words()
	r.depth--
	r.accept(")")
	for _, word := range words {
		call.Args = append(call.Args, lang.Arg{Value: word})
	}
	call.Name += strings.ToLower(name)
	return r.call(call, start)
}

// through measures text up to and past the first end at or after offset.
func through(text string, offset int, end string) int {
	if n := strings.Index(text[offset:], end); n >= 0 {
		return offset + n + len(end)
	}
	return len(text)
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

// wordLength measures the name that text starts with.
func wordLength(text string) int {
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return n
}

func singleQuoted(rest string) (text string, length int) {
	for i := 1; i < len(rest); i++ {
		if strings.HasPrefix(rest[i:], "''") {
			i++
		} else if rest[i] == '\'' {
			return strings.ReplaceAll(rest[1:i], "''", "'"), i + 1
		}
	}
	return rest[1:], len(rest)
}
