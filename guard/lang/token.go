package lang

import "github.com/sayso-guard/sayso/guard/lang/tree"

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	textToken
	operatorToken
)

// A token is a piece of an SQL statement.
type token struct {
	text       string
	start, end int32 // in the source
	kind       tokenKind
}

// is reports whether t is the name or operator.
func (t token) is(text string) bool { return t.text == text && t.kind != textToken }

func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isNameByte(c byte) bool     { return wordLength(string([]byte{c})) > 0 }
func wordLength(text string) int { return tree.WordLength(text) }
