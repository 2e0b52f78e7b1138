package program

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The ways in which programs write options. The default is getopt's.
const (
	styleWords      = "words"      // -name is one option, as for Go programs and openssl
	styleBundle     = "bundle"     // getopt, and a first word without a dash is options, as for tar
	styleWindows    = "windows"    // /s and /x:value, in any case
	stylePowerShell = "powershell" // -Name, in any case and shortened at will
)

// arity is how many of the following words an option takes.
type arity int

const (
	flag     arity = 0
	attached arity = -1 // a value only when it is part of the same word
)

// spelling is how one command writes its options, with what it inherits.
type spelling struct {
	style       string
	abbreviates bool
	options     map[string]arity
}

func (s *spelling) with(entry *Entry) *spelling {
	if entry == nil {
		return s
	}
	next := &spelling{
		style:       cmp.Or(entry.Style, s.style),
		abbreviates: s.abbreviates || entry.Abbreviates,
		options:     map[string]arity{},
	}
	maps.Copy(next.options, s.options)
	for _, name := range entry.selectors() {
		if _, known := next.options[next.fold(name)]; !known && next.isOption(name) {
			next.options[next.fold(name)] = flag
		}
	}
	var naming Words // an option that names a target or a password takes a value
	for _, selectors := range entry.Identity {
		naming = append(naming, slices.DeleteFunc(slices.Clone(selectors), func(s string) bool { return !next.isOption(s) })...)
	}
	for _, c := range entry.Passwords {
		naming = append(naming, slices.DeleteFunc(slices.Clone(c.On), func(s string) bool { return !next.isOption(s) })...)
	}
	for _, declared := range slices.Concat(naming, entry.Dir, entry.Values) {
		name, count, _ := strings.Cut(declared, ":")
		next.options[next.fold(name)] = map[string]arity{"": 1, "2": 2, "0": flag, "?": attached}[count]
	}
	return next
}

func (s *spelling) fold(name string) string {
	switch s.style {
	case styleWindows, stylePowerShell:
		return strings.ToLower(name)
	case styleWords:
		return "-" + strings.TrimLeft(name, "-")
	default:
		return name
	}
}

func (s *spelling) isOption(word string) bool {
	if s.style == styleWindows && len(word) > 1 && word[0] == '/' {
		name, _, _ := strings.Cut(word, ":")
		return !strings.ContainsAny(name, `\*`) && (len(name) <= 2 || !strings.Contains(name[1:], "/") || name[2] == '/')
	}
	return len(word) > 1 && word[0] == '-'
}

// complete returns the option that name spells out or is short for.
func (s *spelling) complete(name string) (full string, known bool) {
	name = s.fold(name)
	if _, known := s.options[name]; known {
		return name, true
	}
	if s.style == stylePowerShell || s.abbreviates && strings.HasPrefix(name, "--") {
		for option := range s.options {
			if strings.HasPrefix(option, name) && (full == "" || option < full) {
				full = option
			}
		}
	}
	return cmp.Or(full, name), full != ""
}
