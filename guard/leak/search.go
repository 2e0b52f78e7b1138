package leak

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/sayso-guard/sayso/guard/value"
)

// Syntax is the language of a search's patterns.
type Syntax int

// Perl's also stands for Rust's and Go's.
const (
	Perl Syntax = iota
	Basic
	Extended
	Fixed
)

// Search is what grep and its kin are asked to print.
type Search struct {
	Patterns []string // a hole in one may be any text
	Syntax   Syntax

	IgnoreCase, SmartCase bool
	Words, Inverted       bool
	OnlyMatching          bool
	Multiline             bool // a match may show any line
	Binary                bool // it prints the lines of binary files too
	Before, After         int

	compiled *regexp.Regexp
	exact    bool // else compiled matches more than the patterns do
}

// Shown returns those of the positions whose secrets the search would print.
func (s *Search) Shown(t *Text, positions []int) []int {
	if len(positions) == 0 || t.binary && !s.Binary {
		return nil
	} else if t.unknown {
		return positions
	}
	s.compile()
	if s.Multiline {
		var whole strings.Builder
		for _, l := range t.lines {
			whole.WriteString(l.text + "\n")
		}
		if s.Inverted || s.compiled.MatchString(whole.String()) {
			return positions
		}
		return nil
	}
	var shown []int
	next := 0 // the first line that is selected, or has not been tried
	for _, at := range positions {
		l, last := t.lines[at], min(at+s.Before, len(t.lines)-1)
		for next = max(next, at-s.After); next <= last && !s.selects(t.lines[next].text); {
			next++
		}
		if next <= last && (!s.OnlyMatching || s.Inverted || s.Before+s.After > 0 || s.overlaps(l)) {
			shown = append(shown, at)
		}
	}
	return shown
}

// ShownAgain is [Search.Shown] for the output of an earlier search, which puts the file's name,
// if one is given, before each line, and may put that name or the line's number there otherwise.
func (s *Search) ShownAgain(t *Text, positions []int, name string) []int {
	if t.unknown || s.Multiline || s.Before+s.After > 0 {
		return positions
	}
	s.compile()
	return slices.DeleteFunc(positions, func(at int) bool {
		l := t.lines[at]
		number := strconv.Itoa(l.number) + ":"
		prefixes := []string{name + ":", name + ":" + number}
		if name == "" {
			prefixes = []string{"", number, l.file + ":", l.file + ":" + number}
		}
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return s.selects(prefix + l.text) })
	})
}

// Finds reports whether any line matches.
func (s *Search) Finds(t *Text) bool {
	s.compile()
	return slices.ContainsFunc(t.lines, func(l line) bool { return t.unknown || s.Multiline || s.selects(l.text) })
}

func (s *Search) selects(text string) bool {
	if s.Inverted {
		return !s.exact || !s.compiled.MatchString(text)
	}
	return s.compiled.MatchString(text)
}

func (s *Search) overlaps(l line) bool {
	return slices.ContainsFunc(s.compiled.FindAllStringIndex(l.text, -1), func(match []int) bool {
		return slices.ContainsFunc(l.secrets, func(secret span) bool { return match[0] < secret.end && secret.start < match[1] })
	})
}

// compile takes a pattern that Go cannot read to match all of every line.
func (s *Search) compile() {
	if s.compiled != nil {
		return
	}
	s.exact = true
	var alternatives []string
	for pattern := range strings.SplitSeq(strings.Join(s.Patterns, "\n"), "\n") {
		alternatives = append(alternatives, "(?:"+s.translate(pattern)+")")
	}
	source := strings.Join(alternatives, "|")
	if value.HasHole(source) {
		source, s.exact = strings.NewReplacer(value.Unknown, "(?:.*)", value.Name, "(?:.*)").Replace(source), false
	}
	if s.Words {
		source = `(?:^|\W)(?:` + source + `)(?:\W|$)`
	}
	if s.IgnoreCase || s.SmartCase && !slices.ContainsFunc(s.Patterns, hasCapital) {
		source = "(?i)" + source
	}
	if s.Multiline {
		source = "(?sm)" + source
	}
	var err error
	if s.compiled, err = regexp.Compile(source); err != nil {
		s.compiled, s.exact = regexp.MustCompile(".*"), false
	}
	s.compiled.Longest()
}

func hasCapital(pattern string) bool {
	for i, c := range pattern {
		if unicode.IsUpper(c) && (i == 0 || pattern[i-1] != '\\') {
			return true
		}
	}
	return false
}

var lookaround = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\(\?<?(?:=|!(?:\\.|[^()\\])*\))`) })

// translate writes a pattern in Go's syntax. What Go lacks is widened.
func (s *Search) translate(pattern string) string {
	if s.Syntax == Fixed {
		return regexp.QuoteMeta(pattern)
	}
	const basicOperators = "(){}|+?"
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			switch i++; {
			case s.Syntax == Basic && strings.IndexByte(basicOperators, pattern[i]) >= 0:
				out.WriteByte(pattern[i])
			case pattern[i] == '<' || pattern[i] == '>':
				out.WriteString(`(?:\b|[<>])`) // the edge of a word to some programs, and the sign itself to others
				s.exact = false
			case '1' <= pattern[i] && pattern[i] <= '9':
				out.WriteString(`(?:.*)`)
				s.exact = false
			case pattern[i] != 'K':
				out.WriteString(pattern[i-1 : i+1])
			}
		case c == '[':
			class := pattern[i : i+s.classLength(pattern[i:])]
			if i += len(class) - 1; value.HasHole(class) {
				class = value.Unknown
			} else if s.Syntax != Perl {
				class = strings.ReplaceAll(class, `\`, `\\`)
			}
			out.WriteString(class)
		case s.Syntax == Basic && (strings.IndexByte(basicOperators, c) >= 0 || isPlainInBasic(pattern, i)), c == '*' && i == 0:
			out.WriteString(`\` + string(c))
		case c == '(' && lookaround().MatchString(pattern[i:]):
			found := lookaround().FindString(pattern[i:])
			if i, s.exact = i+len(found)-1, false; strings.HasSuffix(found, "=") {
				out.WriteString("(?:")
			}
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// isPlainInBasic reports whether a dollar sign stands for itself, as it does before more text.
func isPlainInBasic(pattern string, at int) bool {
	rest := pattern[at+1:]
	return pattern[at] == '$' && rest != "" && !strings.HasPrefix(rest, `\|`) && !strings.HasPrefix(rest, `\)`)
}

// classLength measures the bracket expression with which a pattern starts.
func (s *Search) classLength(pattern string) int {
	first := len(pattern) - len(strings.TrimPrefix(pattern[1:], "^"))
	for i := first; i < len(pattern); i++ {
		switch {
		case pattern[i] == ']' && i > first:
			return i + 1
		case pattern[i] == '\\' && s.Syntax == Perl:
			i++
		case strings.HasPrefix(pattern[i:], "[:"):
			if end := strings.Index(pattern[i:], ":]"); end > 0 {
				i += end + 1
			}
		}
	}
	return len(pattern)
}
