package mask

import (
	"slices"
	"strings"
	"sync"
)

// hint is how strongly a name says that its value is a secret.
type hint int

const (
	none   hint = iota
	weak        // the value is hidden if it looks generated
	strong      // the value is hidden unless it is plainly something else
)

// How the names of secrets end. Only the end counts: TOKEN_FILE holds a path.
var (
	strongEnds = []string{
		"password", "passwd", "passphrase", "secret", "token", "apikey", "authorization", "cookie",
		"api_key", "api-key", "access_key", "access-key", "accesskey", "secret_key", "secret-key", "secretkey",
		"private_key", "privatekey", "accountkey", "key_base", "_pass", "-pass", "secret-string", "requirepass", "storepass", "sshpass", "_pwd", "_auth",
	}
	weakEnds = []string{"key", "auth", "pass", "pwd", "sig", "signature", "credential", "credentials", "bearer", "key-data", "_pat", "salt"}
)

// lastLetters rules out nearly every word with one look-up.
var lastLetters = sync.OnceValue(func() *[1 << 15]bool {
	var table [1 << 15]bool
	for _, end := range slices.Concat(strongEnds, weakEnds) {
		table[lastThree(end)] = true
	}
	return &table
})

// lastThree packs the end of a word into 15 bits, whatever its case.
func lastThree(word string) int {
	n := len(word)
	return int(word[n-3]&31)<<10 | int(word[n-2]&31)<<5 | int(word[n-1]&31)
}

func hintOf(name string) hint {
	ends := func(end string) bool {
		return len(name) >= len(end) && strings.EqualFold(name[len(name)-len(end):], end)
	}
	switch {
	case len(name) < 3 || !lastLetters()[lastThree(name)]:
		return none
	case name == "Pwd" || slices.ContainsFunc(strongEnds, ends): // "Pwd" as in a connection string
		return strong
	case slices.ContainsFunc(weakEnds, ends):
		return weak
	}
	return none
}

// hideNamed hides the value after a name, if the name suggests a secret. The name ends at end.
func (s *scanner) hideNamed(name string, end int) {
	if strings.EqualFold(name, "identified") { // SQL
		if by := skip(s.text, end, isBlank); len(s.text) > by+2 && strings.EqualFold(s.text[by:by+3], "by ") {
			s.hideIf(s.value(by+3), func(v value) bool { return v.quoted })
		}
		return
	}
	hint := hintOf(name)
	if hint == none {
		return
	}
	// The name may be a quoted key: "token": …, env["TOKEN"] = …
	closed := skip(s.text, end, func(c byte) bool { return in(c, `\"']`) })
	sign := skip(s.text, closed, isBlank)
	after := skip(s.text, sign, func(c byte) bool { return c == '=' || c == ':' })
	if after > sign && strings.HasPrefix(s.text[after:], ">") {
		after++
	}
	spaced := skip(s.text, after, isBlank)

	switch separator := s.text[sign:after]; {
	case separator == "=" && sign == end:
		s.hideAssigned(hint, s.value(after))
	case separator == ":" && spaced == after && closed == end && !isHeader(name):
		s.hideAssigned(weak, s.value(after)) // could be a refspec or an image's tag
	case separator != "" && separator != "==":
		s.hideField(name, hint, spaced)
	case separator == "" && closed == end && sign > end:
		s.hideMentioned(name, hint, sign)
	}
}

func isHeader(name string) bool {
	return strings.EqualFold(name, "authorization") || strings.EqualFold(name, "cookie")
}

// hideAssigned handles NAME=value.
func (s *scanner) hideAssigned(hint hint, v value) {
	s.hideIf(v, func(v value) bool {
		if hint == weak {
			return looksGenerated(v.text) && (isRandom(v.text) || !strings.ContainsAny(v.text, "/."))
		}
		return !slices.Contains([]string{"true", "false", "null", "0", "1"}, v.text)
	})
}

// hideField handles "name: value" and "name = value", which can also be prose.
func (s *scanner) hideField(name string, hint hint, at int) {
	v := s.value(at)
	goesOn := !v.quoted && v.end+1 < len(s.text) && s.text[v.end] == ' ' && isAlnum(s.text[v.end+1])
	switch {
	case strings.EqualFold(name, "cookie") && strings.Contains(v.text, "="):
		for s.hideIf(v, func(v value) bool { return strings.Contains(v.text, "=") }) && strings.HasPrefix(s.text[v.end:], "; ") {
			v = s.value(v.end + len("; "))
		}
	case isScheme(v.text) && !v.quoted:
		s.hideAssigned(hint, s.value(skip(s.text, v.end, isBlank)))
	case goesOn && all(v.text, isLetter): // "the token: never print it"
		s.hideAssigned(weak, v)
	default:
		s.hideAssigned(hint, v)
	}
}

