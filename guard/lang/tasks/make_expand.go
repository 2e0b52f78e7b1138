package tasks

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

func escape(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// referenceEnd finds the end of the reference whose $ is at start.
func referenceEnd(text string, start int) int {
	if start+1 >= len(text) || text[start+1] != '(' && text[start+1] != '{' {
		return min(start+2, len(text))
	}
	open, closing, depth := text[start+1], byte(')'), 0
	if open == '{' {
		closing = '}'
	}
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case open:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// indexOutside finds the first of chars that is not within a reference.
func indexOutside(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '$' {
			i = referenceEnd(text, i) - 1
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}

// arguments splits text at commas into at most limit parts.
func arguments(text string, limit int) []string {
	var parts []string
	for at := indexOutside(text, ","); at >= 0 && len(parts) < limit-1; at = indexOutside(text, ",") {
		parts, text = append(parts, text[:at]), text[at+1:]
	}
	return append(parts, text)
}

func match(pattern, word string) (stem string, matches bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	if !wild {
		return "", pattern == word
	}
	rest, starts := strings.CutPrefix(word, prefix)
	stem, ends := strings.CutSuffix(rest, suffix)
	return stem, starts && ends
}

func (m *makefile) lookup(name string, local map[string]string) (string, bool) {
	for _, vars := range []map[string]string{m.given, local, m.vars} {
		if text, set := vars[name]; set {
			return text, true
		}
	}
	return "", false
}

// conditionText returns text as a condition sees it: unset variables are empty.
func (m *makefile) conditionText(text string) string {
	parts := strings.Split(text, gapOpen)
	for i, part := range parts[1:] {
		digits, rest, _ := strings.Cut(part, gapClose)
		n, err := strconv.ParseUint(digits, 10, 31)
		if err != nil || int(n) >= len(m.gaps) || m.gaps[n][1] == '(' || m.gaps[n] == unknownVariable {
			return text
		}
		parts[i+1] = rest
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// shell notes code that make runs while it expands text, and stands for its output.
func (m *makefile) shell(code string) string {
	output := m.output(code)
	m.add(": " + output)
	return output
}

func (m *makefile) expand(text string, local map[string]string, depth int) string {
	var out strings.Builder
	for m.spend(0, depth) {
		at := strings.IndexByte(text, '$')
		if at < 0 {
			out.WriteString(text)
			break
		}
		end := referenceEnd(text, at)
		expanded := text[at+1 : end]
		if len(expanded) > 1 {
			expanded = m.reference(expanded[1:len(expanded)-1], local, depth+1)
		} else if expanded != "$" {
			expanded = m.reference(expanded, local, depth+1)
		}
		out.WriteString(text[:at] + expanded)
		m.spend(end+len(expanded), depth)
		text = text[end:]
	}
	m.spend(len(text), depth)
	return out.String()
}

func (m *makefile) reference(inner string, local map[string]string, depth int) string {
	if at := indexOutside(inner, " \t"); at > 0 {
		return m.function(inner[:at], strings.TrimLeft(inner[at:], " \t"), local, depth)
	}
	if at := indexOutside(inner, ":"); at > 0 {
		from, to, _ := strings.Cut(inner[at+1:], "=")
		if !strings.Contains(from, "%") {
			from, to = "%"+from, "%"+to
		}
		return m.function("patsubst", from+","+to+",$("+inner[:at]+")", local, depth)
	}
	name := m.expand(inner, local, depth)
	if text, set := m.lookup(name, local); set {
		return m.expand(text, local, depth)
	}
	if len(name) < 2 && (name == "" || isDigit(name[0])) || name == ".DEFAULT_GOAL" {
		return ""
	}
	return m.variable(name)
}

func (m *makefile) function(name, text string, local map[string]string, depth int) string {
	args := arguments(text, 10)
	arg := func(i int) string {
		if i >= len(args) {
			return ""
		}
		return m.expand(args[i], local, depth)
	}
	scope := func() map[string]string {
		m.spend(len(local), depth)
		inner := map[string]string{}
		maps.Copy(inner, local)
		return inner
	}
	switch name {
	case "shell":
		return m.shell(m.expand(text, local, depth))
	case "eval":
		m.read(logicalLines(m.expand(text, local, depth)))
		return ""
	case "info", "warning", "error":
		m.expand(text, local, depth)
		return ""
	case "if":
		args = arguments(text, 3)
		condition := m.conditionText(arg(0))
		if hasGap(condition) && m.reading > 0 { // the first reading took the other side
			return arg(2)
		}
		if m.readAgain = m.readAgain || hasGap(condition); condition != "" {
			return arg(1)
		}
		return arg(2)
	case "or":
		for i := range args {
			if choice := arg(i); m.conditionText(choice) != "" {
				return choice
			}
		}
		return ""
	case "call":
		inner := scope()
		for i := 1; i < len(args); i++ {
			inner[strconv.Itoa(i)] = escape(arg(i))
		}
		return m.reference(strings.TrimSpace(arg(0)), inner, depth)
	case "foreach":
		args = arguments(text, 3)
		inner, variable := scope(), strings.TrimSpace(arg(0))
		return m.eachWord(arg(1), 0, func(word string) string {
			inner[variable] = escape(word)
			return m.expand(args[len(args)-1], inner, depth)
		})
	}
	return m.textFunction(name, arg(0), arg(1), arg(2))
}

func (m *makefile) textFunction(name, a, b, c string) string {
	switch name {
	case "strip", "sort", "wildcard", "abspath", "realpath":
		return strings.Join(strings.Fields(a), " ")
	case "firstword", "lastword":
		words := strings.Fields(a)
		if name == "lastword" {
			slices.Reverse(words)
		}
		return append(words, "")[0]
	case "subst":
		if a != "" && m.spend(strings.Count(c, a)*len(b), 0) {
			return strings.ReplaceAll(c, a, b)
		}
	case "patsubst":
		return m.eachWord(c, len(b), func(word string) string {
			if stem, matches := match(a, word); matches {
				return strings.Replace(b, "%", stem, 1)
			}
			return word
		})
	case "addprefix":
		return m.eachWord(b, len(a), func(word string) string { return a + word })
	case "addsuffix":
		return m.eachWord(b, len(a), func(word string) string { return word + a })
	case "dir":
		return m.eachWord(a, 0, func(word string) string { return path.Dir(word) + "/" })
	case "notdir":
		return m.eachWord(a, 0, path.Base)
	case "basename":
		return m.eachWord(a, 0, func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "filter", "filter-out":
		if patterns := strings.Fields(a); !hasGap(m.conditionText(a + b)) {
			return m.eachWord(b, len(a), func(word string) string {
				listed := slices.ContainsFunc(patterns, func(pattern string) bool { _, matches := match(pattern, word); return matches })
				if listed == (name == "filter") {
					return word
				}
				return ""
			})
		}
	}
	return m.unknown()
}

// eachWord maps the words of a list, at the given cost for each.
func (m *makefile) eachWord(list string, cost int, change func(string) string) string {
	var words []string
	for word := range strings.FieldsSeq(list) {
		if !m.spend(cost, 0) {
			break
		}
		if word = change(word); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
