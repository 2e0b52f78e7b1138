package program

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// node is a program or subcommand.
type node struct {
	sections Sections
	children index[*node]

	// These are set by load.
	once     sync.Once
	entry    *Entry // nil when only its subcommands are listed
	spelling *spelling
}

// tree arranges the sections by their headers on first use.
func (l *listing) tree() *node {
	l.once.Do(func() {
		l.root = &node{}
		for _, s := range l.sections {
			if l.fault = cmp.Or(l.fault, s.fault); s.fault == nil {
				l.root.insert(strings.Fields(s.header)[1:], s)
			}
		}
	})
	return l.root.load(&spelling{})
}

func (n *node) insert(subcommands []string, s *section) {
	if len(subcommands) == 0 {
		n.sections = append(n.sections, s)
		return
	}
	for name := range strings.SplitSeq(strings.ToLower(subcommands[0]), "|") {
		n.children.add(name, func() *node { return &node{} }).insert(subcommands[1:], s)
	}
}

// child returns nil for a word that is no subcommand.
func (n *node) child(word string) *node {
	if found := n.children.find(word); found != nil {
		return found.load(n.spelling)
	}
	return nil
}

// load parses the node's own sections on first use.
func (n *node) load(inherited *spelling) *node {
	n.once.Do(func() {
		for _, s := range n.sections {
			if entry, err := s.parse(); err == nil { // Read has checked the user's, and tests the built-in ones
				n.entry = merge(n.entry, entry)
			}
		}
		n.spelling = inherited.with(n.entry)
	})
	return n
}

// merge adds up two sections about one command.
func merge(a, b *Entry) *Entry {
	if a == nil {
		return b
	}
	return &Entry{
		Style:       max(a.Style, b.Style),
		Values:      slices.Concat(a.Values, b.Values),
		Abbreviates: a.Abbreviates || b.Abbreviates,
		Stop:        max(a.Stop, b.Stop),
		Dry:         slices.Concat(a.Dry, b.Dry),
		Dir:         slices.Concat(a.Dir, b.Dir),
		Options:     slices.Concat(a.Options, b.Options),
		Traits:      mergeSelectors(a.Traits, b.Traits),
		Identity:    mergeSelectors(a.Identity, b.Identity),
		Does:        slices.Concat(a.Does, b.Does),
		Passwords:   slices.Concat(a.Passwords, b.Passwords),
	}
}

func mergeSelectors(tables ...map[string]Words) map[string]Words {
	sum := map[string]Words{}
	for _, table := range tables {
		for name, selectors := range table {
			sum[name] = slices.Concat(sum[name], selectors)
		}
	}
	return sum
}
