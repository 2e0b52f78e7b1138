package guard

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// Policy is all that decides a call's level. The zero value is the built-in policy.
type Policy struct {
	// Rules judges one effect. Nil means the built-in rules.
	Rules interface {
		Evaluate(ctx context.Context, kind string, input map[string]any) (rules.Result, error)
	}

	// Excepted reports whether the settings excuse a finding. It may be nil.
	Excepted func(finding.Finding) bool

	Programs program.Sections // further ones; they add to what a listed program does

	Workspace []string // further workspace folders
	Protected []string // patterns of further paths that need a say-so to change
	Secrets   []string // patterns of further paths that hold secrets
	Own       []string // the guard's own files, where they lie outside its usual folders
}

var builtinPrograms = sync.OnceValue(func() *program.Table { return program.NewTable(program.Builtin()) })

func (p Policy) programs() *program.Table {
	if len(p.Programs) == 0 {
		return builtinPrograms()
	}
	return program.NewTable(program.Builtin(), p.Programs)
}

func (p Policy) labels() (*place.Labels, error) {
	var definitions map[string]place.Definition
	if _, err := toml.Decode(policies.Places, &definitions); err != nil {
		return nil, err
	}
	extend := func(label string, patterns ...string) {
		definition := definitions[label]
		for _, pattern := range patterns {
			definition.Added = append(definition.Added, strings.TrimSuffix(filepath.ToSlash(pattern), "/**")+"/**")
		}
		definitions[label] = definition
	}
	extend("protected", p.Protected...)
	extend("secret", p.Secrets...)
	extend("confidential", p.Secrets...)
	for _, file := range p.Own {
		extend("guard", strings.ReplaceAll(file, "[", "?"))
	}
	return place.NewLabels(definitions)
}
