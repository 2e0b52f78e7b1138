package guard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// TestEveryRuleMatters runs the Rego tests. It then takes each definition in policies/*.rego, and each of its
// conditions, out in turn, and wants a Rego test, or what the rules make of some case's effect, to change.
func TestEveryRuleMatters(t *testing.T) {
	t.Parallel()
	written := parsePolicy(t)
	compiler := ast.NewCompiler()
	compiler.Compile(written)
	require.Empty(t, compiler.Errors)

	// Only a probe on which a definition held can miss it, and only one on which a condition failed.
	seen := coverage{held: map[line][]*probe{}, failed: map[line][]*probe{}}
	units := unitProbes(compiler)
	for _, p := range slices.Concat(units, caseProbes(t, compiler)) {
		seen.probe = p
		p.answer = p.ask(compiler, &seen)
	}
	for _, p := range units {
		assert.Contains(t, p.answer, "holds:true", "a Rego test fails: %s", p.query)
	}
	noticed := func(rule *ast.Rule, body ast.Body, probes []*probe) bool {
		defer func(original ast.Body) { rule.Body = original }(rule.Body)
		rule.Body = body
		return slices.ContainsFunc(probes, func(p *probe) bool { return p.ask(compiler, nil) != p.answer })
	}

	var faults []string
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if strings.HasSuffix(name, "_test.rego") {
			continue
		}
		sources := definitions(written[name])
		for i, rule := range definitions(compiler.Modules[name]) {
			if !noticed(rule, ast.MustParseBody("false"), seen.held[lineOf(rule)]) {
				faults = append(faults, fmt.Sprintf("%s: nothing fails without %s", rule.Location, rule.Head.Ref()))
			}
			for _, condition := range sources[i].Body {
				if len(sources[i].Body) == 1 || isNoTest(written[name], condition) {
					continue
				}
				rest := slices.DeleteFunc(slices.Clone(rule.Body), func(e *ast.Expr) bool { return lineOf(e) == lineOf(condition) })
				if !noticed(rule, rest, seen.failed[lineOf(condition)]) {
					faults = append(faults, fmt.Sprintf("%s: nothing fails without the condition %s", condition.Location, condition.Location.Text))
				}
			}
		}
	}
	if faults != nil {
		t.Error("\n" + strings.Join(faults, "\n"))
	}
}

// TestEveryRuleHasItsLevelInACase wants each rule to be what gives some case its level.
func TestEveryRuleHasItsLevelInACase(t *testing.T) {
	all, err := rules.Builtin().All()
	require.NoError(t, err)
	levels := map[string]rules.Level{}
	for _, rule := range all {
		levels[rule.ID] = rule.Level
	}
	unpinned := maps.Clone(levels)
	delete(unpinned, "cannot-undo") // it takes a store, so the tests of undo pin it
	delete(unpinned, "push-secret") // it never comes without another rule about the push
	for _, file := range caseFiles(t) {
		for _, c := range file.cases {
			level, ids, _ := strings.Cut(c.want, " ")
			gravest := slices.DeleteFunc(strings.Fields(ids), func(id string) bool { return levelName(levels[id]) != level })
			if len(gravest) == 1 {
				delete(unpinned, gravest[0])
			}
		}
	}
	require.Empty(t, slices.Sorted(maps.Keys(unpinned)), "these are in no case as its only gravest rule")
}

func parsePolicy(t *testing.T) map[string]*ast.Module {
	names, err := fs.Glob(policies.Files, "*.rego")
	require.NoError(t, err)
	modules := map[string]*ast.Module{}
	for _, name := range names {
		text, err := policies.Files.ReadFile(name)
		require.NoError(t, err)
		modules[name], err = ast.ParseModule(name, string(text))
		require.NoError(t, err)
	}
	return modules
}

// definitions counts each "else" as one.
func definitions(module *ast.Module) (all []*ast.Rule) {
	for _, rule := range module.Rules {
		for ; rule != nil; rule = rule.Else {
			all = append(all, rule)
		}
	}
	return all
}

