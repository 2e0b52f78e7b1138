package windows

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner is a place in code.
type scanner struct {
	source  string
	at      int
	depth   int
	tooDeep bool
}

func (s *scanner) more() bool   { return s.at < len(s.source) }
func (s *scanner) rest() string { return s.source[s.at:] }

// peek returns the next character, or 0 at the end. PowerShell takes typographic quotes, dashes and spaces for plain ones.
func (s *scanner) peek() rune {
	switch c, size := utf8.DecodeRuneInString(s.rest()); {
	case size == 0:
		return 0
	case c == 0:
		return ' '
	case c < utf8.RuneSelf:
		return c
	case strings.ContainsRune("‘’‚‛", c):
		return '\''
	case strings.ContainsRune("“”„", c):
		return '"'
	case strings.ContainsRune("–—―", c):
		return '-'
	case unicode.IsSpace(c):
		return ' '
	default:
		return c
	}
}

func (s *scanner) isAt(set string) bool { return strings.ContainsRune(set, s.peek()) }

// take passes over a character, and returns it as written.
func (s *scanner) take() string {
	_, size := utf8.DecodeRuneInString(s.rest())
	s.at += size
	return s.source[s.at-size : s.at]
}

func (s *scanner) has(text string) bool { return strings.HasPrefix(s.rest(), text) }

func (s *scanner) accept(text string) bool {
	found := s.has(text)
	if found {
		s.at += len(text)
	}
	return found
}

// until passes over the text before end, or else all the rest, and returns it.
func (s *scanner) until(end string) string {
	text, _, _ := strings.Cut(s.rest(), end)
	s.at += len(text)
	return text
}

// while passes over the characters that match, and returns them.
func (s *scanner) while(matches func(rune) bool) string {
	start := s.at
	for s.more() && matches(s.peek()) {
		s.take()
	}
	return s.source[start:s.at]
}

func (s *scanner) name() string { return s.while(isNameCharacter) }

func isNameCharacter(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// isOneOf reports whether a word, in any case, is in a list of words in lower case.
func isOneOf(word string, list ...string) bool { return slices.Contains(list, strings.ToLower(word)) }

// since is the code from start to here.
func (s *scanner) since(start int) string { return strings.TrimSpace(s.source[start:s.at]) }

// descend counts a level of nesting until its result is called. Past the limit it gives up the rest of the code.
func (s *scanner) descend() (ascend func()) {
	if s.depth++; s.depth > 2*maxNesting {
		s.tooDeep, s.at = true, len(s.source)
	}
	return func() { s.depth-- }
}
