package program

import (
	"cmp"
	"slices"
	"strings"
)

// node is a program or subcommand.
type node struct {
	entry    *Entry // nil when only its subcommands are listed
	children index[*node]
	spelling *spelling
}

// tree parses the sections on first use.
func (l *listing) tree() *node {
	l.once.Do(func() {
		l.root = &node{}
		for _, s := range l.sections {
			entry, err := s.parse()
			if err = cmp.Or(s.fault, err); err != nil {
				l.fault = cmp.Or(l.fault, err)
				continue
			}
			l.root.insert(strings.Fields(s.header)[1:], entry)
		}
		l.root.spell(&spelling{})
	})
	return l.root
}

func (n *node) insert(subcommands []string, entry *Entry) {
	if len(subcommands) == 0 {
		n.entry = merge(n.entry, entry)
		return
	}
	for name := range strings.SplitSeq(strings.ToLower(subcommands[0]), "|") {
		n.children.add(name, func() *node { return &node{} }).insert(subcommands[1:], entry)
	}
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

func (n *node) spell(inherited *spelling) {
	n.spelling = inherited.with(n.entry)
	for _, child := range n.children.byName {
		child.spell(n.spelling)
	}
}
