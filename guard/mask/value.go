package mask

import "strings"

// value is the text given to a name or an option.
type value struct {
	start, end int    // without its quotes
	text       string // no more than a sample
	quoted     bool
}

// value reads the quoted string, or else the bare word, that starts at at.
func (s *scanner) value(at int) value {
	open := skip(s.text, at, func(c byte) bool { return c == '\\' })
	if open < len(s.text) && in(s.text[open], `"'`) {
		if end, ok := s.closingQuote(open, open > at); ok {
			return value{open + 1, end, head(s.text[open+1 : end]), true}
		}
		at = open + 1
	}
	if at < s.bare.start || at >= s.bare.end {
		s.bare.start, s.bare.end = at, skip(s.text, at, func(c byte) bool { return c > ' ' && !in(c, "\"'`;&|<>(),\\") })
	}
	return value{at, s.bare.end, head(s.text[at:s.bare.end]), false}
}

// closingQuote finds the end of the string that opens at open. It fails if the
// string would take in something that the shell could run: the quote may really
// be the end of an earlier string.
func (s *scanner) closingQuote(open int, escaped bool) (int, bool) {
	quote := s.text[open]
	if open+1 < len(s.text) && in(s.text[open+1], " ;|") {
		return 0, false
	}
	for at := open + 1; at < len(s.text); at++ {
		switch c := s.text[at]; {
		case c == '\\' && at+1 < len(s.text):
			if escaped && s.text[at+1] == quote {
				return at, true
			}
			at++
		case c == quote:
			return at, true
		case c == '\n', c == '`', c == '(' && s.text[at-1] == '$', c == ' ' && in(s.text[at-1], ";&|"):
			return 0, false
		}
	}
	return 0, false
}

// noteIf notes v if it is secret, which a variable, a path or a URL never is.
func (s *scanner) noteIf(name string, v value, secret func(value) bool) bool {
	literal := v.start > 0 && s.text[v.start-1] == '\'' && !strings.HasPrefix(v.text, "${")
	if v.text == "" || strings.HasPrefix(v.text, Hidden) || isExpansion(v.text) && !literal || isPathOrURL(v.text) || !secret(v) {
		return false
	}
	s.found = append(s.found, Credential{Start: v.start, End: v.end, Kind: Named, Name: head(name), quoted: v.quoted})
	return true
}

// isExpansion reports whether text is something that the shell would replace.
func isExpansion(text string) bool {
	if strings.Contains(text, "$(") {
		return true
	}
	name, ok := strings.CutPrefix(text, "$")
	return ok && (strings.HasPrefix(name, "{") || all(name, isWord))
}

func isPathOrURL(text string) bool {
	return isPath(text) || strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}
