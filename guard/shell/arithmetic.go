package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// number is the result of arithmetic.
type number struct {
	n       int
	unknown bool
}

func someNumber() number { return number{unknown: true} }

func (n number) value() value.Value {
	if n.unknown {
		return value.Of(value.Name)
	}
	return value.Of(strconv.Itoa(n.n))
}

// arithmetic walks an expression for its assignments and substitutions. Only the
// operators that build indices and counters are computed.
func (sh *shell) arithmetic(expr syntax.ArithmExpr) number {
	if expr == nil {
		return number{}
	}
	if !sh.spend(itemCost) || !sh.enter() {
		return someNumber()
	}
	defer sh.leave()
	switch expr := expr.(type) {
	case *syntax.Word:
		return sh.evaluate(sh.joinPieces(sh.expand(expr, inDoubleQuotes)))
	case *syntax.ParenArithm:
		return sh.arithmetic(expr.X)
	case *syntax.FlagsArithm:
		sh.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		return sh.unary(expr)
	case *syntax.BinaryArithm:
		return sh.binary(expr)
	}
	return someNumber()
}

// evaluate reads text as an expression, as the shell does with a variable's value.
func (sh *shell) evaluate(v value.Value) number {
	text := strings.Trim(v.Text, defaultIFS+"'")
	if n, err := strconv.ParseInt(text, 0, 0); err == nil || text == "" {
		return number{n: int(n)}
	}
	if !sh.spend(8*len(text)) || !sh.enter() {
		return someNumber()
	}
	defer sh.leave()
	if syntax.ValidName(text) {
		if inner := sh.get(text).first(); inner.Text != text {
			return sh.evaluate(inner)
		}
		return someNumber()
	}
	sh.expandAgain(v) // as Bash does with a subscript
	if strings.ContainsAny(text, "=+-*/") && !strings.ContainsAny(text, "$`") && sh.step() {
		if expr := parseArithmetic(text); expr != nil {
			if _, plain := expr.(*syntax.Word); !plain {
				return sh.arithmetic(expr)
			}
		}
	}
	return someNumber()
}

func (sh *shell) unary(expr *syntax.UnaryArithm) number {
	x := sh.arithmetic(expr.X)
	switch expr.Op {
	case syntax.Plus:
		return x
	case syntax.Minus:
		return compute("-", number{}, x)
	case syntax.Inc, syntax.Dec:
		changed := compute(expr.Op.String()[:1], x, number{n: 1})
		if sh.store(expr.X, changed); expr.Post {
			return x
		}
		return changed
	}
	return someNumber()
}

func (sh *shell) binary(expr *syntax.BinaryArithm) number {
	operator := expr.Op.String()
	switch expr.Op {
	case syntax.Assgn:
		y := sh.arithmetic(expr.Y)
		sh.store(expr.X, y)
		return y
	case syntax.AndArit, syntax.OrArit, syntax.TernQuest, syntax.TernColon: // either side may be skipped
		for _, side := range []syntax.ArithmExpr{expr.X, expr.Y} {
			skipped := sh.state
			sh.arithmetic(side)
			sh.state = sh.join(sh.state, skipped)
		}
		return someNumber()
	}
	x := sh.arithmetic(expr.X)
	y := sh.arithmetic(expr.Y)
	switch expr.Op {
	case syntax.Eql, syntax.Neq, syntax.Leq, syntax.Geq:
		return someNumber()
	}
	operator, assigns := strings.CutSuffix(operator, "=")
	result := compute(operator, x, y)
	if assigns {
		sh.store(expr.X, result)
	}
	return result
}

func compute(operator string, x, y number) number {
	switch {
	case operator == ",":
		return y
	case x.unknown || y.unknown:
	case operator == "+":
		return number{n: x.n + y.n}
	case operator == "-":
		return number{n: x.n - y.n}
	case operator == "*":
		return number{n: x.n * y.n}
	case operator == "/" && y.n != 0:
		return number{n: x.n / y.n}
	case operator == "%" && y.n != 0:
		return number{n: x.n % y.n}
	}
	return someNumber()
}

func (sh *shell) store(target syntax.ArithmExpr, n number) {
	w, ok := target.(*syntax.Word)
	if !ok {
		return
	}
	if p, ok := w.Parts[0].(*syntax.ParamExp); ok && p.Index != nil && p.Param != nil {
		sh.setItem(p.Param.Value, value.Name, n.value())
	} else if name := sh.text(w).Text; syntax.ValidName(name) || value.HasHole(name) {
		sh.setFirst(name, n.value())
	}
}
