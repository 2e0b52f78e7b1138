package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Set is one layer of rules. It is safe for concurrent use.
type Set struct {
	name    string // for [Rule.Layer]
	builtin bool   // only then do its marks count, since they can lower a level
	files   []*file
	store   storage.Store
	compile func(kind string) (*ast.Compiler, error) // of all that judges the kind

	queries   lazyMap[*query] // by kind
	described lazyMap[Rule]   // by id

	stalledUntil atomic.Int64 // in Unix nanoseconds; see evaluateInTime
}

var errUndefined = errors.New("the query has no answer")

// query asks for the findings of one kind of effect.
type query struct {
	compiler *ast.Compiler
	body     ast.Body // binds the packages' sets of ids and marks; empty when no package judges the kind
	cache    *cache   // may be nil
}

// Evaluate judges an effect. A kind that no package judges meets no rule and earns no mark.
func (s *Set) Evaluate(ctx context.Context, kind string, input map[string]any) (Result, error) {
	q, err := s.queries.get(kind, s.prepare)
	switch {
	case err != nil || len(q.body) == 0:
		return Result{}, err
	case q.cache == nil:
		return s.evaluate(ctx, q, input)
	}
	return q.cache.get(input, func() (Result, error) { return s.evaluate(ctx, q, input) })
}

func (s *Set) evaluate(ctx context.Context, q *query, input map[string]any) (result Result, _ error) {
	value, err := ast.InterfaceToValue(input)
	if err != nil {
		return Result{}, err
	}
	var ids []string
	err = s.run(ctx, q, ast.NewTerm(value), func(variable ast.Var, found ast.Value) error {
		if strings.HasPrefix(string(variable), markSet) {
			return collect(found, &result.Marks)
		}
		return collect(found, &ids)
	})
	if err != nil {
		return Result{}, err
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		rule, err := s.described.get(id, s.describe)
		if err != nil {
			return Result{}, err
		}
		result.Met = append(result.Met, rule)
	}
	return result, nil
}

func collect(found ast.Value, into *[]string) error {
	set, ok := found.(ast.Set)
	if !ok {
		return fmt.Errorf("finding is %v, not a set", found)
	}
	return set.Iter(func(member *ast.Term) error {
		id, ok := member.Value.(ast.String)
		if !ok {
			return fmt.Errorf("the finding %v is not a rule's id", member)
		}
		*into = append(*into, string(id))
		return nil
	})
}

// The sets that a package may define.
const findingSet, markSet = "finding", "mark"

func (s *Set) prepare(kind string) (*query, error) {
	compiler, err := s.compile(kind)
	if err != nil {
		return nil, err
	}
	q := &query{compiler: compiler}
	sets := []string{findingSet}
	if s.builtin {
		sets, q.cache = append(sets, markSet), newCache(compiler.Modules)
	}
	for _, name := range []string{kind, anyKind} {
		for _, set := range sets {
			ref := ast.Ref{ast.DefaultRootDocument, ast.StringTerm("sayso"), ast.StringTerm(name), ast.StringTerm(set)}
			if len(compiler.GetRules(ref)) > 0 {
				q.body.Append(ast.Equality.Expr(ast.NewTerm(ref), ast.VarTerm(set+"_"+name)))
			}
		}
	}
	return q, nil
}

// run gives yield each value that the query binds. It drives OPA's evaluator
// itself, since package rego costs more a call than most policies do.
func (s *Set) run(ctx context.Context, q *query, input *ast.Term, yield func(ast.Var, ast.Value) error) error {
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	txn, err := s.store.NewTransaction(ctx)
	if err != nil {
		return err
	}
	defer s.store.Abort(ctx, txn)

	answered := false
	err = topdown.NewQuery(q.body).
		WithCompiler(q.compiler).WithStore(s.store).WithTransaction(txn).
		WithInput(input).WithCancel(cancel).WithMetrics(metrics.NoOp()).
		Iter(ctx, func(result topdown.QueryResult) error {
			answered = true
			for variable, term := range result {
				if err := yield(variable, term.Value); err != nil {
					return err
				}
			}
			return nil
		})
	switch {
	case topdown.IsCancel(err):
		return fmt.Errorf("the rules did not finish: %w", context.Cause(ctx))
	case err == nil && !answered:
		return errUndefined
	}
	return err
}

// lazyMap makes each value once, on first use.
type lazyMap[V any] struct{ made sync.Map }

func (m *lazyMap[V]) get(key string, build func(string) (V, error)) (V, error) {
	once, ok := m.made.Load(key)
	if !ok {
		once, _ = m.made.LoadOrStore(key, sync.OnceValues(func() (V, error) { return build(key) }))
	}
	return once.(func() (V, error))()
}
