package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/sayso-guard/sayso/policies"
)

const (
	deadline = 500 * time.Millisecond // for one layer to judge one effect
	stall    = 5 * time.Second        // for which a layer that missed it is not tried again
)

var errTooSlow = fmt.Errorf("they took over %v", deadline)

// Layer is Rego from outside the built-in policy. It may import the built-in
// libraries, and has no function that reaches the network.
type Layer struct {
	Name    string
	Modules map[string]string // the text of each file, by its path
	Data    map[string]any    // what Rego sees under data; may be nil
}

// Compile checks the layer and readies its rules, leaving out its tests.
// The error names the file and line at fault.
func (l Layer) Compile() (*Set, error) {
	set, err := l.compile(false)
	if err != nil {
		return nil, err
	}
	_, err = set.All()
	return set, err
}

func (l Layer) compile(withTests bool) (*Set, error) {
	set := &Set{name: l.Name, store: inmem.New()}
	if l.Data != nil {
		set.store = inmem.NewFromObject(l.Data)
	}
	modules := map[string]*ast.Module{}
	for _, name := range slices.Sorted(maps.Keys(l.Modules)) {
		if strings.HasSuffix(name, testSuffix) && !withTests {
			continue
		}
		f := newFile(name, l.Modules[name])
		module, err := f.module()
		if err == nil {
			err = checkShape(module)
		}
		if err == nil {
			err = Builtin().gatherImports(module, modules)
		}
		if err != nil {
			return nil, err
		}
		set.files, modules[name] = append(set.files, f), module
	}
	compiler, err := compile(modules)
	set.compile = func(string) (*ast.Compiler, error) { return compiler, nil }
	return set, err
}

// checkShape refuses a finding that nothing would ever ask for.
func checkShape(module *ast.Module) error {
	path := module.Package.Path
	judgesAKind := len(path) == 3 && path[1].Equal(ast.StringTerm("sayso"))
	for _, rule := range module.Rules {
		if rule.Head.Ref()[0].String() != "finding" {
			continue
		}
		if !judgesAKind {
			return fmt.Errorf("%s: findings belong in package sayso.KIND or sayso.any, not in %v", rule.Location, module.Package)
		}
		kinds := append(slices.Clip(policies.Vocabulary().Kinds), anyKind)
		if kind := strings.Trim(path[2].String(), `"`); !slices.Contains(kinds, kind) {
			return fmt.Errorf("%s: no effect is of the kind %q; the nearest is %q", module.Package.Location, kind, policies.Nearest(kind, kinds))
		}
		if rule.Head.RuleKind() != ast.MultiValue {
			return fmt.Errorf("%s: write the rule as `finding contains \"id\" if …`", rule.Location)
		}
	}
	return nil
}

// Stack is the layers that lie on the built-in rules. Each is compiled apart
// from the others, so it can add findings and can take none away.
type Stack []*Set

// Evaluate returns the rules of every layer that an effect meets, the gravest
// first. A layer that fails yields a finding that only the human can settle,
// and no error, so that the hard rules of the others still hold.
func (s Stack) Evaluate(ctx context.Context, kind string, input map[string]any) (Result, error) {
	result, err := Builtin().Evaluate(ctx, kind, input)
	if err != nil {
		return Result{}, err
	}
	for _, set := range s {
		more, err := set.evaluateInTime(ctx, kind, input)
		if err != nil {
			more = []Rule{{
				ID: "policy-failed", Level: Broad, HumanOnly: true, Layer: set.name,
				Reason:  fmt.Sprintf("The %s rules could not judge this: %v.", set.name, err),
				Instead: "Ask the human to mend them.",
			}}
		}
		result.Met = append(result.Met, more...)
	}
	// A layer may give a built-in rule's id a higher level.
	slices.SortStableFunc(result.Met, func(a, b Rule) int { return cmp.Compare(b.Level, a.Level) })
	return result, nil
}

// evaluateInTime fails at once for a while after a missed deadline. Otherwise a
// line of many effects would use up the call's time before its worst was judged.
func (s *Set) evaluateInTime(ctx context.Context, kind string, input map[string]any) ([]Rule, error) {
	if q, err := s.queries.get(kind, s.prepare); err != nil || len(q.body) == 0 {
		return nil, err
	}
	if time.Now().UnixNano() < s.stalledUntil.Load() {
		return nil, errTooSlow
	}
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, errTooSlow)
	defer cancel()
	result, err := s.Evaluate(ctx, kind, input)
	if errors.Is(err, errTooSlow) {
		s.stalledUntil.Store(time.Now().Add(stall).UnixNano())
		return nil, errTooSlow
	}
	return result.Met, err
}

// All lists the rules of every layer, the gravest first.
func (s Stack) All() ([]Rule, error) {
	var all []Rule
	for _, set := range s.sets() {
		listed, err := set.All()
		if err != nil {
			return nil, err
		}
		all = append(all, listed...)
	}
	slices.SortStableFunc(all, gravestFirst)
	return all, nil
}

// Find returns the first rule with this id. It costs far less than [Stack.All].
func (s Stack) Find(id string) (Rule, bool) {
	for _, set := range s.sets() {
		if rule, err := set.described.get(id, set.describe); err == nil {
			return rule, true
		}
	}
	return Rule{}, false
}

func (s Stack) sets() []*Set { return append([]*Set{Builtin()}, s...) }