// isNoTest reports whether the line binds a variable, or only lets OPA's index skip the rule.
func isNoTest(module *ast.Module, e *ast.Expr) bool {
	return e.IsAssignment() || e.IsSome() || slices.ContainsFunc(module.Comments, func(c *ast.Comment) bool {
		return lineOf(c) == lineOf(e) && string(c.Text) == " for the index"
	})
}

// probe is a question for the rules, and their answer while they are whole.
type probe struct {
	query  ast.Body
	input  *ast.Term
	answer string
}

// ask does without OPA's index, which would not notice that a rule has changed.
func (p *probe) ask(compiler *ast.Compiler, tracer topdown.QueryTracer) string {
	ctx, store := context.Background(), inmem.New()
	query := topdown.NewQuery(p.query).WithCompiler(compiler).WithInput(p.input).WithIndexing(false).
		WithStore(store).WithTransaction(storage.NewTransactionOrDie(ctx, store)).WithMetrics(metrics.NoOp())
	if tracer != nil {
		query = query.WithQueryTracer(tracer)
	}
	return fmt.Sprint(query.Run(ctx))
}

func unitProbes(compiler *ast.Compiler) (probes []*probe) {
	for _, module := range compiler.Modules {
		for _, rule := range module.Rules {
			if strings.HasPrefix(rule.Head.Ref().String(), "test_") {
				probes = append(probes, &probe{query: ast.MustParseBody(fmt.Sprintf("%s.%s = holds", module.Package.Path, rule.Head.Ref()))})
			}
		}
	}
	return probes
}

// caseProbes has a probe for each distinct effect of the cases.
func caseProbes(t *testing.T, compiler *ast.Compiler) (probes []*probe) {
	inputs := recorder{}
	inspector, err := guard.NewInspector(guard.Policy{Rules: inputs})
	require.NoError(t, err)
	for _, file := range caseFiles(t) {
		d := file.desk(t)
		d.inspector = inspector
		for _, c := range file.cases {
			c.inspect(d)
		}
	}
	for _, input := range inputs {
		p := &probe{input: ast.NewTerm(ast.MustInterfaceToValue(input))}
		for _, kind := range []any{input["kind"], "any"} {
			for _, set := range []string{"finding", "mark"} {
				ref := ast.DefaultRootRef.Concat([]*ast.Term{ast.StringTerm("sayso"), ast.StringTerm(fmt.Sprint(kind)), ast.StringTerm(set)})
				if len(compiler.GetRules(ref)) > 0 {
					p.query.Append(ast.Equality.Expr(ast.NewTerm(ref), ast.VarTerm(fmt.Sprint(set, kind))))
				}
			}
		}
		probes = append(probes, p)
	}
	return probes
}

// recorder is the built-in rules, and keeps each input under its JSON.
type recorder map[string]map[string]any

func (r recorder) Evaluate(ctx context.Context, kind string, input map[string]any) (rules.Result, error) {
	key, err := json.Marshal(input)
	if err != nil {
		return rules.Result{}, err
	}
	r[string(key)] = input
	return rules.Builtin().Evaluate(ctx, kind, input)
}

type line struct {
	file string
	row  int
}

func lineOf(node ast.Node) line {
	if at := node.Loc(); at != nil {
		return line{at.File, at.Row}
	}
	return line{}
}

// coverage is a [topdown.QueryTracer] that notes on which probes each definition held and each condition failed.
type coverage struct {
	probe        *probe
	held, failed map[line][]*probe
}

func (*coverage) Enabled() bool               { return true }
func (*coverage) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (c *coverage) TraceEvent(event topdown.Event) {
	note := func(in map[line][]*probe) {
		if at := lineOf(event.Node); len(in[at]) == 0 || in[at][len(in[at])-1] != c.probe {
			in[at] = append(in[at], c.probe)
		}
	}
	if event.Op == topdown.ExitOp && event.HasRule() {
		note(c.held)
	} else if event.Op == topdown.FailOp {
		note(c.failed)
	}
}
