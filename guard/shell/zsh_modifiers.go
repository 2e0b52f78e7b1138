package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// withModifiers gives $x the modifiers that the text after it starts with, as in
// zsh's $x:h, and returns how much of the text they take.
func (sh *shell) withModifiers(p *syntax.ParamExp, text string) (modified *syntax.ParamExp, taken int) {
	var modifiers []*syntax.Lit
	for rest := text; p.Short && len(rest) > 1 && rest[0] == ':'; rest = text[taken:] {
		n := modifierLength(rest[1:])
		if n == 0 {
			break
		}
		modifiers, taken = append(modifiers, &syntax.Lit{Value: rest[1 : 1+n]}), taken+1+n
	}
	if modifiers == nil || !sh.isZsh() {
		return p, 0
	}
	modified = new(*p)
	modified.Modifiers = modifiers
	return modified, taken
}

// modifierLength measures the modifier that text starts with.
func modifierLength(text string) int {
	rest := strings.TrimLeft(text, "gwf")
	switch {
	case rest == "":
	case strings.ContainsAny(rest[:1], "htreaAPluqQc"):
		return len(text) - len(rest) + 1
	case rest[0] == 's' && len(rest) > 1:
		parts := strings.SplitN(rest[2:], rest[1:2], 3)
		if len(parts) == 3 {
			return len(text) - len(parts[2])
		}
		return len(text)
	}
	return 0
}

// modify applies modifiers such as "h" and "s/a/b/" to each item.
func (sh *shell) modify(items []word, modifiers []string) []word {
	for _, modifier := range modifiers {
		items = sh.mapItems(items, func(v value.Value) value.Value {
			if v.Text = sh.modifiedText(v, modifier); v.Glob {
				v.Glob = hasPattern(v.Text)
			}
			return v
		})
	}
	return items
}

func (sh *shell) modifiedText(v value.Value, modifier string) string {
	text := v.Text
	trimmed := strings.TrimRight(text, "/")
	name := trimmed[strings.LastIndexByte(trimmed, '/')+1:]
	// An unknown stretch may hold slashes, and so may "**".
	nameKnown := !strings.Contains(name, value.Unknown) && (!v.Glob || name != "**")
	extension := path.Ext(text)
	extensionKnown := nameKnown && !value.HasHole(extension) && (!v.Glob || extension != "" && !hasPattern(extension))
	switch {
	case modifier == "h" && nameKnown:
		if parent := strings.TrimRight(strings.TrimSuffix(trimmed, name), "/"); parent != "" {
			return parent
		} else if path.IsAbs(text) {
			return "/"
		}
		return "."
	case modifier == "t" && nameKnown:
		return name
	case modifier == "t" && !mayBeEmpty(text):
		return value.Name
	case modifier == "r" && extensionKnown:
		return strings.TrimSuffix(text, extension)
	case modifier == "e" && extensionKnown:
		return strings.TrimPrefix(extension, ".")
	case modifier == "a" || modifier == "A" || modifier == "P": // links are followed where the path is used
		if text == "" {
			return ""
		}
		return resolveDir(sh.dir(), value.Of(text))
	case modifier == "l":
		return strings.ToLower(text)
	case modifier == "u":
		return strings.ToUpper(text)
	case !v.Known() || v.Glob:
	case len(modifier) > 1 && (modifier[0] == 'h' || modifier[0] == 't') && isDigits(modifier[1:]):
		return components(trimmed, modifier)
	case strings.HasPrefix(strings.TrimPrefix(modifier, "g"), "s") && sh.spend(len(text)*len(modifier)):
		return substituted(text, modifier)
	}
	return value.Unknown
}

// components is "h2" and "t2", which keep so many of a path's first or last parts.
func components(text, modifier string) string {
	parts := strings.Split(text, "/")
	n, err := strconv.Atoi(modifier[1:])
	switch {
	case err != nil || n == 0 || slices.Contains(parts[1:], ""):
		return value.Unknown
	case modifier[0] == 't':
		return strings.Join(parts[max(len(parts)-n, 0):], "/")
	case n == 1 && parts[0] == "":
		return "/"
	}
	return strings.Join(parts[:min(n, len(parts))], "/")
}

// substituted is "s/old/new/" and "gs/old/new/".
func substituted(text, modifier string) string {
	count := 1
	if modifier[0] == 'g' {
		modifier, count = modifier[1:], -1
	}
	if len(modifier) < 2 || strings.ContainsAny(modifier, "&\\$`'\"") {
		return value.Unknown
	}
	parts := strings.Split(modifier[2:], modifier[1:2])
	if len(parts) < 2 || parts[0] == "" {
		return value.Unknown
	}
	return strings.Replace(text, parts[0], parts[1], count)
}
