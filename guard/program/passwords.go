package program

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// hasKey reports whether the section sets a key, without parsing it.
func (s *section) hasKey(key string) bool {
	if !strings.Contains(s.text, key) {
		return false
	}
	for line := range strings.Lines(s.text) {
		if name, _, ok := strings.Cut(line, "="); ok && strings.TrimSpace(name) == key {
			return true
		}
	}
	return false
}

// onlyMasks reports whether the section says where passwords stand, and nothing of what a program does.
func (s *section) onlyMasks() bool {
	return s.fault == nil && s.hasKey("passwords") && !s.hasKey("does")
}

// AboutPasswords returns the sections with that key, each text once.
func (all Sections) AboutPasswords() (some Sections) {
	for _, s := range all {
		if s.fault == nil && s.hasKey("passwords") && !slices.ContainsFunc(some, func(other *section) bool { return other.text == s.text }) {
			some = append(some, s)
		}
	}
	return some
}

// NewPasswordTable is the table of just those sections.
func NewPasswordTable(all Sections) *Table { return newTable(all.AboutPasswords()) }

// Passwords lists the words of the command that are passwords, or the parts of them that are.
func (in *Invocation) Passwords() (passwords []value.Value) {
	for _, n := range in.path {
		for i := 0; n.entry != nil && i < len(n.entry.Passwords); i++ {
			if c := &n.entry.Passwords[i]; in.meets(c) {
				passwords = append(passwords, in.Targets(c)...)
			}
		}
	}
	return passwords
}
