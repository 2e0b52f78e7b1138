package lang

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/value"
)

// walkRedis reports each line as a call of its first word, in lower case.
func walkRedis(ctx context.Context, code value.Value, machine Machine) error {
	for line := range strings.Lines(code.Text) {
		var args []Arg
		for word := range strings.FieldsSeq(line) {
			args = append(args, Arg{Value: code.With(strings.Trim(word, `'"`))})
		}
		if len(args) > 1 && strings.Trim(args[0].Text, "0123456789") == "" { // how often to repeat it
			args = args[1:]
		}
		if args != nil {
			machine.Call(Call{Name: strings.ToLower(args[0].Text), Args: args[1:], Text: strings.TrimSpace(line)})
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// walkGraphQL reports each top field of each operation as a call of "query",
// "mutation" or "subscription". The document may be wrapped in a JSON request.
func walkGraphQL(document string, machine Machine) {
	if query := gjson.Get(document, "query"); query.Type == gjson.String && strings.HasPrefix(strings.TrimLeft(document, "{ \t\n"), `"`) {
		document = query.Str
	}
	operation, depth := "", 0
	for rest := document; rest != ""; {
		n := max(1, wordLength(rest))
		switch c := rest[0]; {
		case c == '#':
			n = through(rest, 0, "\n")
		case strings.HasPrefix(rest, `"""`):
			n = through(rest, 3, `"""`)
		case c == '"':
			_, n = sqlQuoted(rest, true)
		case c == '(': // what stands in round brackets is never a field
			depth += 2
		case c == ')':
			depth -= 2
		case c == '{':
			if depth++; operation == "" {
				operation = "query"
			}
		case c == '}':
			if depth--; depth == 0 {
				operation = ""
			}
		case isNameByte(c) && operation == "":
			operation = rest[:n]
		case isNameByte(c) && depth == 1 && !strings.HasPrefix(strings.TrimLeft(rest[n:], " "), ":"):
			machine.Call(Call{Name: operation, Args: []Arg{{Value: value.Of(rest[:n])}}, Text: operation + " " + rest[:n]})
		}
		rest = rest[n:]
	}
}
