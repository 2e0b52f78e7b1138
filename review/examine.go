package review

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/lang/windows"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/rules"
)

const (
	maxPieces      = 2 * MaxFiles
	examineTimeout = time.Minute
)

// Analysis is what one piece of a package's code can do.
type Analysis struct {
	Path     string `json:"path"`
	When     string `json:"when"` // install, use or suggested
	Language string `json:"language"`

	Effects   []Effect `json:"effects,omitempty"`
	Modules   []string `json:"modules,omitempty"`   // that it imports
	Variables []string `json:"variables,omitempty"` // of the environment; "*" is all of it
	Calls     []string `json:"calls,omitempty"`     // for the policy; left out of the report
	Unread    string   `json:"unread,omitempty"`    // why it was not read to its end
}

// Effect is one of the guard's effects, with a rule of the guard's that it meets, if any.
type Effect struct {
	Kind   string      `json:"kind"`
	Target string      `json:"target"`
	Rule   string      `json:"rule,omitempty"`
	Level  rules.Level `json:"level,omitempty"`

	Credential bool `json:"credential,omitempty"` // the target is a private key or a credential store
}

// analyzer works on a temporary copy of a tree, so that the guard can follow one script into another.
type analyzer struct {
	Reviewer
	tree *Tree
	dir  string
}

func (r Reviewer) examine(ctx context.Context, tree *Tree, m Manifest) ([]Analysis, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, examineTimeout, fmt.Errorf("the package's code could not be read within %v", examineTimeout))
	defer cancel()
	scratch, err := os.MkdirTemp("", "sayso-review-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if scratch, err = filepath.EvalSymlinks(scratch); err != nil {
		return nil, err
	}
	e := analyzer{r, tree, filepath.Join(scratch, "package")}
	if err := tree.Write(e.dir); err != nil {
		return nil, err
	}

	queue, queued := pieces(tree, m), map[string]bool{}
	enqueue := func(file File, language string) {
		if language != "" && !queued[file.Path] {
			queue, queued[file.Path] = append(queue, piece{file.Path, atUse, language, file.text()}), true
		}
	}
	byName := map[string][]File{}
	for _, file := range tree.Files {
		enqueue(file, file.language())
		byName[path.Base(file.Path)] = append(byName[path.Base(file.Path)], file)
	}
	// Node runs any file as JavaScript when it is told to. Matching on the base
	// name alone covers every way in which it may resolve the folders.
	load := func(modules []string) {
		for _, module := range modules {
			for _, file := range byName[path.Base(module)] {
				if path.Ext(module) != ".json" {
					enqueue(file, javascript)
				}
			}
			delete(byName, path.Base(module))
		}
	}
	load(m.Entries)
	if m.Bundle != nil {
		load(m.Bundle.Loads)
	}
	all := []Analysis{}
	for ; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; len(all) == maxPieces {
			all = append(all, Analysis{Path: next.path, When: atUse, Unread: fmt.Sprintf("the package has over %d pieces of code", maxPieces)})
			break
		}
		analysis := e.analyze(ctx, queue[0])
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		load(analysis.Modules)
		all = append(all, analysis)
	}
	slices.SortStableFunc(all, func(a, b Analysis) int { return strings.Compare(a.Path, b.Path) })
	return all, nil
}

func (e analyzer) analyze(ctx context.Context, p piece) Analysis {
	c := Analysis{Path: p.path, When: p.when, Language: p.language}
	var action call.Action = call.Code{Language: p.language, Source: p.code}
	switch p.language {
	case opaque:
		return c
	case unread:
		return Analysis{Path: p.path, When: p.when, Unread: p.code}
	case shell:
		root := filepath.ToSlash(e.dir)
		action = call.Shell{Command: strings.NewReplacer("${CLAUDE_PLUGIN_ROOT}", root, "$CLAUDE_PLUGIN_ROOT", root).Replace(p.code)}
	default:
		seen := nameCollector{map[string]bool{}, map[string]bool{}, map[string]bool{}}
		walk := lang.Walk
		if windows.Reads(p.language) {
			walk = windows.Walk
		}
		if err := walk(ctx, lang.Program{Language: p.language, Code: value.Of(p.code)}, seen); err != nil {
			c.Unread = err.Error()
		}
		c.Calls, c.Modules, c.Variables = sorted(seen.calls), sorted(seen.modules), sorted(seen.variables)
	}

	found, err := e.Inspector.Inspect(ctx, call.Call{Actions: []call.Action{action}, Dir: e.dir, Project: e.dir, Home: e.Home}, nil)
	if err != nil {
		c.Unread = err.Error()
	}
	// Neither the copy's folder nor the user's home belongs in a report.
	portable := strings.NewReplacer(filepath.ToSlash(e.dir), ".", filepath.ToSlash(filepath.Dir(e.dir)), "..", filepath.ToSlash(e.Home), "~")
	listed := map[[3]string]bool{}
	add := func(does effect.Effect, rule rules.Rule) {
		target := portable.Replace(does.Target())
		if key := [3]string{does.Kind, target, rule.ID}; !listed[key] {
			listed[key], listed[[3]string{does.Kind, target}] = true, true
			c.Effects = append(c.Effects, Effect{does.Kind, target, rule.ID, rule.Level, does.Path != nil && does.Path.Is("credential")})
		}
	}
	for _, f := range found.Findings {
		add(f.Effect, f.Rule)
	}
	for _, does := range found.Effects {
		if does.Kind != "mention" && does.Kind != "opaque" {
			add(does, rules.Rule{})
		}
	}
	return c
}

// nameCollector is a [lang.Machine] that records the calls, modules and variables in code.
// It reports every call as unknown, so that the reader follows every callback.
type nameCollector struct{ calls, modules, variables map[string]bool }

func (n nameCollector) Call(c lang.Call) (value.Value, bool) {
	n.calls[c.Name] = true
	for _, arg := range slices.Concat(c.Args, slices.Collect(maps.Values(c.Named))) {
		if slices.ContainsFunc(arg.Sources, func(s value.Source) bool { return s.Kind == value.Environment }) {
			n.variables["*"] = true
		}
	}
	return value.From(), false
}

func (n nameCollector) Getenv(name string) value.Value {
	n.variables[value.Show(name)] = true
	return value.From()
}

func (n nameCollector) Import(module string) { n.modules[module] = true }

func sorted(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }
