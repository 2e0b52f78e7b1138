package guard

import (
	"context"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/program"
)

// NewTestInspector has a table of its own, which a test may change.
func NewTestInspector() (*Inspector, error) {
	in, err := NewInspector(Policy{})
	if err == nil {
		in.analyzer.Programs = program.NewTable(program.Builtin())
	}
	return in, err
}

// Trace lets tests see which clauses their cases meet.
func (in *Inspector) Trace(trace func(ran *program.Invocation, applied []*program.Clause)) {
	in.analyzer.Trace = trace
}

// Use has the engine examine calls with a test's inspector.
func (e *Engine) Use(in *Inspector) { e.inspector = in }

// Analyze finds a call's effects, and spares the time that rules and facts take.
func (in *Inspector) Analyze(ctx context.Context, c call.Call) ([]effect.Effect, error) {
	analysis, err := in.analyzer.Analyze(ctx, c)
	if err != nil {
		return nil, err
	}
	return analysis.Effects, nil
}
