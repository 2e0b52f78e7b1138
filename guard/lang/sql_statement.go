package lang

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// flush reports the tokens read since the last separator.
func (r *sqlReader) flush() {
	tokens := r.tokens
	r.tokens = r.tokens[:0]
	for len(tokens) > 0 && r.err == nil {
		n := statementLength(tokens)
		r.report(tokens[:n])
		tokens = tokens[n:]
	}
	r.unclosed = false
}

// statementLength counts the tokens of the first statement. SQL Server needs no
// separator, so words that can only begin a statement end the one before them.
func statementLength(tokens []token) int {
	verb, depth := tokens[0], 0
	if verb.isAny("with", "explain", "prepare", "begin", "if", "grant", "revoke", "show", "help") {
		return len(tokens)
	}
	for i, t := range tokens[:len(tokens)-1] {
		next := tokens[i+1]
		switch depth += t.nesting(); {
		case i == 0 || depth != 0 || tokens[i-1].isAny(".", "as", "for", "on", "do", "instead", "then", "key"):
		case t.is("drop") && next.isAny("table", "database", "schema"), t.is("truncate") && next.is("table"), t.is("delete") && next.is("from"),
			t.is("select") && verb.isAny("delete", "update"),
			t.isAny("update", "delete", "insert", "alter", "drop", "exec") && verb.isAny("select", "use", "set", "print", "declare", "delete", "update") &&
				isName(next) && !next.isAny("from", "as", "is"):
			return i
		}
	}
	return len(tokens)
}

func (t token) isAny(texts ...string) bool { return slices.ContainsFunc(texts, t.is) }

// nesting is by how much t changes the depth of round brackets.
func (t token) nesting() int {
	switch {
	case t.is("("):
		return 1
	case t.is(")"):
		return -1
	}
	return 0
}

// report tells the machine of one statement, and of the statements and functions in it.
func (r *sqlReader) report(tokens []token) {
	written := r.program.Code.Text[tokens[0].start:tokens[len(tokens)-1].end]
	if r.unclosed || tokens[0].kind != nameToken && !tokens[0].is("(") || !slices.ContainsFunc(tokens, isName) {
		r.machine.Call(Call{Name: Unrecognized, Text: written})
	}
	if tokens[0].is("explain") && !slices.ContainsFunc(tokens, func(t token) bool { return t.isAny("analyze", "analyse") }) {
		r.statement(tokens, written) // what it explains is not run
		return
	}
	starts := r.verbs(tokens)
	for i, start := range starts {
		end := len(tokens)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		r.statement(tokens[start:end], written)
	}
	for i, t := range tokens[:len(tokens)-1] {
		if t.kind == nameToken && tokens[i+1].is("(") {
			call := Call{Name: t.text + "()", Text: written}
			if i+2 < len(tokens) && tokens[i+2].kind == textToken {
				call.Args = r.argument(tokens[i+2].text)
			}
			r.machine.Call(call)
		}
	}
	if r.err == nil {
		r.err = r.ctx.Err()
	}
}

func isName(t token) bool { return t.kind == nameToken }

// verbs finds the statement's own verb, and those of the statements within it.
func (r *sqlReader) verbs(tokens []token) []int {
	first := slices.IndexFunc(tokens, isName)
	if first < 0 {
		return nil
	}
	starts := []int{first}
	if r.depth == 0 && !slices.Contains([]string{"with", "explain", "prepare", "begin", "if", "copy"}, tokens[first].text) {
		return starts
	}
	for i := first + 1; i < len(tokens); i++ {
		isVerb := tokens[i].kind == nameToken && slices.Contains([]string{"insert", "update", "delete", "merge", "create", "alter", "drop", "truncate", "execute"}, tokens[i].text)
		if isVerb && !slices.ContainsFunc([]string{"for", "key", "on", "do", "."}, tokens[i-1].is) {
			starts = append(starts, i)
		}
	}
	return starts
}

func (r *sqlReader) statement(tokens []token, written string) {
	call := Call{Name: tokens[0].text, Named: map[string]Arg{}, Text: written}
	var words []string
	depth := 0
	for i, t := range tokens[1:] {
		if depth += t.nesting(); depth < 0 { // the statement was in brackets
			break
		}
		switch before := tokens[i]; {
		case t.kind == textToken && (call.Name == "do" || call.Name == "execute") && r.err == nil:
			inner := r.program
			inner.Code.Text = t.text
			r.err = walkSQL(r.ctx, inner, r.machine, r.depth+1)
		case depth != 0:
		case t.kind == textToken && isName(before) && !before.is("where"):
			call.Named[before.text] = r.argument(t.text)[0]
		case t.is("where") && isAlwaysTrue(condition(tokens[i+2:])):
		case t.kind == nameToken || t.is("="):
			if _, seen := call.Named[t.text]; !seen && len(call.Named) < maxChoices || t.is("where") {
				call.Named[t.text] = Arg{}
			}
			if len(words) < 6 {
				words = append(words, t.text)
			}
		}
	}
	call.Args = []Arg{{Value: value.Of(strings.Join(words, " "))}}
	r.machine.Call(call)
}
