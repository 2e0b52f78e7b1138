package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// isZshOnly reports whether p is an error in Bash.
func isZshOnly(p *syntax.ParamExp) bool {
	return p.Flags != nil || p.Param == nil || p.Modifiers != nil || p.Short && (p.Index != nil || p.Length) ||
		p.Split != syntax.OptUnset || p.GlobSubst != syntax.OptUnset || p.RcExpand != syntax.OptUnset
}

// withPrefixes follows ${=x}, which splits, ${~x}, which is a pattern, and ${^x}.
func (sh *shell) withPrefixes(pieces []piece, p *syntax.ParamExp) []piece {
	for i := range pieces {
		piece := &pieces[i]
		if p.GlobSubst == syntax.OptOn && !piece.quoted {
			piece.Value, piece.globs = sh.asPattern(piece.Value), true
		} else if sh.options&globSubst != 0 && !piece.quoted && strings.HasPrefix(piece.Text, "~") && sh.switched(globSubst) {
			piece.Value = sh.asPattern(piece.Value)
		}
		if p.Split == syntax.OptOn {
			piece.quoted, piece.unsplit = false, false
		}
	}
	if len(pieces) == 0 || p.RcExpand != syntax.OptOn && (len(pieces) == 1 || !sh.switched(rcExpand)) {
		return pieces
	}
	whole := pieces[0]
	whole.Value = sh.joinPieces(pieces)
	if !whole.unsplit || sh.switched(wordSplit) {
		whole.spread = sh.split(nil, pieces)
		return []piece{whole}
	}
	for _, piece := range pieces {
		whole.spread = append(whole.spread, piece.word)
	}
	return []piece{whole}
}

// asPattern reads a value as if it stood in the code, with its tilde and qualifiers.
func (sh *shell) asPattern(v value.Value) value.Value {
	if pattern, qualifiers, ok := cutQualifiers(&syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: v.Text}}}); ok {
		if v.Text = pattern.Lit(); narrowing().FindString(qualifiers) != qualifiers {
			return summarizeWords(sh.qualified([]word{{Value: v}}, qualifiers)).Value
		}
	}
	return v.With(sh.joinPieces(sh.appendUnquoted(nil, v.Text, unquoted, true, true)).Text)
}

// selectNested is the inner part of ${${x}…} and ${$(command)…}.
func (sh *shell) selectNested(inner syntax.WordPart, q quoting) selection {
	if !sh.enter() {
		return selection{}
	}
	defer sh.leave()
	switch inner := inner.(type) {
	case nil:
		return selection{}
	case *syntax.ParamExp:
		s := sh.operate(inner, q)
		if inner.Split == syntax.OptOn {
			s = selection{contents: contents{items: sh.split(nil, sh.withPrefixes(sh.piecesOf(s, unquoted), inner))}, all: "*"}
		} else if s.all == "*" && q >= inDoubleQuotes {
			s = sh.joined(s)
		}
		if s.name, s.target, s.array = "", "", false; s.all != "" {
			s.all = "*"
		}
		return s
	case *syntax.CmdSubst:
		if q < inDoubleQuotes {
			return selection{contents: contents{items: sh.split(nil, sh.appendParts(nil, []syntax.WordPart{inner}, unquoted))}, all: "*"}
		}
	}
	return sh.selectionOf(sh.appendParts(nil, []syntax.WordPart{inner}, inDoubleQuotes))
}

func (sh *shell) selectionOf(pieces []piece) selection {
	var s selection
	for from, i := 0, 1; i <= len(pieces); i++ {
		if i == len(pieces) || pieces[i].apart {
			pieces[from].apart = false
			s.items, from = append(s.items, word{sh.joinPieces(pieces[from:i]), pieces[from].many}), i
		}
	}
	if len(s.items) > 1 || slices.ContainsFunc(s.items, isMany) {
		s.all = "@"
	}
	return s
}

