package plain

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// list holds phrases by their first word, each as the words that follow it.
type list map[string][][]string

func newList(text string) list {
	size := strings.Count(text, ",") + 1
	l, words, rests := make(list, size), make([]string, 0, 2*size), make([][]string, 0, size)
	for phrase := range strings.SplitSeq(text, ",") {
		start := len(words)
		if words = appendWords(words, phrase); len(words) == start {
			continue
		}
		first, rest := words[start], words[start+1:]
		if others := l[first]; others != nil {
			l[first] = append(others, rest)
		} else { // most words start one phrase, and so need no memory of their own
			rests = append(rests, rest)
			l[first] = slices.Clip(rests[len(rests)-1:])
		}
	}
	return l
}

// appendWords splits a phrase of the vocabulary, which is in lower case and has no punctuation.
func appendWords(words []string, phrase string) []string {
	for phrase = strings.TrimSpace(phrase); phrase != ""; phrase = strings.TrimSpace(phrase) {
		n := strings.IndexAny(phrase, " \n")
		if r, size := utf8.DecodeRuneInString(phrase); r >= utf8.RuneSelf {
			n = size
		} else if n < 0 {
			n = len(phrase)
		}
		words, phrase = append(words, phrase[:n]), phrase[n:]
	}
	return words
}

// at is the length of the longest phrase with which the words start.
func (l list) at(words []string) (n int) {
	if len(words) == 0 {
		return 0
	}
	for _, rest := range l[words[0]] {
		if startsWith(words[1:], rest) {
			n = max(n, 1+len(rest))
		}
	}
	return n
}

func (l list) in(words []string) bool {
	for i := range words {
		if l.at(words[i:]) > 0 {
			return true
		}
	}
	return false
}

// mayBeIn is a quick test of lower-case text, before it is split into words.
func (l list) mayBeIn(text string) bool {
	for first := range l {
		if strings.Contains(text, first) {
			return true
		}
	}
	return false
}

// skip returns the words after the phrases with which they start.
func (l list) skip(words []string) []string {
	for n := l.at(words); n > 0; n = l.at(words) {
		words = words[n:]
	}
	return words
}

// remove returns the words that are in no phrase.
func (l list) remove(words []string) []string {
	if !l.in(words) {
		return words
	}
	rest := make([]string, 0, len(words))
	for words = l.skip(words); len(words) > 0; words = l.skip(words[1:]) {
		rest = append(rest, words[0])
	}
	return rest
}

func startsWith(words, phrase []string) bool {
	return len(words) >= len(phrase) && slices.Equal(words[:len(phrase)], phrase)
}
