package shell

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var (
	errTooDeep  = errors.New("the code is nested too deeply to parse")
	errTooDense = errors.New("the code has too many words and operators to parse")
	errTooLong  = fmt.Errorf("the code is longer than %d MB", maxCode>>20)
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// shallowReader fails once its caller's stack is deep. The parser recurses on
// nested code, and a stack overflow cannot be recovered from.
type shallowReader struct {
	text string
	strings.Reader
}

func newShallowReader(text string) *shallowReader {
	r := &shallowReader{text: text}
	r.Reset(text)
	return r
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if len(r.text)-r.Len() >= len(p) && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}

// parsed is code as a tree. With an error, it holds the statements before it.
type parsed struct {
	text  string // what the positions refer to
	edits []edit // that made text of the original
	stmts []*syntax.Stmt
	lang  syntax.LangVariant
	err   error
}

// original maps a position back to the text before it was repaired.
func (p *parsed) original(offset int) int {
	for _, e := range slices.Backward(p.edits) {
		if offset > e.start {
			offset = max(e.start, offset-len(e.text)+e.end-e.start)
		}
	}
	return offset
}

// inspect visits every node. What lies too deep for the stack is put off until later.
func (p *parsed) inspect(visit func(syntax.Node)) {
	pending := []syntax.Node{&syntax.File{Stmts: p.stmts}}
	for i := 0; i < len(pending); i++ {
		depth := 0
		syntax.Walk(pending[i], func(node syntax.Node) bool {
			switch {
			case node == nil:
				depth--
			case depth >= maxDepth:
				pending = append(pending, node)
				return false
			default:
				depth++
				visit(node)
			}
			return true
		})
	}
}

// parse reads text in the dialect's grammar or, failing that, in the other shell's:
// the parser has gaps in each that the other often fills.
func (b *budget) parse(text string, dialect Dialect) parsed {
	if len(text) > maxCode {
		return parsed{err: errTooLong}
	}
	text = clean(text)
	own, other := syntax.LangBash, syntax.LangZsh
	if dialect == Zsh {
		own, other = other, own
	}
	first := b.parseRepairing(own, text, dialect == Zsh)
	if first.err == nil || errors.Is(first.err, errTooDeep) {
		return first
	}
	if second := b.parseRepairing(other, text, true); second.err == nil {
		return second
	}
	return first
}

// treeSize estimates the memory that the tree of text takes.
func treeSize(text string) int {
	total := 8 * len(text)
	for _, c := range []byte(text) {
		switch c {
		case '|', '&', '`', '(', '$':
			total += 600
		case ';', '\n', '<', '>':
			total += 300
		case ' ', '\t', '"', '\'', '+', '-', '*', '/', ',', '#', '!', '%', '^', '=':
			total += 120
		}
	}
	return total
}

func (b *budget) parseRepairing(lang syntax.LangVariant, text string, forZsh bool) parsed {
	var tree parsed
	var edits []edit
	for range maxRepairs {
		if b.treeSize += treeSize(text); b.treeSize > maxTreeSize {
			break
		}
		tree = parseAs(lang, text)
		tree.edits = edits
		more := repairs(tree)
		if len(more) == 0 && forZsh {
			more = zshRepairs(tree)
		}
		if len(more) == 0 {
			return tree
		}
		text, edits = apply(text, more), append(edits, more...)
	}
	tree.err = cmp.Or(tree.err, errTooDense)
	return tree
}

func parseAs(lang syntax.LangVariant, text string) parsed {
	parser := parsers.Get().(*syntax.Parser)
	syntax.Variant(lang)(parser)
	result := parsed{text: text, lang: lang}
	for stmt, err := range parser.StmtsSeq(newShallowReader(text)) {
		if err != nil {
			result.err = err
		} else if result.err == nil {
			result.stmts = append(result.stmts, stmt)
		}
	}
	parsers.Put(parser)
	return result
}

// parseArithmetic returns nil if text is no arithmetic expression.
func parseArithmetic(text string) syntax.ArithmExpr {
	if code := parseAs(syntax.LangBash, "(("+text+"))"); code.err == nil && len(code.stmts) == 1 {
		if cmd, ok := code.stmts[0].Cmd.(*syntax.ArithmCmd); ok {
			return cmd.X
		}
	}
	return nil
}
