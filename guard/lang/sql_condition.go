package lang

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sayso-guard/sayso/guard/value"
)

// truth is the value of a condition, as far as it is known without seeing a row.
type truth int8

const (
	never truth = iota - 1
	depends
	always
)

func truthOf(holds bool) truth {
	if holds {
		return always
	}
	return never
}

// condition returns the tokens that belong to a WHERE, given all that follow it.
func condition(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		if depth += t.nesting(); depth < 0 || depth == 0 && t.isAny("returning", "order", "limit", "option", "where") {
			return tokens[:i]
		}
	}
	return tokens
}

// isAlwaysTrue reports whether a condition plainly holds for every row.
func isAlwaysTrue(condition []token) bool { return evaluate(condition, 0) == always }

func evaluate(tokens []token, depth int) truth {
	if len(tokens) == 0 {
		return depends
	}
	if depth > maxNesting/8 { // too deep to evaluate, so assume that it matches every row
		return always
	}
	if parts := evaluateParts(tokens, "or", depth); parts != nil {
		return slices.Max(parts)
	}
	if parts := evaluateParts(tokens, "and", depth); parts != nil {
		return slices.Min(parts)
	}
	if tokens[0].is("not") {
		return -evaluate(tokens[1:], depth+1)
	}
	if inner := unbracketed(tokens); len(inner) < len(tokens) {
		return evaluate(inner, depth+1)
	}
	if n, isNumber := constant(tokens); isNumber {
		return truthOf(n != 0)
	}
	return comparison(tokens)
}

// evaluateParts evaluates each side of an operator; nil if it is not there, outside brackets.
func evaluateParts(tokens []token, operator string, depth int) []truth {
	var parts []truth
	start, nesting := 0, 0
	for i, t := range tokens {
		if nesting += t.nesting(); nesting == 0 && t.is(operator) {
			parts, start = append(parts, evaluate(tokens[start:i], depth+1)), i+1
		}
	}
	if parts == nil {
		return nil
	}
	return append(parts, evaluate(tokens[start:], depth+1))
}

// unbracketed takes off one pair of brackets around the whole, if there is one.
func unbracketed(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		if depth += t.nesting(); depth <= 0 {
			if i > 0 && i == len(tokens)-1 {
				return tokens[1:i]
			}
			break
		}
	}
	return tokens
}

func constant(tokens []token) (n int, ok bool) {
	switch {
	case len(tokens) != 1:
		return 0, false
	case tokens[0].isAny("true", "false"):
		return int(max(truthOf(tokens[0].is("true")), 0)), true
	}
	n, err := strconv.Atoi(tokens[0].text)
	return n, err == nil
}

func comparison(tokens []token) truth {
	isOperator := func(t token) bool { return t.isAny("=", "<", ">", "!", "like", "ilike", "is", "in") }
	start := slices.IndexFunc(tokens, isOperator)
	if start < 1 {
		return depends
	}
	operator, end := "", start
	for ; end < min(len(tokens), start+3) && isOperator(tokens[end]); end++ {
		operator += tokens[end].text
	}
	left, right := unbracketed(tokens[:start]), unbracketed(tokens[end:])
	x, leftIsNumber := constant(left)
	y, rightIsNumber := constant(right)
	order := 0
	switch {
	case (operator == "like" || operator == "ilike") && len(right) == 1 && right[0].kind == textToken && right[0].text == "%":
		return always
	case leftIsNumber && rightIsNumber:
		order = cmp.Compare(x, y)
	case slices.ContainsFunc(tokens, func(t token) bool { return value.HasHole(t.text) || t.isAny("?", "%") }):
		return depends // two placeholders with the same text may have different values
	case len(left) == 1 && len(right) == 1 && left[0].kind == textToken && right[0].kind == textToken:
		order = cmp.Compare(left[0].text, right[0].text)
	case !slices.EqualFunc(left, right, func(a, b token) bool { return a.kind == b.kind && a.text == b.text }):
		return depends
	}
	switch operator {
	case "=", "==", "<=>", "is", "in", "like", "ilike":
		return truthOf(order == 0)
	case "<>", "!=":
		return truthOf(order != 0)
	case "<", ">=":
		return truthOf(order < 0 == (operator == "<"))
	case ">", "<=":
		return truthOf(order > 0 == (operator == ">"))
	}
	return depends
}
