package ledger

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/rules"
)

// Exception is what a finding is about, under the keys of an exception in the settings. The values are text, not patterns.
type Exception struct {
	Rule    string `json:"rule"`
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
	Host    string `json:"host,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Dir     string `json:"dir,omitempty"` // where the command runs

	// Options is nil when Command is only the start of the command.
	Options []string `json:"options,omitzero"`

	// Identity has an empty part where the command leaves the choice to its program's settings.
	Identity map[string]string `json:"identity,omitempty"`
}

// Narrowest returns the exceptions that together excuse the findings, and as little else as can be said.
// It returns none unless each finding has one.
func Narrowest(findings []finding.Finding) (all []Exception) {
	for _, f := range findings {
		e, ok := narrowest(f)
		if !slices.ContainsFunc(all, func(other Exception) bool { return reflect.DeepEqual(e, other) }) {
			all = append(all, e)
		}
		if !ok || len(all) > maxFindings {
			return nil
		}
	}
	return all
}

// scopes are the parts of an identity with which the same command reaches another system.
var scopes = map[string][]string{
	"containers": {"context", "project"},
	"cluster":    {"context", "namespace"},
	"cloud":      {"profile", "project", "region"},
}

const maxCommandWords = 8

func narrowest(f finding.Finding) (e Exception, ok bool) {
	of := f.Effect
	e = Exception{Rule: f.ID, Host: of.Host, Branch: of.Identity["branch"], Identity: map[string]string{}}
	for _, part := range scopes[of.System] {
		e.Identity[part] = ""
	}
	maps.Copy(e.Identity, of.Identity)
	// These have keys of their own, and the next pull request has another number.
	for _, part := range []string{"branch", "server", "tool", "number"} {
		delete(e.Identity, part)
	}
	if of.Path != nil {
		e.Path = of.Path.Resolved
	}
	if of.Where == "" {
		e.Dir = of.Site.Dir
	}
	switch of.Kind {
	case "tool":
		e.Tool = of.Name
	case "write", "show": // the shell, a program and a file tool all do the same
	default:
		if e.Command, e.Options = commandOf(f); e.Options == nil && f.Options() != nil && f.Level > rules.Broad {
			return e, false
		}
	}

	texts := slices.AppendSeq([]string{e.Command, e.Path, e.Host, e.Branch, e.Tool, e.Dir}, maps.Values(e.Identity))
	switch {
	case f.Level == rules.Forbidden, f.HumanOnly, of.Kind == "run": // nothing tells this code from other code
		return e, false
	case e.Command+e.Path+e.Tool == "", of.Kind == "push" && e.Branch == "", of.Where != "" && e.Host == "" && e.Path != "":
		return e, false
	}
	return e, !slices.ContainsFunc(texts, func(text string) bool { return !isPlain(text) })
}

// commandOf returns the command and its options, or if those cannot all be stored, its first words alone.
// The options' values count at level 3, where one such as -target=a.b may be what limits the loss.
func commandOf(f finding.Finding) (command string, options []string) {
	words, options := f.Command(), f.Options()
	if f.Level == rules.Broad {
		for i, option := range options {
			options[i], _, _ = strings.Cut(option, "=")
		}
	}
	end := slices.IndexFunc(words, func(word string) bool { return !isPlain(word) || word[0] == '-' })
	if end < 0 {
		end = len(words)
	}
	if end = min(end, maxCommandWords); end == 0 || end < len(words) || slices.ContainsFunc(options, func(option string) bool { return !isPlain(option) }) {
		options = nil
	}
	return strings.Join(words[:end], " "), slices.Compact(options)
}

// isPlain reports whether a text is wholly known, and can be stored and shown as it is.
func isPlain(text string) bool { return !value.HasHole(text) && mask.Line(text, maxField) == text }
