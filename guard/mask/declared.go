package mask

import "strings"

// declared notes a value that stands a little way from its name, as in source code and markup. The name ends at end.
func (s *scanner) declared(name string, hint hint, end int) {
	if start := end - len(name); start > 0 && s.text[start-1] == '<' && strings.HasPrefix(s.text[end:], ">") {
		if v := s.value(end + 1); hint == strong && strings.HasPrefix(s.text[v.end:], "</") {
			v.quoted = true // the tags are its quotes
			s.assigned(name, hint, v)
		}
		return
	}
	if at, ok := s.afterValueField(end); ok {
		s.assigned(name, hint, s.value(at))
		return
	}
	at, ok := s.afterType(end)
	if !ok {
		at, ok = s.afterOr(end)
	}
	if at = skip(s.text, at, isBlank); ok && at < len(s.text) && in(s.text[at], `\"'`) {
		if v := s.value(at); v.quoted {
			s.assigned(name, hint, v)
		}
	}
}

// afterType passes over the type and the sign in `key: &'static str = …` and `key string = …`.
func (s *scanner) afterType(end int) (int, bool) {
	const longestType = 40
	near := s.text[:min(end+longestType, len(s.text))]
	if strings.HasPrefix(near[end:], " string =") {
		return end + len(" string ="), true
	}
	if !strings.HasPrefix(near[end:], ":") {
		return 0, false
	}
	sign := skip(near, end+1, func(c byte) bool { return isAlnum(c) || in(c, " _&'[]<>|.?") })
	words := strings.Fields(typeJoiner.Replace(near[end+1 : sign]))
	return sign + 1, strings.HasPrefix(near[sign:], "=") && len(words) == 1
}

var typeJoiner = strings.NewReplacer("'static ", "", " | ", "|")

// afterOr passes over the operator before a variable's fallback: env.KEY || …, getenv("KEY") or ….
func (s *scanner) afterOr(end int) (int, bool) {
	at := skip(s.text, end, func(c byte) bool { return in(c, `\"')] `) })
	for _, operator := range []string{"||", "??", "?:", "or "} {
		if strings.HasPrefix(s.text[at:], operator) {
			return at + len(operator), s.text[end-1] < 'a' // a variable's name is in capitals
		}
	}
	return 0, false
}

// afterValueField passes from a name that is itself a field's value to the field beside it: `name: KEY`, then `value: …`.
func (s *scanner) afterValueField(end int) (int, bool) {
	at := skip(s.text, end, func(c byte) bool { return in(c, "\"', \t\r\n") })
	if at == end || !strings.HasPrefix(s.text[at:], "value") {
		return 0, false
	}
	at = skip(s.text, at+len("value"), func(c byte) bool { return in(c, `"' `) })
	if at == len(s.text) || !in(s.text[at], ":=") {
		return 0, false
	}
	return skip(s.text, at+1, isBlank), true
}
