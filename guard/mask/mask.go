// Package mask recognizes credentials, and makes text safe to send, to store and to show.
//
// One recognizer serves four uses, from the most eager to the most careful:
//
//   - [Secrets] masks all that may be a credential: by its issuer's prefix, by the
//     name or option that it is given to, or by looking random. Hosts, branches,
//     paths and commit ids stay, since they are the target of an action, and so
//     does anything that the shell would run.
//   - [InSecretFile], [InEnvironment] and their kin pick the values worth hiding from where secrets are kept.
//   - [Find] lists the credentials in a file of any sort, and marks examples.
//   - [Issued] lists only tokens and private keys, and is several times as fast.
//
// [Terminal] and [Line] escape the characters that could alter what a terminal or a dialog shows.
//
// Everything here takes time in proportion to the text. No regular expression
// runs over it, because every call that the guard judges passes through.
package mask

import (
	"strings"
)

// Hidden replaces a secret.
const Hidden = "[masked]"

// Secrets returns text with each secret replaced by [Hidden].
func Secrets(text string) string {
	found := scan(text)
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	copied := 0
	for _, c := range found {
		if !c.continues || strings.TrimSpace(text[copied:c.Start]) != "" {
			out.WriteString(text[copied:c.Start])
			out.WriteString(Hidden)
		}
		copied = c.End
	}
	out.WriteString(text[copied:])
	return out.String()
}

// scanner reads text a word at a time.
type scanner struct {
	text  string
	found []Credential
	next  int // the next word to read starts here or later

	bare      value          // the last unquoted value, so that none is read twice
	commands  map[string]int // where each program's last command ended, for the same reason
	dotenvEnd int            // and the last text that was written to a .env file
}

// scan returns all that may be a credential, in order and without overlaps.
func scan(text string) []Credential {
	s := scanner{text: text, found: issued(text)}
	programs := passwordTable()
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case isWord(c):
			end := skip(text, at, isWord)
			s.word(programs, at, end)
			at = max(end, s.next)
		case c == '\\' && at+1 < len(text) && in(text[at+1], "nrt"):
			at += 2 // an escape, as in JSON, is no part of the next word
		default:
			at++
		}
	}
	return merged(s.found)
}

// word notes the secrets, if any, that text[start:end] is or introduces.
func (s *scanner) word(programs *passwords, start, end int) {
	switch word := s.text[start:end]; {
	case s.random(start, end):
	case strings.HasPrefix(s.text[end:], "://"):
		s.userinfo(word, end+len("://"))
	case word == "echo", word == "printf":
		s.printed(end)
	case word == "env" && start > 0 && s.text[start-1] == '.':
		s.writtenToDotenv(start)
	case programs.lists(word):
		s.command(programs, word, end)
	default:
		s.named(word, end)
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
