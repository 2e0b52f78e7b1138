package settings

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/internal/paths"
)

func arePatterns(patterns []string) bool {
	return !slices.ContainsFunc(patterns, func(p string) bool { return p == "" || !doublestar.ValidatePattern(filepath.ToSlash(p)) })
}

// maxAnyDepth bounds the "**" in a pattern: each one multiplies the work of matching it.
const maxAnyDepth = 3

// file makes a path that the layer names absolute.
func (l *Layer) file(written string) string {
	if l.Scope == Project {
		return paths.Resolve(written, filepath.Dir(l.Dir), l.home)
	}
	return paths.Resolve(written, l.Dir, l.home)
}

// pattern makes a pattern absolute, with forward slashes. A relative one starts
// at a project's folder, and in the other layers matches at any depth.
func (l *Layer) pattern(written string) string {
	slashed := filepath.ToSlash(written)
	switch rest, inHome := paths.CutHome(slashed); {
	case inHome:
		return path.Join(literal(l.home), rest)
	case filepath.IsAbs(written):
		return path.Clean(slashed)
	case l.Scope == Project:
		return path.Join(literal(filepath.Dir(l.Dir)), slashed)
	default:
		return path.Join("**", slashed)
	}
}

// patterns covers all under a pattern, both as written and with its links followed.
// It refuses one on which the guard would fail or hang, since any project can write one.
func (l *Layer) patterns(written string) ([]string, error) {
	// The guard's lists of places take braces literally.
	if !arePatterns([]string{written}) || strings.Contains(written, "{") {
		return nil, errors.New("is empty, invalid or has braces")
	}
	if strings.Count(written, "**") > maxAnyDepth {
		return nil, fmt.Errorf(`has over %d "**"`, maxAnyDepth)
	}
	pattern := path.Join(strings.TrimSuffix(l.pattern(written), "/**"), "**")
	both := slices.Compact([]string{pattern, resolved(pattern)})
	if _, err := place.NewLabels(map[string]place.Definition{"": {Added: both}}); err != nil {
		return nil, fmt.Errorf("is invalid: %w", err)
	}
	return both, nil
}

// resolved follows the links in the folders that a pattern starts with.
func resolved(pattern string) string {
	base, rest := doublestar.SplitPattern(pattern + "/*")
	rest = strings.TrimSuffix(rest, "*")
	for ; base != "." && base != path.Dir(base); base = path.Dir(base) {
		if target, err := filepath.EvalSymlinks(base); err == nil {
			return path.Join(literal(target), rest)
		}
		rest = path.Join(literal(path.Base(base)), rest)
	}
	return pattern
}

// literal is the pattern that matches just this path.
func literal(name string) string {
	var pattern strings.Builder
	for _, b := range []byte(filepath.ToSlash(name)) {
		switch b {
		case '*', '?', '[', '{', '}':
			pattern.Write([]byte{'[', b, ']'})
		case '\\':
			pattern.WriteString(`\\`)
		default:
			pattern.WriteByte(b)
		}
	}
	return pattern.String()
}
