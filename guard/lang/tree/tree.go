// Package tree parses Python, JavaScript, TypeScript, Ruby, Perl, PHP and awk
// into one small syntax tree.
//
// Whatever can be said in other terms is: a comprehension is a generator that
// is called at once, a switch is a row of ifs, an import is an assignment, and
// types are left out. Any text parses. What the parser has no form for becomes
// an [Other] node that still holds the calls within it.
//
// Of Ruby, Perl, PHP and awk only expressions are parsed. Their keywords are
// passed over, so the tree does not say in which order their statements run.
package tree

import (
	"errors"
	"strings"
)

// Kind says what a [Node] is, and so what its Text and Kids are.
type Kind uint8

// A kid that the code leaves out is nil.
const (
	Other    Kind = iota // something made from Kids
	Name                 // Text
	String               // Text
	Number               // Text
	Template             // Kids, end to end
	List                 // Kids
	Dict                 // Kids are each a Pair or a Spread
	Pair                 // key, value; also a named argument
	Spread               // value; Text is "**" where it gives named arguments
	Member               // object, key; Text is "." or "["
	Call                 // callee, arguments…; Text is the call as written
	New                  // as Call
	Operator             // one or two operands; Text is the operator
	Assign               // target, value; Text is "let", "var" or "function" where it declares; also a default
	Function             // List of parameters, body; Text is "this" where it has its own
	Class                // List of bases, body
	Import               // Text is the module
	Outer                // Kids are names; Text is "global" or "nonlocal"
	Block                // Kids; Text is "scope" where it has its own
	If                   // condition, body, condition, body…, else; a nil condition may go either way
	Loop                 // target, values, body
	Try                  // body, which may be left at any point
	Jump                 // value; Text is "return", "yield", "break", "continue" or "label"
)

// Node is a statement or an expression. It never changes once it is parsed.
type Node struct {
	Kind Kind
	Text string
	Kids []*Node
}

// Is reports whether n is there and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

const (
	// Fields names the method in which a JavaScript class sets the fields of an instance.
	Fields = "<fields>"
	// Setter comes before a property's name in that of the method which sets it.
	Setter = "set "
	// Comprehension is the Text of the Function that a comprehension is.
	Comprehension = "comprehension"
)

// Past these limits, [Parse] returns [ErrTooComplex].
const (
	MaxTokens  = 500_000
	MaxNesting = 200 // of brackets
	maxDepth   = 4 * MaxNesting
)

// ErrTooComplex is returned for code that is nested too deeply or is too long.
var ErrTooComplex = errors.New("the code is too long or too deeply nested to follow")

// Reads reports whether [Parse] knows the language.
func Reads(language string) bool { return dialectOf(language) != nil }

// Parse returns the Block that source is.
func Parse(language, source string) (*Node, error) {
	d := dialectOf(language)
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	if d.python || d.javascript { // a carriage return alone ends a line too
		source = strings.ReplaceAll(source, "\r", "\n")
	}
	tokens, err := tokenize(d, source)
	p := parser{dialect: d, source: source, tokens: tokens, end: len(tokens), assigned: map[string]bool{}, err: err}
	return block("", p.statements()), p.err
}

func node(kind Kind, text string, kids ...*Node) *Node { return &Node{kind, text, kids} }

func name(text string) *Node            { return node(Name, text) }
func member(of *Node, key string) *Node { return node(Member, ".", of, node(String, key)) }
func assign(target, value *Node) *Node  { return node(Assign, "", target, value) }
func declare(target, value *Node) *Node { return node(Assign, "let", target, value) }
func maybe(condition, body *Node) *Node { return node(If, "", condition, body, nil) }
func function(kind string, parameters []*Node, body *Node) *Node {
	return node(Function, kind, node(List, "", parameters...), body)
}

// forget says that the target is changed in a way that is not modelled.
func forget(target *Node, from ...*Node) *Node { return assign(target, node(Other, "", from...)) }

// block puts JavaScript's function statements ahead of the code before them.
func block(kind string, statements []*Node) *Node {
	var first, rest []*Node
	for _, n := range statements {
		if n.Is(Assign) && n.Text == "function" {
			first = append(first, n)
		} else {
			rest = append(rest, n)
		}
	}
	return node(Block, kind, append(first, rest...)...)
}
