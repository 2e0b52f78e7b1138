package lang

import (
	"context"
	"strings"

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