func isScheme(word string) bool {
	return slices.Contains([]string{"bearer", "basic", "token", "apikey", "bot"}, strings.ToLower(word))
}

// hideMentioned handles a name and a value with only space between: an option and
// its argument, "password is hunter2", but also "kubectl delete secret db".
func (s *scanner) hideMentioned(name string, hint hint, at int) {
	bare := strings.ToLower(strings.TrimLeft(name, "-"))
	if name[0] == '-' && bare != "secret" && !strings.HasPrefix(bare, "no-") {
		if !strings.HasPrefix(s.text[at:], "-") {
			s.hideAssigned(hint, s.value(at))
		}
		return
	}
	if rest := s.text[at:]; strings.HasPrefix(rest, "is ") || strings.HasPrefix(rest, "is: ") || strings.HasPrefix(rest, "to ") {
		at = skip(s.text, at+len("is "), isBlank)
	}
	v := s.value(at)
	unusual := v.quoted || strings.ContainsAny(v.text, "0123456789") && !strings.ContainsAny(v.text, "/")
	if hint == strong && unusual && bare != "secret" && (strings.Contains(bare, "pass") || strings.Contains(bare, "_")) {
		s.hideAssigned(strong, v)
	} else {
		s.hideAssigned(weak, v)
	}
}

// secretOptions lists the options with which a program, or a subcommand, takes
// a secret although their names don't say so.
func secretOptions(word string) []string {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		return attachedP
	case "sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore":
		return separateP
	case "redis-cli":
		return redisOptions
	case "curl":
		return curlOptions
	case "sqlcmd":
		return sqlcmdOptions
	case "secret":
		return ghSecretOptions
	case "put-parameter":
		return ssmOptions
	}
	return nil
}

// An option that ends in a space can stand apart from its value.
var (
	attachedP       = []string{"-p"}
	separateP       = []string{"-p "}
	redisOptions    = []string{"-a "}
	curlOptions     = []string{"-u ", "-su ", "--user ", "--proxy-user ", "-b "}
	sqlcmdOptions   = []string{"-P "}
	ghSecretOptions = []string{"-b ", "--body "}
	ssmOptions      = []string{"--value "}
)

// option hides the value of the option at text[start:end], if the command being
// read takes a secret with it.
func (s *scanner) option(start, end int) bool {
	word := s.text[start:end]
	for _, option := range s.options {
		name, apart := strings.CutSuffix(option, " ")
		if word != name && (len(name) > 2 || !strings.HasPrefix(word, name)) {
			continue
		}
		at := start + len(name)
		if apart {
			at = skip(s.text, at, func(c byte) bool { return isBlank(c) || c == '=' })
		}
		v := s.value(at)
		switch {
		case !slices.Equal(s.options, curlOptions):
			s.options = nil // in "sshpass -p secret ssh -p 22", the second is a port
		case name == "-b":
			return s.hideIf(v, func(v value) bool { return strings.Contains(v.text, "=") }) // else it names a file
		default:
			// It is user:password, or key: with no password.
			if user, password, _ := strings.Cut(v.text, ":"); !looksGenerated(user) {
				v.start, v.text = min(v.start+len(user)+1, v.end), password
			}
		}
		return s.hideIf(v, func(value) bool { return true })
	}
	return false
}

// hidePiped handles "echo WORD | program" for a program that reads a password. The echo ends at end.
func (s *scanner) hidePiped(end int) {
	const reach = 120
	at := skip(s.text, end, isBlank)
	if strings.HasPrefix(s.text[at:], "-n ") {
		at += len("-n ")
	}
	v := s.value(at)
	reader, ok := strings.CutPrefix(strings.TrimLeft(s.text[v.end:min(v.end+reach, len(s.text))], " \t\"'"), "|")
	if stop := strings.IndexAny(reader, "|;&\n"); stop >= 0 {
		reader = reader[:stop]
	}
	asks := func(mark string) bool { return strings.Contains(reader, mark) }
	if ok && slices.ContainsFunc([]string{"sudo -S", "--password-stdin", "--with-token", "chpasswd", "secret set", "secret put"}, asks) {
		s.hideIf(v, func(v value) bool { return !strings.Contains(v.text, " ") })
	}
}
