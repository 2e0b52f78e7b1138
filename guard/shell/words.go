package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// piece is a stretch of a word after expansion and before field splitting.
type piece struct {
	word
	quoted   bool
	expanded bool // it came from an expansion, so it is split unless quoted
	apart    bool // it is a further item of an array, and begins a word

	// zsh splits a parameter's value, and matches any expansion against files, only when told to.
	unsplit, globs bool
	spread         []word // the items of ${^array}, each of which makes a word with the pieces around it
}

func quotedPiece(v value.Value) piece { return piece{word: word{Value: v}, quoted: true} }

// quoting is the context in which part of a word stands.
type quoting uint8

const (
	unquoted quoting = iota
	inAssignment
	inDoubleQuotes
	inHereDocument
)

// literal is text from the code itself, in which holes keep their origins.
func (sh *shell) literal(text string) value.Value {
	v := value.Value{Text: text, Glob: sh.source.glob && hasPattern(text)}
	if len(sh.source.holes) > 0 && value.HasHole(text) {
		v.Sources = sh.source.holes
	}
	return v
}

// text expands a word where no splitting or globbing takes place.
func (sh *shell) text(w *syntax.Word) value.Value { return sh.joinPieces(sh.expand(w, unquoted)) }

// assigned expands the right side of an assignment.
func (sh *shell) assigned(w *syntax.Word) value.Value {
	return sh.joinPieces(sh.expand(w, inAssignment))
}

func (sh *shell) joinPieces(pieces []piece) value.Value {
	if len(pieces) == 1 {
		return pieces[0].Value
	}
	values := make([]value.Value, 0, len(pieces))
	for _, p := range pieces {
		if p.apart {
			values = append(values, value.Of(" "))
		}
		values = append(values, p.Value)
	}
	return sh.concat(values, "")
}

// concat is [value.Join] within the budget.
func (sh *shell) concat(values []value.Value, separator string) value.Value {
	for _, v := range values {
		if !sh.spend(len(v.Text) + len(separator) + itemCost*len(v.Sources)) {
			return value.From()
		}
	}
	return value.Join(values, separator)
}

func (sh *shell) expand(w *syntax.Word, q quoting) []piece {
	if w == nil {
		return nil
	}
	return sh.appendParts(nil, w.Parts, q)
}

func (sh *shell) appendParts(pieces []piece, parts []syntax.WordPart, q quoting) []piece {
	if !sh.enter() {
		return pieces
	}
	defer sh.leave()
	quoted := q >= inDoubleQuotes
	expansion := func(v value.Value) piece { return piece{word: word{Value: v}, quoted: quoted, expanded: true} }
	misparsed := -1 // the piece from which zsh would have read the word in another way
	taken := 0      // bytes of a literal that belong to the parameter before it
	for i, part := range parts {
		if !sh.spend(itemCost) {
			break
		}
		if misparsed < 0 && sh.dialect == Zsh && sh.source.tree.lang != syntax.LangZsh && isZshParameter(parts, i) {
			misparsed = len(pieces)
		}
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value[taken:]
			if sh.scan(text); !quoted {
				pieces = sh.appendUnquoted(pieces, text, q, i == 0, i == len(parts)-1)
			} else if text != "" || taken == 0 {
				pieces = append(pieces, quotedPiece(sh.literal(unescapeQuoted(text, q))))
			}
			taken = 0
		case *syntax.SglQuoted:
			text := part.Value
			if sh.scan(text); part.Dollar {
				text, _ = decodeEscapes(text, dollarQuotes)
				text, _, _ = strings.Cut(text, "\x00")
			} else if quoted { // as in "${x:-'a'}"
				text = "'" + text + "'"
				sh.expandAgain(value.Of(text))
			}
			pieces = append(pieces, quotedPiece(sh.literal(text)))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				pieces = append(pieces, quotedPiece(value.Value{}))
			}
			pieces = sh.appendParts(pieces, part.Parts, inDoubleQuotes)
		case *syntax.ParamExp:
			part, taken = sh.withModifiers(part, literalAt(parts, i+1))
			pieces = append(pieces, sh.parameter(part, q)...)
		case *syntax.CmdSubst:
			output := sh.commandSubstitution(part)
			pieces = append(pieces, expansion(output.With(strings.ReplaceAll(strings.TrimRight(output.Text, "\n"), "\x00", ""))))
		case *syntax.ArithmExp:
			pieces = append(pieces, expansion(sh.arithmetic(part.X).value()))
		case *syntax.ProcSubst:
			pieces = append(pieces, quotedPiece(sh.processSubstitution(part)))
		case *syntax.ExtGlob:
			pieces = append(pieces, piece{word: word{Value: sh.extendedGlob(part)}})
		}
	}
	if misparsed >= 0 {
		rest := expansion(unknownFrom(sh.joinPieces(pieces[misparsed:])))
		return append(pieces[:misparsed], rest)
	}
	return pieces
}

// expandAgain walks the substitutions in text that the shell expands a second time.
func (sh *shell) expandAgain(v value.Value) {
	if strings.Contains(v.Text, "$(") || strings.Contains(v.Text, "`") {
		sh.continueFrom(sh.walkCode(v.With(": <<sayso_end\n"+v.Text+"\nsayso_end"), sh.source.file))
	}
}

func unescapeQuoted(text string, q quoting) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			if next := text[i+1]; next == '\n' {
				i++
				continue
			} else if next == '$' || next == '`' || next == '\\' || next == '"' && q == inDoubleQuotes {
				i++
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
