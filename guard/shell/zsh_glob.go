package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

var (
	// narrowing matches the qualifiers that only select or sort a pattern's matches.
	narrowing = lazyRegexp(`^(?:#q)?(?:[amcLld][MwhmsdkKgGtTpP]?[+-]?\d+|[oO][nLlamcdN]|\[[^\]]*\]|%[bc]?|[ugfY]\d+|[-/.@=p*rwxAIERWXsStUGFMTNDn^,])*`)

	innermostGroup = lazyRegexp(`\([^()]*\)#{0,2}`)
	numberRange    = lazyRegexp(`<\d*-\d*>`)
	negation       = lazyRegexp(`\^[^/]*|[^/]#{1,2}`)
)

// cutQualifiers splits zsh's "*(.)" into the pattern and the text in the brackets.
func cutQualifiers(w *syntax.Word) (pattern *syntax.Word, qualifiers string, ok bool) {
	last := len(w.Parts) - 1
	text, closed := strings.CutSuffix(literalAt(w.Parts, max(last, 0)), ")")
	open := strings.LastIndexByte(text, '(')
	if !closed || open < 0 || open == 0 && last == 0 || strings.HasSuffix(text[:open], `\`) || strings.HasSuffix(text, `\`) {
		return nil, "", false
	}
	if qualifiers = text[open+1:]; strings.Contains(qualifiers, "|") && !strings.ContainsAny(qualifiers, `'"`) {
		return nil, "", false // alternatives
	}
	return &syntax.Word{Parts: append(slices.Clip(w.Parts[:last]), &syntax.Lit{Value: text[:open]})}, qualifiers, true
}

// qualified returns words that stand for at least what patterns with these qualifiers give.
func (sh *shell) qualified(patterns []word, qualifiers string) []word {
	narrows := narrowing().FindString(qualifiers)
	var words []word
	for _, pattern := range patterns {
		pattern.many = true
		if words = append(words, pattern); strings.Contains(narrows, "D") {
			words = append(words, hiddenMatches(pattern)...)
		}
	}
	rest := qualifiers[len(narrows):]
	if modifiers, ok := strings.CutPrefix(rest, ":"); ok {
		return sh.modify(words, strings.Split(modifiers, ":"))
	}
	if rest == "" || sh.stopped {
		return words
	}
	// The others run code for each file, or add words.
	if len(rest) > 2 && rest[0] == 'e' {
		code := strings.Trim(rest[2:len(rest)-1], `'"`)
		sh.set("REPLY", scalar(summarizeWords(words).Value))
		sh.continueFrom(sh.walkCode(sh.literal(code), sh.source.file))
	}
	sh.notice(UnknownCode, value.From())
	return append(words, anyWords()...)
}

// hiddenMatches returns the patterns for the names with a leading dot that w matches under dotglob.
func hiddenMatches(w word) []word {
	dir, name := path.Split(w.Text)
	rest, starred := strings.CutPrefix(name, "*")
	if !w.Glob || !starred && !strings.HasPrefix(name, "?") {
		return nil
	}
	if !starred {
		return []word{{w.With(dir + "." + name[1:]), true}}
	}
	hidden := []word{{w.With(dir + "." + name), true}}
	if strings.HasPrefix(rest, ".") {
		hidden = append(hidden, word{w.With(dir + rest), true})
	}
	return hidden
}

// plainPattern rewrites zsh's own patterns in unquoted text as plain ones that match at least as much.
func (sh *shell) plainPattern(text string) string {
	if sh.options&extendedGlob != 0 && sh.mayBeZsh() {
		if at := strings.LastIndexByte(text, '~'); at > 0 && hasPattern(text[:at]) {
			text = text[:at]
		}
		if strings.ContainsAny(text, "^#") && !strings.Contains(text, "(#") && sh.switched(extendedGlob) {
			text = negation().ReplaceAllLiteralString(text, "*")
		}
	}
	if strings.Contains(text, "***/") {
		text = strings.ReplaceAll(text, "***/", "**/")
	}
	if sh.source.tree.lang != syntax.LangZsh || !strings.ContainsAny(text, "(<") || strings.Contains(text, `\(`) {
		return text
	}
	sh.expandAgain(value.Of(text)) // the parser leaves what is in brackets unread
	text = numberRange().ReplaceAllLiteralString(text, "[0-9]*")
	for before := ""; text != before && sh.spend(8*len(text)); {
		before, text = text, innermostGroup().ReplaceAllStringFunc(text, func(group string) string {
			if strings.ContainsAny(group, "$`\\\"'#~^") {
				return "*"
			}
			return pick(sh, strings.Split(group[1:len(group)-1], "|"), func([]string) string { return "*" })
		})
	}
	return text
}
