package shell

import (
	"cmp"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// Both branches of every test are taken. All that is learnt from one is whether
// a variable is empty, since that is how scripts guard "rm -rf $dir/".

func (sh *shell) testClause(expr syntax.TestExpr) outcome {
	if !sh.enter() {
		return sh.mayFail()
	}
	defer sh.leave()
	if misgrouped(expr) {
		sh.continueFrom(sh.testParts(expr))
		return sh.mayFail()
	}
	return sh.testParts(expr)
}

// misgrouped reports whether the parser, which groups "!", "&&" and "||" from the
// right, may differ from the shell. Nothing is learnt from such a test.
func misgrouped(expr syntax.TestExpr) bool {
	var first *syntax.BinaryTest
	for negated := false; ; {
		switch e := expr.(type) {
		case *syntax.UnaryTest:
			expr, negated = e.X, true
		case *syntax.BinaryTest:
			if e.Op != syntax.AndTest && e.Op != syntax.OrTest {
				return false
			}
			if first = cmp.Or(first, e); negated || e.Op != first.Op {
				return true
			}
			expr = e.Y
		default:
			return false
		}
	}
}

func (sh *shell) testParts(expr syntax.TestExpr) outcome {
	switch expr := expr.(type) {
	case *syntax.Word:
		return sh.ifNonEmpty(expr, sh.text(expr), true)
	case *syntax.ParenTest:
		return sh.testClause(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return sh.testClause(expr.X).negated()
		}
		if w, ok := expr.X.(*syntax.Word); ok {
			return sh.unaryTest(expr.Op.String(), w, sh.text(w))
		}
	case *syntax.BinaryTest:
		return sh.binaryTest(expr)
	}
	return sh.mayFail()
}

func (sh *shell) binaryTest(expr *syntax.BinaryTest) outcome {
	if expr.Op == syntax.AndTest || expr.Op == syntax.OrTest {
		next, skipped := sh.testClause(expr.X).branch(expr.Op == syntax.AndTest)
		sh.state = next
		return sh.joinOutcomes(sh.testClause(expr.Y), skipped)
	}
	left, _ := expr.X.(*syntax.Word)
	right, _ := expr.Y.(*syntax.Word)
	x, y := sh.text(left), sh.text(right)
	switch expr.Op {
	case syntax.TsReMatch:
		sh.set("BASH_REMATCH", arrayOf([]word{{unknownFrom(x), true}}))
		for _, name := range []string{"MATCH", "match"} {
			if k := variable(name); sh.mayBeZsh() {
				sh.bind(k, sh.joinBindings(sh.lookup(k), &binding{options: []contents{arrayOf([]word{{unknownFrom(x), true}})}}))
			}
		}
	case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
		sh.evaluate(x)
		sh.evaluate(y)
	}
	return sh.mayFail()
}

func (sh *shell) isTest(args []word) bool {
	if len(args) == 0 || args[0].Text != "[" && args[0].Text != "test" {
		return false
	}
	return sh.lookup(key{functions, args[0].Text}) == nil && sh.lookup(key{aliases, args[0].Text}) == nil
}

// testCommand is test and "[", given their words as written and as expanded.
func (sh *shell) testCommand(written []*syntax.Word, args []word) outcome {
	if len(written) != len(args) {
		return sh.mayFail()
	}
	if args[0].Text == "[" {
		args = args[:len(args)-1]
	}
	negated := len(args) > 2 && args[1].Text == "!"
	if negated {
		written, args = written[1:], args[1:]
	}
	result := sh.mayFail()
	switch {
	case len(args) == 2 && !args[1].many:
		result = sh.ifNonEmpty(written[1], args[1].Value, true)
	case len(args) == 3 && !args[2].many:
		result = sh.unaryTest(args[1].Text, written[2], args[2].Value)
	}
	if negated {
		return result.negated()
	}
	return result
}

func (sh *shell) unaryTest(operator string, written *syntax.Word, v value.Value) outcome {
	switch operator {
	case "-n":
		return sh.ifNonEmpty(written, v, true)
	case "-z":
		return sh.ifNonEmpty(written, v, true).negated()
	case "-d", "-e", "-f":
		return sh.ifNonEmpty(written, v, false)
	case "-v":
		sh.expandAgain(v)
	}
	return sh.mayFail()
}

// ifNonEmpty is a test that fails when v is empty. If that is all it tests, it succeeds otherwise.
func (sh *shell) ifNonEmpty(written *syntax.Word, v value.Value, enough bool) outcome {
	result := sh.mayFail()
	if !mayBeEmpty(v.Text) {
		if enough && v.Known() && !v.Glob && len(v.Sources) == 0 {
			return sh.succeeds()
		}
		return result
	}
	sh.narrow(variableIn(written.Parts), nonEmpty(v))
	if result.ok = sh.state; v.Text == "" {
		result.ok = result.ok.printedLine()
	}
	return result
}

// variableIn returns x for $x, "${x}" and "${x:-}".
func variableIn(parts []syntax.WordPart) string {
	if len(parts) != 1 {
		return ""
	}
	switch part := parts[0].(type) {
	case *syntax.DblQuoted:
		return variableIn(part.Parts)
	case *syntax.ParamExp:
		plain := part.Param != nil && !part.Excl && !part.Length && part.Index == nil && part.Slice == nil && part.Repl == nil && !part.IsSet && !isZshOnly(part)
		if plain && (part.Exp == nil || part.Exp.Word == nil) {
			return part.Param.Value
		}
	}
	return ""
}