// zshSubscript is x[n] and x[from,to], which count an array's items or a string's characters from 1.
func (sh *shell) zshSubscript(s selection, isArray bool, index syntax.ArithmExpr) selection {
	var from, to number
	bounds, isRange := index.(*syntax.BinaryArithm)
	if isRange = isRange && bounds.Op == syntax.Comma; isRange {
		from, to = sh.arithmetic(bounds.X), sh.arithmetic(bounds.Y)
	} else {
		from = sh.arithmetic(index)
		to = from
	}
	cut := func(size int) (int, int) {
		position := func(n int) int {
			if n < 0 {
				return n + size + 1
			}
			return n
		}
		end := min(max(position(to.n), 0), size)
		if from.n < -size {
			return end, end
		}
		return min(max(position(from.n)-1, 0), end), end
	}
	known := !from.unknown && !to.unknown
	result := selection{}
	if s.name != "" && !isRange {
		result.target = s.name + "[" + from.value().Text + "]"
	}
	_, searches := index.(*syntax.FlagsArithm)
	switch text := s.first(); {
	case searches || !isArray && (!known || !text.Known() || text.Glob):
		result.contents = scalar(unknownFrom(valuesOf(s.items)...))
	case !isArray:
		characters := []rune(text.Text)
		start, end := cut(len(characters))
		result.contents = scalar(text.With(string(characters[start:end])))
	case known && !slices.ContainsFunc(s.items, isMany):
		start, end := cut(len(s.items))
		result.items = s.items[start:end]
	case isRange:
		result.items = []word{summarizeWords(s.items)}
	case known && from.n > 0:
		result.items = sh.item(s.contents, strconv.Itoa(from.n-1))
	default:
		result.items = sh.item(s.contents, value.Name)
	}
	if isArray && isRange {
		result.all = "*"
	}
	return result
}

// withZshItem is c after c[subscript]=v.
func withZshItem(c contents, subscript string, v value.Value) contents {
	n, err := strconv.Atoi(subscript)
	switch {
	case !c.array && len(c.items) > 0: // it replaces a character
		return scalar(unknownFrom(c.first(), v))
	case err != nil || n == 0 || n > len(c.items)+maxSequence:
		return c.withItem(value.Name, v)
	case n < 0:
		return c.withItem(subscript, v)
	}
	if gap := n - 1 - len(c.items); gap > 0 && !slices.ContainsFunc(c.items, isMany) {
		c.items = slices.Concat(c.items, make([]word, gap))
	}
	return c.withItem(strconv.Itoa(n-1), v)
}

// parseFlags reads the inside of ${(…)x}: its letters, and the separators given to s and j.
func parseFlags(text string) (letters string, separators map[byte]string) {
	separators = map[byte]string{}
	for text != "" {
		letter := text[0]
		letters, text = letters+text[:1], text[1:]
		switch {
		case letter == 'f':
			separators['s'] = "\n"
		case letter == '0':
			separators['s'] = "\x00"
		case letter == 'F':
			separators['j'] = "\n"
		case (letter == 's' || letter == 'j') && text != "":
			closing := strings.NewReplacer("[", "]", "{", "}", "<", ">").Replace(text[:1])
			separators[letter], text, _ = strings.Cut(text[1:], closing)
		}
		if len(letters) > maxSeparators {
			return letters + "?", separators
		}
	}
	return letters, separators
}

func hasFlag(p *syntax.ParamExp, letter byte) bool {
	if p.Flags == nil {
		return false
	}
	letters, _ := parseFlags(p.Flags.Value)
	return strings.IndexByte(letters, letter) >= 0
}

// applyFlags follows ${(flags)x}. Under a flag that it does not know, the result is unknown.
func (sh *shell) applyFlags(s selection, flags string) selection {
	letters, separators := parseFlags(flags)
	if strings.Contains(letters, "e") {
		sh.expandAgain(sh.joined(s).first())
	}
	if strings.Trim(letters, "@fF0sjPULvoOu") != "" {
		return selection{contents: contents{items: []word{{unknownFrom(valuesOf(s.items)...), true}}}, all: "@"}
	}
	if separator, joins := separators['j']; joins {
		s = selection{contents: scalar(sh.concat(valuesOf(s.items), separator))}
	}
	if separator, splits := separators['s']; splits {
		items := sh.lines(sh.joined(s).first(), separator)
		if !strings.Contains(letters, "@") {
			items = slices.DeleteFunc(items, func(w word) bool { return w.Text == "" })
		}
		s = selection{contents: contents{items: items}, all: "@"}
	}
	if strings.Contains(letters, "U") {
		s.items = sh.modify(s.items, []string{"u"})
	} else if strings.Contains(letters, "L") {
		s.items = sh.modify(s.items, []string{"l"})
	}
	if strings.ContainsAny(letters, "oOu") && len(s.items) > 1 { // any item may be at any position
		s.items = slices.Clone(s.items)
		s.items[0].many = true
	}
	return s
}
