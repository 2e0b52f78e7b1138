package mask

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sayso-guard/sayso/guard/program"
	known "github.com/sayso-guard/sayso/guard/value"
)

// passwords is the part of the program table that says where programs take one.
type passwords struct {
	sections program.Sections
	table    *program.Table
	names    map[string]string
	mayEnd   [1 << 15]bool
}

func newPasswords(sections program.Sections) *passwords {
	p := &passwords{sections: sections.AboutPasswords()}
	p.table = program.NewPasswordTable(p.sections)
	p.names = p.table.Listings()
	for name := range p.names {
		p.mayEnd[lastThree(name)] = true
	}
	return p
}

func (p *passwords) lists(word string) bool { return p.mayEnd[lastThree(word)] && p.names[word] != "" }

var (
	builtinPasswords = sync.OnceValue(func() *passwords { return newPasswords(program.Builtin()) })
	ownPasswords     atomic.Pointer[passwords]
	adding           sync.Mutex
)

func passwordTable() *passwords {
	if own := ownPasswords.Load(); own != nil {
		return own
	}
	return builtinPasswords()
}

// AddPrograms has this process also mask the passwords that a user's own tables describe.
func AddPrograms(sections program.Sections) {
	adding.Lock()
	defer adding.Unlock()
	if len(sections.AboutPasswords()) > 0 {
		ownPasswords.Store(newPasswords(slices.Concat(passwordTable().sections, sections)))
	}
}

// command notes the passwords among the words that follow a program's name, which ends at end.
func (s *scanner) command(programs *passwords, name string, end int) {
	if end < s.commands[name] || end == len(s.text) || !in(s.text[end], " \t\"'\\") {
		return
	}
	// The name may be quoted, as in a list of arguments.
	words := s.words(skip(s.text, end, func(c byte) bool { return in(c, `\"',`) }), !isBlank(s.text[end]))
	if len(words) == 0 {
		return
	}
	if s.commands == nil {
		s.commands = map[string]int{}
	}
	s.commands[name] = words[len(words)-1].end
	args := make([]known.Value, len(words))
	for i, word := range words { // a word's source survives being taken apart, and so leads back to it
		args[i] = known.Value{Text: s.text[word.start:word.end], Sources: []known.Source{{Name: strconv.Itoa(i)}}}
	}
	for _, password := range programs.table.Parse(name, args).Passwords() {
		if text := strings.Trim(password.Text, `"'`); text != "" && password.Sources != nil {
			i, _ := strconv.Atoi(password.Sources[0].Name)
			start := words[i].start + strings.LastIndex(args[i].Text, text)
			s.noteIf(name+" password", value{start, start + len(text), head(text), true}, func(value) bool { return true })
		}
	}
}

// words reads to the end of a command. A word that is quoted as a whole comes without its quotes.
func (s *scanner) words(at int, inList bool) (words []value) {
	for {
		at = skip(s.text, at, func(c byte) bool { return isBlank(c) || inList && c == ',' })
		if strings.HasPrefix(s.text[at:], "\\\n") {
			at += 2
			continue
		}
		word := value{start: at}
		for at < len(s.text) && s.text[at] > ' ' && !in(s.text[at], "`;&|<>()") && (!inList || !in(s.text[at], ",]")) {
			v := s.value(at)
			if !v.quoted && in(s.text[at], `"'`) {
				break // it closes a string that the command stands in
			}
			if v.quoted {
				after := skip(s.text, v.end, func(c byte) bool { return c == '\\' }) + 1
				if word.quoted = at == word.start; word.quoted {
					word.start, word.end = v.start, v.end
				}
				at = after
			} else {
				at, word.quoted = max(at+1, v.end), false
			}
		}
		if !word.quoted {
			word.end = min(at, len(s.text))
		}
		if word.end <= word.start && !word.quoted {
			return words
		}
		words = append(words, word)
	}
}

