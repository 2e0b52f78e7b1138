// Package mask makes text safe to send, to store and to show.
//
// [Secrets] hides credentials. It knows them by their issuer's prefix, by the
// name or option that they are given to, or by looking random. Hosts, branches,
// paths and commit ids stay, since they are the target of an action, and so does
// anything that the shell would run. [Terminal] and [Line] escape the characters
// that could alter what a terminal or a dialog shows.
//
// Everything here takes time in proportion to the text. There are no regular
// expressions, because every call that the guard judges passes through.
package mask

import "strings"

// Hidden replaces a secret.
const Hidden = "[masked]"

// Secrets returns text with each secret replaced by [Hidden].
func Secrets(text string) string {
	s := scanner{text: text}
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case isWord(c):
			end := skip(text, at, isWord)
			s.word(at, end)
			at = max(end, s.copied)
		case c == '\\' && at+1 < len(text) && strings.IndexByte("nrt", text[at+1]) >= 0:
			at += 2 // an escape, as in JSON, is no part of the next word
		case c == '\n' && (at == 0 || text[at-1] != '\\'), c == ';', c == '|':
			s.options = nil
			at++
		default:
			at++
		}
	}
	if s.copied == 0 {
		return text
	}
	s.out.WriteString(text[s.copied:])
	return s.out.String()
}

// scanner reads text a word at a time.
type scanner struct {
	text   string
	out    strings.Builder
	copied int // text before this is in out, or hidden

	options    []string // the options that take a secret in the command being read
	bare       value    // the last unquoted value, so that none is read twice
	webhookEnd int      // where the last webhook's URL ended
}

// word hides the secret, if any, that text[start:end] is or introduces.
func (s *scanner) word(start, end int) {
	switch word := s.text[start:end]; {
	case s.token(start, end):
	case strings.HasPrefix(s.text[end:], "://"):
		s.hideUserinfo(end + len("://"))
	case strings.HasSuffix(word, "-----BEGIN"):
		s.hidePrivateKey(end)
	case word == "echo":
		s.hidePiped(end)
	case word[0] == '-' && s.option(start, end):
	default:
		if options := secretOptions(word); options != nil {
			s.options = options
		}
		s.hideNamed(word, end)
	}
}

// hide reports whether there was anything to hide.
func (s *scanner) hide(start, end int) bool {
	if start >= end || start < s.copied {
		return false
	}
	s.out.WriteString(s.text[s.copied:start])
	s.out.WriteString(Hidden)
	s.copied = end
	return true
}

// hideUserinfo hides the password, or the lone token, in the URL authority at start.
func (s *scanner) hideUserinfo(start int) {
	end := skip(s.text, start, func(c byte) bool { return c > ' ' && !in(c, "/\"'`") })
	at := strings.LastIndexByte(s.text[start:end], '@')
	if at < 0 {
		return
	}
	user, password, paired := strings.Cut(s.text[start:start+at], ":")
	switch {
	case paired && !isExpansion(password) && !looksGenerated(user):
		s.hide(start+len(user)+1, start+at)
	case looksGenerated(user) && !isExpansion(s.text[start:start+at]):
		s.hide(start, start+at)
	}
}

// hidePrivateKey hides the body of the PEM block whose label starts at start. It
// stops at anything that is not base64, so that a false header hides no command.
func (s *scanner) hidePrivateKey(start int) {
	labelEnd := skip(s.text, start, func(c byte) bool { return c == ' ' || isUpper(c) || isDigit(c) })
	if !strings.Contains(s.text[start:labelEnd], "PRIVATE KEY") {
		return
	}
	first := skip(s.text, labelEnd, func(c byte) bool { return c == '-' })
	last := first
	for at := first; ; {
		at = s.skipBreaks(at)
		end := skip(s.text, at, isBase64)
		// Only the last line of a body is short.
		if end-at < 16 && !strings.HasPrefix(s.text[s.skipBreaks(end):], "-----END") || end == at {
			break
		}
		if last == first {
			first = at
		}
		at, last = end, end
	}
	s.hide(first, last)
}

// skipBreaks passes white space, and line ends written as escapes.
func (s *scanner) skipBreaks(at int) int {
	for {
		at = skip(s.text, at, func(c byte) bool { return c <= ' ' || c == '\\' })
		if at == len(s.text) || s.text[at-1] != '\\' || !in(s.text[at], "nr") {
			return at
		}
		at++
	}
}

func skip(text string, at int, while func(byte) bool) int {
	for at < len(text) && while(text[at]) {
		at++
	}
	return at
}

func all(text string, are func(byte) bool) bool { return skip(text, 0, are) == len(text) }

func in(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool        { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool         { return isAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool       { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
