package rules

import (
	"io/fs"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/sayso-guard/sayso/policies"
)

const (
	anyKind    = "any"
	testSuffix = "_test.rego"
)

// Builtin returns the default policy's rules.
//
// A process that judges one call cannot afford to compile them all, so the
// files' names say what a kind needs: KIND.rego and KIND_topic.rego hold
// package sayso.KIND, and lib_NAME.rego holds lib.NAME.
func Builtin() *Set { return builtin() }

var builtin = sync.OnceValue(func() *Set {
	set := &Set{builtin: true, store: inmem.New()}
	names, _ := fs.Glob(policies.Files, "*.rego") // fails only on a bad pattern
	for _, name := range names {
		if !strings.HasSuffix(name, testSuffix) {
			text, _ := policies.Files.ReadFile(name) // embedded, and just listed
			set.files = append(set.files, newFile(name, string(text)))
		}
	}
	set.compile = func(kind string) (*ast.Compiler, error) {
		modules := map[string]*ast.Module{}
		for _, name := range []string{kind, anyKind} {
			if err := set.gather(name, modules); err != nil {
				return nil, err
			}
		}
		// The policy's own tests check its types.
		return compile(modules, ast.StageCheckTypes)
	}
	return set
})

// gather adds to modules the built-in files named after stem, and the libraries that they import.
func (s *Set) gather(stem string, modules map[string]*ast.Module) error {
	for _, f := range s.files {
		named := f.name == stem+".rego" || strings.HasPrefix(f.name, stem+"_")
		if !named || modules[f.name] != nil {
			continue
		}
		module, err := f.module()
		if err != nil {
			return err
		}
		modules[f.name] = module
		if err := s.gatherImports(module, modules); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) gatherImports(module *ast.Module, modules map[string]*ast.Module) error {
	for _, imported := range module.Imports {
		if path, ok := strings.CutPrefix(imported.Path.String(), "data.lib."); ok {
			library, _, _ := strings.Cut(path, ".")
			if err := s.gather("lib_"+library, modules); err != nil {
				return err
			}
		}
	}
	return nil
}