// printed handles "echo WORD" into a program that reads a password, or a file that is named like one. The echo ends at end.
func (s *scanner) printed(end int) {
	const reach = 120
	at := skip(s.text, end, isBlank)
	for _, before := range []string{"-n ", "%s ", `'%s' `, `"%s" `, `'%s\n' `, `"%s\n" `} {
		if strings.HasPrefix(s.text[at:], before) {
			at += len(before)
		}
	}
	v := s.value(at)
	rest := strings.TrimLeft(s.text[v.end:min(v.end+reach, len(s.text))], " \t\"'")
	if rest == "" || !in(rest[0], "|>") {
		return
	}
	taker := rest[1:]
	if stop := strings.IndexAny(taker, "|;&\n"); stop >= 0 {
		taker = taker[:stop]
	}
	if rest[0] == '|' && containsAny(taker, "sudo -S", "--password-stdin", "--with-token", "chpasswd", "secret set", "secret put") ||
		rest[0] == '>' && hintOf(strings.TrimSuffix(strings.Trim(taker, " \"'"), ".txt")) == strong {
		s.noteIf("password", v, func(v value) bool { return !strings.Contains(v.text, " ") })
	}
}

// userinfo notes the password, or the lone token, in the address whose authority begins at start.
// People leave @, / and # in a password as they are, so it reaches to the last @ before any query.
func (s *scanner) userinfo(scheme string, start int) {
	at := -1
	for i := start; i < len(s.text) && s.text[i] > ' ' && !in(s.text[i], "\"'`") && !strings.HasPrefix(s.text[i:], "://"); i++ {
		if s.text[i] == '@' && (at < 0 || s.text[i-1] != '/') {
			at = i
		} else if at >= 0 && (in(s.text[i], "?,;&|") || s.text[i] == '/' && strings.HasPrefix(scheme, "http")) {
			break
		}
	}
	if at < 0 {
		return
	}
	user, password, paired := strings.Cut(s.text[start:at], ":")
	port, _, hasPath := strings.Cut(password, "/")
	switch {
	case strings.ContainsAny(user, "/?[") || hasPath && (port != "" && all(port, isDigit) || isExpansion(port) || strings.HasSuffix(password, "/")):
	case paired && password != "" && !isExpansion(password) && !looksGenerated(user):
		s.found = append(s.found, Credential{Start: start + len(user) + 1, End: at, Kind: URLPassword, Name: "password in an address"})
	case looksGenerated(user) && !isExpansion(s.text[start:at]):
		s.found = append(s.found, Credential{Start: start, End: at, Kind: URLPassword, Name: "token in an address"})
	}
}

// writtenToDotenv notes the values in a line that writes to the .env file named at at, and in its here-document.
func (s *scanner) writtenToDotenv(at int) {
	const reach = 2000
	if at < s.dotenvEnd {
		return
	}
	from := max(at-reach, s.dotenvEnd)
	from += strings.LastIndexByte(s.text[from:at], '\n') + 1
	end, next := s.lineEnd(at)
	s.dotenvEnd = end
	has := func(text string, spellings ...string) bool { // the second is JSON's
		return slices.ContainsFunc(spellings, func(sign string) bool { return strings.Contains(text, sign) })
	}
	if has(s.text[from:end], "<<", `\u003c\u003c`) {
		for start := next; start < len(s.text); start = next {
			end, next = s.lineEnd(start)
			if line := strings.TrimSpace(s.text[start:end]); line != "" && line[0] != '#' && !has(line, "=") {
				break
			}
			s.dotenvEnd = end
		}
	} else if !has(s.text[from:at], ">", `\u003e`) {
		return
	}
	for i := from + 1; i < s.dotenvEnd; i++ {
		if s.text[i] == '=' && (isUpper(s.text[i-1]) || isDigit(s.text[i-1])) {
			v := s.value(i + 1)
			s.noteIf("value for a .env file", v, func(v value) bool {
				return !isCommon(v.text) && !strings.Contains(v.text, "://") && !isHostOrName(v.text)
			})
			i = max(i, v.end)
		}
	}
}

// isHostOrName reports whether text is like db.example.com, 10.0.0.1 or eu-west-1.
func isHostOrName(text string) bool {
	return strings.ContainsAny(text, ".-") && !looksGenerated(text) && all(text, func(c byte) bool { return isLower(c) || isDigit(c) || in(c, ".-:") })
}

// lineEnd returns where the line ends and where the next one starts. In JSON, an escape ends it.
func (s *scanner) lineEnd(at int) (end, next int) {
	for ; at < len(s.text); at++ {
		if s.text[at] == '\n' {
			return at, at + 1
		} else if strings.HasPrefix(s.text[at:], `\n`) {
			return at, at + 2
		}
	}
	return at, at
}
