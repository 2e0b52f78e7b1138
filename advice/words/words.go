// Package words finds texts by their words, in any script. It makes the
// shortlists that Jev then judges.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a text in lower case. Scripts written without
// spaces give each pair of neighbouring characters.
func Split(text string) []string {
	var words []string
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if !strings.ContainsFunc(field, isUnspaced) {
			words = append(words, field)
			continue
		}
		words = append(words, strings.FieldsFunc(field, isUnspaced)...)
		for run := range strings.FieldsFuncSeq(field, func(r rune) bool { return !isUnspaced(r) }) {
			runes := []rune(run)
			for i := range max(len(runes)-1, 1) {
				words = append(words, string(runes[i:min(i+2, len(runes))]))
			}
		}
	}
	return words
}

// Mentions reports whether the text holds one of the comma-separated phrases
// as whole words, whatever their case or English ending.
func Mentions(text, phrases string) bool {
	stems := spaced(text)
	for phrase := range strings.SplitSeq(phrases, ",") {
		if strings.Contains(stems, spaced(phrase)) {
			return true
		}
	}
	return false
}

func spaced(text string) string { return " " + strings.Join(stems(text), " ") + " " }

func stems(text string) []string {
	words := Split(text)
	for i, word := range words {
		for _, ending := range [...]string{"s", "ing", "ed", "e"} {
			if stem, found := strings.CutSuffix(word, ending); found && len(stem) > 3 {
				word = stem
			}
		}
		words[i] = word
	}
	return words
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
