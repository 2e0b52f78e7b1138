package rules

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
)

// Decision is built-in Rego that answers with a document, not with rules' ids.
type Decision struct {
	set   *Set
	query *query
}

// NewDecision compiles the files that match the pattern, but for their tests, and the libraries that they import.
// The document is named as in "data.review.verdict".
func NewDecision(files fs.FS, pattern, document string) (*Decision, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, err
	}
	modules := map[string]*ast.Module{}
	for _, name := range names {
		if strings.HasSuffix(name, testSuffix) {
			continue
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		if modules[name], err = newFile(name, string(text)).module(); err != nil {
			return nil, err
		}
	}
	for _, module := range slices.Collect(maps.Values(modules)) {
		if err := Builtin().gatherImports(module, modules); err != nil {
			return nil, err
		}
	}
	compiler, err := compile(modules)
	if err != nil {
		return nil, err
	}
	ref, err := ast.ParseRef(document)
	body := ast.NewBody(ast.Equality.Expr(ast.NewTerm(ref), ast.VarTerm("answer")))
	return &Decision{&Set{store: inmem.New()}, &query{compiler: compiler, body: body}}, err
}

// Decide decodes the document for this input into answer, as encoding/json would.
func (d *Decision) Decide(ctx context.Context, input, answer any) error {
	value, err := ast.InterfaceToValue(input)
	if err != nil {
		return err
	}
	return d.set.run(ctx, d.query, ast.NewTerm(value), func(_ ast.Var, document ast.Value) error { return ast.As(document, answer) })
}
