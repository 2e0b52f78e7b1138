// Package windows reads PowerShell and cmd.
package windows

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// A reader reads PowerShell and cmd. It reports each command under its
// first word, with what is piped in as the receiver; a redirection as ">" or
// ">>"; what reaches the terminal as "out-host"; and a .NET method as
// "type::name" or ".name", in lower case.
type reader struct {
	ctx     context.Context
	machine lang.Machine
	cmd     bool

	source string
	at     int
	vars   map[string]value.Value // by lower-case name
	dir    string

	depth, steps int
	err          error
}

// Reads reports whether the language is one of this package's.
func Reads(language string) bool {
	return language == "powershell" || language == "encoded-powershell" || language == "cmd"
}

// Walk is [lang.Walk] for the languages that this package [Reads].
func Walk(ctx context.Context, program lang.Program, machine lang.Machine) error {
	if program.Language == "encoded-powershell" {
		program.Code = decodePowerShell(program.Code)
	}
	program.Code.Text = strings.ReplaceAll(strings.TrimPrefix(program.Code.Text, "\uFEFF"), "\r\n", "\n")
	r := reader{ctx: ctx, machine: machine, cmd: program.Language == "cmd", source: program.Code.Text, vars: map[string]value.Value{}}
	r.vars["input"], r.vars["psscriptroot"] = program.Stdin, value.Of(path.Dir(program.File))
	for r.more() {
		start := r.at
		if output := r.pipeline(); output.Text != "" {
			r.call(lang.Call{Name: "out-host", Receiver: output}, start)
		}
		r.at++
	}
	return r.err
}

// decodePowerShell reads the argument of -EncodedCommand: UTF-16 in base64.
func decodePowerShell(encoded value.Value) value.Value {
	data, _ := base64.StdEncoding.DecodeString(encoded.Text)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return encoded.With(string(utf16.Decode(units)))
}

func (r *reader) more() bool { return r.at < len(r.source) && r.err == nil }

func (r *reader) rest() string { return r.source[min(r.at, len(r.source)):] }

func (r *reader) accept(text string) bool {
	found := strings.HasPrefix(r.rest(), text)
	if found {
		r.at += len(text)
	}
	return found
}

// spend counts a value's size against the limits, and fails the walk past them.
func (r *reader) spend(v value.Value) value.Value {
	if r.steps += 8 + len(v.Text)/16 + 8*len(v.Sources); r.steps > maxSteps || r.depth > maxNesting {
		r.err = lang.ErrTooComplex
	}
	return v
}

func (r *reader) call(call lang.Call, start int) value.Value {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.err != nil {
		return value.From()
	}
	call.Dir, call.Text = r.dir, strings.TrimSpace(r.source[start:min(r.at, len(r.source))])
	result, known := r.machine.Call(call)
	if !known {
		from := []value.Value{call.Receiver}
		for _, arg := range call.Args {
			from = append(from, arg.Value)
		}
		result = value.From(value.Sources(from...)...)
	}
	return r.spend(result)
}

// block reads up to and past a closing bracket, and returns the output.
func (r *reader) block() value.Value {
	r.depth++
	r.spend(value.Value{})
	var outputs []value.Value
	for r.more() {
		if output := r.pipeline(); output.Text != "" {
			outputs = append(outputs, output)
		}
		if r.accept(")") || r.accept("}") {
			break
		}
		r.at++
	}
	r.depth--
	return r.spend(value.Join(outputs, "\n"))
}

// pipeline reads up to the character that ends it.
func (r *reader) pipeline() value.Value {
	output := r.command(value.Value{})
	for r.more() && !strings.HasPrefix(r.rest(), "||") && r.accept("|") {
		r.at += len(r.rest()) - len(strings.TrimLeft(r.rest(), " \t\n"))
		if output.Text == "" {
			output.Text = value.Unknown
		}
		if r.vars["_"] = value.From(output.Sources...); output.Glob {
			r.vars["_"] = output
		}
		output = r.command(output)
	}
	return output
}

