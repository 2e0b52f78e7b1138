package effect

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// sedScript is what a script of sed's does besides editing its input.
type sedScript struct {
	reads, writes, commands []string

	runsInput bool // the e flag, or e alone, runs the text as a command
	invalid   bool // GNU's sed would refuse it, though another might not
}

// sedScanner reads a script from its start.
type sedScanner struct {
	sedScript
	rest string
}

const sedDigits = "0123456789" + value.Unknown + value.Name

func parseSed(text string) sedScript {
	s := sedScanner{rest: text}
	for s.skip(" \t\r\n;"); s.rest != "" && !s.invalid; s.skip(" \t\r\n;") {
		s.address()
		if s.skip(" \t"); s.accept(",") {
			s.skip(" \t")
			s.address()
		}
		s.skip(" \t!")
		s.command()
	}
	return s.sedScript
}

func (s *sedScanner) skip(letters string) { s.rest = strings.TrimLeft(s.rest, letters) }

func (s *sedScanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *sedScanner) next() byte {
	if s.rest == "" {
		s.invalid = true
		return 0
	}
	letter := s.rest[0]
	s.rest = s.rest[1:]
	return letter
}

// until takes the text before any of the letters.
func (s *sedScanner) until(letters string) string {
	end := strings.IndexAny(s.rest, letters)
	if end < 0 {
		end = len(s.rest)
	}
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.TrimLeft(text, " \t")
}

func (s *sedScanner) address() {
	if strings.HasPrefix(s.rest, "/") || s.accept(`\`) {
		s.delimited(s.next(), true)
		s.skip("IM")
	} else {
		s.skip(sedDigits + "$~+")
	}
}

func (s *sedScanner) command() {
	switch letter := s.next(); letter {
	case '{':
		return
	case '#':
		s.until("\n")
	case 'a', 'i', 'c':
		for strings.HasSuffix(s.until("\n"), `\`) && s.accept("\n") {
			s.skip(" \t")
		}
	case ':', 'b', 't', 'T':
		s.skip(" \t")
		s.until(" \t\n;}")
		return
	case 'r', 'R':
		s.reads = append(s.reads, s.until("\n"))
	case 'w', 'W':
		s.writes = append(s.writes, s.until("\n"))
	case 'e':
		command := s.until("\n")
		s.commands, s.runsInput = append(s.commands, command), s.runsInput || command == ""
	case 's', 'y':
		s.substitution(letter == 's')
	default:
		s.invalid = s.invalid || !strings.ContainsRune("}=dDFgGhHlnNpPqQxz", rune(letter))
		s.skip(" \t0123456789")
	}
	s.skip(" \t\r")
	s.invalid = s.invalid || s.rest != "" && !strings.ContainsAny(s.rest[:1], ";\n}#")
}

func (s *sedScanner) substitution(isPattern bool) {
	delimiter := s.next()
	s.delimited(delimiter, isPattern)
	s.delimited(delimiter, false)
	for s.skip("gpiImM0123456789"); s.accept("e"); s.skip("gpiImM0123456789") {
		s.runsInput = true
	}
	if s.skip(" \t"); s.accept("w") {
		s.writes = append(s.writes, s.until("\n"))
	}
}

// delimited passes over text and the delimiter that ends it. Within a pattern's brackets that is an ordinary letter.
func (s *sedScanner) delimited(delimiter byte, isPattern bool) {
	for letter := s.next(); letter != delimiter && !s.invalid; letter = s.next() {
		if letter == '\\' {
			s.next()
		} else if letter == '[' && isPattern {
			s.brackets()
		}
	}
}

func (s *sedScanner) brackets() {
	s.accept("^")
	s.accept("]")
	for letter := s.next(); letter != ']' && !s.invalid; letter = s.next() {
		if letter == '[' && s.rest != "" && strings.ContainsAny(s.rest[:1], ":.=") { // a class, such as [:space:]
			_, s.rest, _ = strings.Cut(s.rest[1:], s.rest[:1]+"]")
		}
	}
}
