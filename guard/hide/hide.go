// Package hide replaces the secrets in a tool's output by markers that name their source.
//
// It hides the values in the workspace's secret files, home's logins and the environment, in
// the forms in which programs print them, and whatever [mask.Issued] finds. What
// the last commit holds stays readable, as do the keys in downloaded packages.
package hide

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/place"
)

// Hider remembers what it has read, and reads again only what has changed. It is safe for concurrent use.
type Hider struct {
	labels *place.Labels

	mu         sync.Mutex
	workspaces *lru.Cache[[2]string, *workspace] // by home and project
}

// New touches no file. The labels say which files hold secrets.
func New(labels *place.Labels) *Hider {
	workspaces, _ := lru.New[[2]string, *workspace](8) // fails only for a size below 1
	return &Hider{labels: labels, workspaces: workspaces}
}

// Source says where an output came from.
type Source struct {
	Home, Project, Dir string
	Variables          map[string]string
	Input              string // the call's arguments, as a JSON object
}

// match is a secret in one of the texts.
type match struct {
	text, start, end int
	secret, source   string
	kind             mask.Kind // of one that is known by its shape
}

// Hide returns the texts with their secrets replaced, or nil when they hold none.
func (h *Hider) Hide(ctx context.Context, from Source, texts []string) ([]string, error) {
	if !slices.ContainsFunc(texts, func(text string) bool { return len(text) >= shortestForm }) {
		return nil, nil
	}
	w := h.workspace(from)
	known, err := w.known(ctx, from.Dir, inVariables(from.Variables))
	if err != nil {
		return nil, err
	}
	var matches, issued []match
	for i, text := range texts {
		known.search(text, func(start, end int, source string) {
			matches = append(matches, match{text: i, start: start, end: end, secret: text[start:end], source: source})
		})
		for _, c := range mask.Issued(text) {
			issued = append(issued, match{i, c.Start, c.End, text[c.Start:c.End], c.Name, c.Kind})
		}
	}
	matches = append(matches, h.withoutPublished(ctx, from, texts, issued)...)
	secrets := make([]string, len(matches))
	for i, m := range matches {
		secrets[i] = m.secret
	}
	committed := w.commit.holds(ctx, secrets)
	return replace(texts, slices.DeleteFunc(matches, func(m match) bool { return committed[m.secret] })), nil
}

func (h *Hider) workspace(from Source) *workspace {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := [2]string{from.Home, from.Project}
	w, ok := h.workspaces.Get(key)
	if !ok {
		w = newWorkspace(h.labels, from)
		h.workspaces.Add(key, w)
	}
	return w
}

// secret is a value, and where it is from in a few words.
type secret struct{ value, source string }

func inVariables(variables map[string]string) (secrets []secret) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		for _, s := range mask.InEnvironment(name, variables[name]) {
			secrets = append(secrets, secret{s.Value, name + " in the environment"})
		}
	}
	return secrets
}

// replace puts one marker in the place of matches that overlap. Of those that start together, the earliest listed names it.
func replace(texts []string, matches []match) []string {
	if len(matches) == 0 {
		return nil
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.start, b.start)) })
	hidden := slices.Clone(texts)
	for len(matches) > 0 {
		i, copied := matches[0].text, 0
		var out strings.Builder
		for ; len(matches) > 0 && matches[0].text == i; matches = matches[1:] {
			if m := matches[0]; m.start >= copied {
				out.WriteString(texts[i][copied:m.start])
				out.WriteString(mask.Marker(m.source))
			}
			copied = max(copied, matches[0].end)
		}
		hidden[i] = out.String() + texts[i][copied:]
	}
	return hidden
}
