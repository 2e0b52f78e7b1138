package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

const defaultIFS = " \t\n"

// fields expands words as the arguments of a command.
func (sh *shell) fields(words []*syntax.Word) []word {
	fields := make([]word, 0, len(words))
	for _, w := range words {
		fields = sh.appendFields(fields, w)
	}
	return fields
}

// commandWords is fields for a command. One that starts with "$cmd" only works where
// variables are split, which a start-up file can make zsh do, so that counts too.
func (sh *shell) commandWords(words []*syntax.Word, inZsh bool) []word {
	if inZsh && len(words) > 0 && sh.options&wordSplit == 0 {
		if _, isVariable := words[0].Parts[0].(*syntax.ParamExp); isVariable {
			sh.options |= wordSplit
			defer func() { sh.options &^= wordSplit }()
		}
	}
	return sh.fields(words)
}

func (sh *shell) appendFields(fields []word, w *syntax.Word) []word {
	if w == nil || !sh.spend(itemCost) {
		return fields
	}
	if sh.source.tree.lang == syntax.LangZsh {
		if pattern, qualifiers, ok := cutQualifiers(w); ok {
			return append(fields, sh.qualified(sh.appendFields(nil, pattern), qualifiers)...)
		}
	}
	braces := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			if sh.scan(lit.Value); len(w.Parts) == 1 && isPlain(lit.Value) {
				return append(fields, word{Value: value.Of(lit.Value)})
			}
			braces += strings.Count(lit.Value, "{")
		}
	}
	if braces > maxBraces {
		sh.refuse("a word has more than %d braces", maxBraces)
		return fields
	}
	if braces > 0 {
		if braced := (&syntax.Word{Parts: w.Parts}); syntax.SplitBraces(braced) {
			return sh.appendBraced(fields, braced)
		}
	}
	return sh.split(fields, sh.expand(w, unquoted))
}

func isPlain(text string) bool {
	for _, c := range []byte(text) {
		switch c {
		case '\\', '~', '{', '*', '?', '[', '(', '<', '^', value.Unknown[0]:
			return false
		}
	}
	return !strings.HasPrefix(text, "=")
}

// split cuts the pieces of one word into fields, at IFS and between an array's items.
func (sh *shell) split(fields []word, pieces []piece) []word {
	if at := slices.IndexFunc(pieces, func(p piece) bool { return p.spread != nil }); at >= 0 {
		return sh.splitSpread(fields, pieces, at)
	}
	var field []piece
	finish := func() {
		if len(field) == 0 {
			return
		}
		w := sh.field(field)
		if fields, field = append(fields, w), field[:0]; sh.options&dotGlob != 0 {
			fields = append(fields, hiddenMatches(w)...)
		}
	}
	for _, p := range pieces {
		if p.apart {
			finish()
		}
		if p.quoted || !p.expanded {
			field = append(field, p)
			continue
		}
		ifs := sh.ifs()
		if p.unsplit && (strings.ContainsAny(p.Text, ifs) || value.HasHole(ifs)) && sh.zshDefault(wordSplit) {
			ifs = ""
		}
		p.quoted = !p.globs && !p.Glob && hasPattern(p.Text) && sh.zshDefault(globSubst)
		if value.HasHole(ifs) && p.Text != "" {
			p.Value, ifs = unknownFrom(p.Value), ""
		}
		for rest := p.Text; rest != "" && sh.spend(itemCost); {
			part := p
			var separator string
			part.Text, separator, rest = cutField(rest, ifs)
			part.Glob = p.Glob && (part.Text == p.Text || hasPattern(part.Text))
			part.many = p.many || strings.Contains(part.Text, value.Unknown)
			if part.Text != "" || strings.Trim(separator, defaultIFS) != "" {
				field = append(field, part)
			}
			if separator != "" {
				finish()
			}
		}
	}
	finish()
	return fields
}

// splitSpread splits a word once for each item of the ${^array} in it.
func (sh *shell) splitSpread(fields []word, pieces []piece, at int) []word {
	if !sh.enter() {
		return fields
	}
	defer sh.leave()
	for _, item := range pieces[at].spread {
		if !sh.spend(itemCost * len(pieces)) {
			break
		}
		one := slices.Clone(pieces)
		one[at].word, one[at].spread = item, nil
		fields = sh.split(fields, one)
	}
	return fields
}

func (sh *shell) ifs() string {
	if sh.lookup(variable("IFS")) == nil {
		return defaultIFS
	}
	switch ifs := sh.get("IFS"); {
	case len(ifs.items) == 0:
		return defaultIFS
	case len(ifs.first().Text) > maxSeparators:
		return value.Unknown
	default:
		return ifs.first().Text
	}
}

// cutField cuts text at its first separator: white space in ifs, around at most
// one other character of it.
func cutField(text, ifs string) (field, separator, rest string) {
	at := strings.IndexAny(text, ifs)
	if at < 0 {
		return text, "", ""
	}
	space := spaceIn(ifs)
	rest = strings.TrimLeftFunc(text[at:], space)
	if r, size := utf8.DecodeRuneInString(rest); size > 0 && strings.ContainsRune(ifs, r) {
		rest = strings.TrimLeftFunc(rest[size:], space)
	}
	return text[:at], text[at : len(text)-len(rest)], rest
}

func spaceIn(ifs string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(defaultIFS, r) && strings.ContainsRune(ifs, r) }
}

// field puts pieces together as one word, which is a pattern if unquoted ones make it so.
func (sh *shell) field(pieces []piece) word {
	var many, pattern, bracket bool
	for _, p := range pieces {
		many = many || p.many
		if !p.quoted {
			pattern = pattern || hasPattern(p.Text) || bracket && strings.Contains(p.Text, "]")
			bracket = bracket || strings.Contains(p.Text, "[")
		}
	}
	values := make([]value.Value, len(pieces))
	for i, p := range pieces {
		if values[i] = p.Value; pattern && p.quoted && !p.Glob {
			values[i].Text = escapePattern(p.Text)
		}
	}
	v := sh.concat(values, "")
	v.Glob = v.Glob || pattern
	return word{v, many || pattern}
}

func hasPattern(text string) bool {
	_, afterBracket, _ := strings.Cut(text, "[")
	return strings.ContainsAny(text, "*?") || strings.Contains(afterBracket, "]")
}
