package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// WithoutComments returns code with its comments removed, and otherwise as written.
// Code that does not parse is returned whole.
func WithoutComments(code string) string {
	if !strings.Contains(code, "#") {
		return code
	}
	tree := new(budget).parse(code, AnyDialect)
	if tree.err != nil {
		return code
	}
	var kept strings.Builder
	from := 0
	for _, start := range tree.comments() {
		if start = tree.original(start); start < from || start >= len(code) || code[start] != '#' {
			continue
		}
		end := commentEnd(code, start)
		kept.WriteString(strings.TrimRight(code[from:start], " \t"))
		from = end
	}
	return kept.String() + code[from:]
}

// comments returns where each comment starts, in order.
func (p *parsed) comments() []int {
	// Comments after the last statement need one to belong to.
	commented := parseAs(p.lang, p.text+"\n\n:")
	var starts []int
	add := func(c *syntax.Comment) {
		// In backquotes a comment can end before its line does.
		start := int(c.Hash.Offset())
		if start < len(p.text) && p.text[start] == '#' && !strings.HasPrefix(p.text[min(start+1+len(c.Text), len(p.text)):], "`") {
			starts = append(starts, start)
		}
	}
	commented.inspect(func(node syntax.Node) {
		switch node := node.(type) {
		case *syntax.Comment:
			add(node)
		case *syntax.Stmt: // Walk stops at the first comment that follows one
			for i := range node.Comments {
				add(&node.Comments[i])
			}
		}
	})
	slices.Sort(starts)
	return slices.Compact(starts)
}

// commentEnd is the offset of the newline that ends the comment at start.
func commentEnd(text string, start int) int {
	if length := strings.IndexByte(text[start:], '\n'); length >= 0 {
		return start + length
	}
	return len(text)
}
