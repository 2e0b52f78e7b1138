package guard

import "github.com/sayso-guard/sayso/guard/program"

// Trace lets tests see which clauses their cases meet.
func (in *Inspector) Trace(trace func(listing string, applied []*program.Clause)) {
	in.analyzer.Trace = trace
}

// Use has the engine examine calls with a test's inspector.
func (e *Engine) Use(in *Inspector) { e.inspector = in }
