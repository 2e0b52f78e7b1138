package settings

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/policies"
	"github.com/sayso-guard/sayso/rules"
)

// exception excuses the findings that meet every condition it gives.
type exception struct {
	Rule   string `toml:"rule"`
	Path   string `toml:"path"`
	Host   string `toml:"host"`
	Branch string `toml:"branch"`
	Tool   string `toml:"tool"`
	Reason string `toml:"reason"` // for whoever reads the file

	from Scope
}

func (e exception) check() error {
	patterns := slices.DeleteFunc([]string{e.Path, e.Host, e.Branch, e.Tool}, func(p string) bool { return p == "" })
	if e.Rule == "" && len(patterns) == 0 {
		return errors.New("an exception needs a rule, path, host, branch or tool")
	}
	if !arePatterns(patterns) {
		return errors.New("the exception holds an invalid pattern")
	}
	return nil
}

// Excepted reports whether the settings excuse a finding. They never excuse a hard rule.
func (s *Settings) Excepted(f finding.Finding) bool {
	return f.Level < rules.Forbidden && slices.ContainsFunc(s.exceptions, func(e exception) bool {
		return e.covers(f) && (e.from == System || !s.systemInsists(f))
	})
}

func (e exception) covers(f finding.Finding) bool {
	var tool string
	if f.Effect.Kind == "tool" {
		tool = f.Effect.Name
	}
	return (e.Path == "" || e.coversPath(f.Effect)) &&
		(e.Host == "" || matches(strings.ToLower(e.Host), strings.ToLower(f.Effect.Host))) &&
		(e.Branch == "" || matches(e.Branch, f.Effect.Identity["branch"])) &&
		(e.Tool == "" || matches(e.Tool, tool)) &&
		(e.Rule == f.ID || e.Rule == "" && excusableByTarget(f))
}

var exceptionPolicy = sync.OnceValues(func() (*rules.Decision, error) {
	return rules.NewDecision(policies.Files, "exception.rego", "data.exception.by_target")
})

// excusableByTarget reports whether an exception that names no rule may excuse the finding.
func excusableByTarget(f finding.Finding) (excusable bool) {
	policy, err := exceptionPolicy()
	input := map[string]any{"level": int(f.Level), "human_only": f.HumanOnly, "effect": f.Effect.Input()}
	return err == nil && policy.Decide(context.Background(), input, &excusable) == nil && excusable
}

// coversPath goes by resolved paths, so a link that leads out of the pattern is not excused.
func (e exception) coversPath(of effect.Effect) bool {
	if of.Where != "" && e.Host == "" {
		return false // it is another machine's file of that name
	}
	targets := []*place.Path{of.Path}
	if of.Kind == "show" && len(of.Carries) > 0 {
		targets = carried(of)
	}
	return !slices.ContainsFunc(targets, func(p *place.Path) bool { return p == nil || !matchesOrUnder(e.Path, p.Resolved) })
}

// carried lists the paths that an effect's data came from, with nil for an origin that is no file.
func carried(e effect.Effect) []*place.Path {
	paths := make([]*place.Path, len(e.Carries))
	for i, origin := range e.Carries {
		paths[i] = origin.Path
	}
	return paths
}

// systemInsists reports whether a finding may be the system layer's doing.
func (s *Settings) systemInsists(f finding.Finding) bool {
	return f.Layer == System.String() || slices.ContainsFunc(append(carried(f.Effect), f.Effect.Path), func(p *place.Path) bool {
		return p != nil && slices.ContainsFunc(s.systemPaths, func(pattern string) bool {
			return mayTouch(pattern, p.Written) || mayTouch(pattern, p.Resolved)
		})
	})
}

// matches needs all of the text to be known.
func matches(pattern, text string) bool {
	return text != "" && !value.HasHole(text) && doublestar.MatchUnvalidated(pattern, text)
}

// matchesOrUnder reports whether path is, or lies under, something that the pattern matches.
func matchesOrUnder(pattern, path string) bool {
	path = filepath.ToSlash(path)
	return matches(pattern, path) || matches(pattern+"/**", path)
}

// mayTouch also holds for a folder above the pattern, and for a path that is not exact.
func mayTouch(pattern, path string) bool {
	inexact := value.HasHole(path) || strings.ContainsAny(path, "*?[")
	return inexact || matchesOrUnder(pattern, path) || paths.Within(pattern, path)
}