func (r *reader) command(input value.Value) value.Value {
	r.skipSpace()
	start := r.at
	if name, isAssignment := r.assignment(); isAssignment {
		r.depth++
		r.vars[name] = r.spend(r.pipeline())
		r.depth--
		return value.Value{}
	}
	invoked := !r.cmd && (r.accept("& ") || r.accept(". ") || !strings.HasPrefix(r.rest(), "&&") && r.accept("&"))
	isExpression := !invoked && r.more() && (r.rest()[0] == '(' || !r.cmd && strings.IndexByte(`$'"[@{-!0123456789`, r.rest()[0]) >= 0)
	words, redirections := r.words()
	var output value.Value
	switch {
	case isExpression:
		output = r.spend(value.Join(slices.DeleteFunc(words, func(w value.Value) bool { return w.Text == "+" }), ""))
	case r.cmd:
		output = r.run(r.withoutCondition(words), input, start)
	default:
		output = r.run(words, input, start)
	}
	for _, redirection := range redirections {
		if redirection.Receiver = value.From(); redirection.Name[0] != '2' {
			redirection.Receiver, output = output, value.Value{}
		}
		redirection.Name = strings.TrimLeft(redirection.Name, "12*")
		r.call(redirection, start)
	}
	return output
}

// assignment reads PowerShell's "$name =", if that comes next.
func (r *reader) assignment() (name string, found bool) {
	rest, isVariable := strings.CutPrefix(r.rest(), "$")
	name = rest[:variableLength(rest)]
	rest = strings.TrimLeft(rest[len(name):], " +")
	if r.cmd || !isVariable || !strings.HasPrefix(rest, "=") {
		return "", false
	}
	r.at = len(r.source) - len(rest) + 1
	return strings.ToLower(name), true
}

// withoutCondition drops what cmd's if, for, else and call put before a command.
func (r *reader) withoutCondition(words []value.Value) []value.Value {
	for len(words) > 0 {
		switch strings.ToLower(strings.TrimPrefix(words[0].Text, "@")) {
		case "if", "not", "/i", "else", "do", "call", "//c":
			words = words[1:]
		case "exist", "defined", "errorlevel":
			words = words[min(2, len(words)):]
		case "for":
			for len(words) > 0 && !strings.EqualFold(words[0].Text, "do") {
				words = words[1:]
			}
		default:
			if !strings.Contains(words[0].Text, "==") {
				return words
			}
			words = words[1:]
		}
	}
	return nil
}

func (r *reader) run(words []value.Value, input value.Value, start int) value.Value {
	if len(words) == 0 {
		return value.Value{}
	}
	call := lang.Call{Name: strings.TrimPrefix(words[0].Text, "@"), Receiver: input}
	switch strings.ToLower(call.Name) {
	case "if", "elseif", "else", "foreach", "for", "while", "do", "try", "catch", "finally", "switch", "function", "param", "return", "exit":
		return value.From(value.Sources(append(words, input)...)...)
	case "cd", "chdir", "pushd", "set-location", "push-location", "sl":
		r.dir = r.spend(value.Of(strings.TrimPrefix(r.dir+"/"+words[len(words)-1].Text, "/"))).Text
		if target := words[len(words)-1].Text; strings.HasPrefix(target, "/") || len(target) > 1 && target[1] == ':' {
			r.dir = target
		}
		return value.Value{}
	case "join-path":
		return r.spend(value.Join(slices.DeleteFunc(words[1:], func(w value.Value) bool { return strings.HasPrefix(w.Text, "-") }), "/"))
	case "set":
		if name, text, assigns := strings.Cut(value.Join(words[1:], " ").Text, "="); assigns && r.cmd {
			r.vars["env:"+strings.ToLower(name)] = value.Value{Text: text, Sources: value.Sources(words...)}
			return value.Value{}
		}
	}
	for _, word := range words[1:] {
		call.Args = append(call.Args, lang.Arg{Value: word})
	}
	return r.call(call, start)
}

const (
	maxSteps   = 4_000_000
	maxNesting = 200
)
