package rules

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// TestResult is the outcome of one Rego rule named test_….
type TestResult struct {
	Name, Location string
	Err            error // nil when it passed
}

var errUntrue = errors.New("it does not hold")

// Test runs the layer's tests as "opa test" would, but with the built-in
// libraries at hand and only the functions that a layer may call. OPA's own
// runner would add its Wasm compiler to the start-up of every call.
func (l Layer) Test(ctx context.Context) ([]TestResult, error) {
	if _, err := l.Compile(); err != nil {
		return nil, err
	}
	set, err := l.compile(true)
	if err != nil {
		return nil, err
	}
	compiler, _ := set.compile(anyKind) // a layer is compiled whole, and already
	var results []TestResult
	for _, f := range set.files {
		module, _ := f.module()
		var seen []string
		for _, rule := range module.Rules {
			name := rule.Head.Ref()[0].String()
			if !strings.HasPrefix(name, "test_") {
				continue
			}
			result := TestResult{Name: name, Location: rule.Location.String()}
			switch {
			case len(rule.Head.Ref()) > 1:
				// The cases that fail would merely be missing from its value.
				result.Err = errors.New("a test with cases is not supported: use `every`")
			case slices.Contains(seen, name):
				// Rego would join the two with "or", and one could hide the other's failure.
				result.Err = errors.New("an earlier test has the same name")
			default:
				result.Err = set.holds(ctx, compiler, module.Package.Path.Append(ast.StringTerm(name)))
			}
			seen, results = append(seen, name), append(results, result)
		}
	}
	return results, nil
}

func (s *Set) holds(ctx context.Context, compiler *ast.Compiler, test ast.Ref) error {
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, errTooSlow)
	defer cancel()
	body := ast.NewBody(ast.Equality.Expr(ast.NewTerm(test), ast.VarTerm("outcome")))
	err := s.run(ctx, &query{compiler: compiler, body: body}, nil, isTrue)
	if errors.Is(err, errUndefined) {
		return errUntrue
	}
	return err
}

func isTrue(_ ast.Var, outcome ast.Value) error {
	if outcome.Compare(ast.Boolean(true)) != 0 {
		return errUntrue
	}
	return nil
}
