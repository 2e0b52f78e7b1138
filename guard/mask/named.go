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
		"_pw", "-pw", "private-key", "_passcode", "rootpw", "bindpw",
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
	key := 0
	for i := max(len(word)-3, 0); i < len(word); i++ {
		key = key<<5 | int(word[i]&31)
	}
	return key
}

func hintOf(name string) hint {
	ends := func(end string) bool {
		return len(name) >= len(end) && strings.EqualFold(name[len(name)-len(end):], end)
	}
	switch {
	case len(name) < 3 || !lastLetters()[lastThree(name)]:
		return none
	case isAnAct(name):
		return none
	case isKeyVariable(name), name == "Pwd" || slices.ContainsFunc(strongEnds, ends): // "Pwd" as in a connection string
		return strong
	case slices.ContainsFunc(weakEnds, ends):
		return weak
	}
	return none
}

// isAnAct reports whether a name is like "show-secret", as those of rules and subcommands are.
func isAnAct(name string) bool {
	verb, rest, _ := strings.Cut(name, "-")
	return (strings.HasSuffix(rest, "secret") || strings.HasSuffix(rest, "credential")) &&
		slices.Contains([]string{"show", "send", "read", "write", "copy", "move", "stage", "commit", "push", "post", "leak", "delete"}, verb)
}

// isKeyVariable reports whether a name is like JWT_KEY, and not like SORT_KEY.
func isKeyVariable(name string) bool {
	of, isKey := strings.CutSuffix(name, "_KEY")
	return isKey && !slices.ContainsFunc([]string{
		"PUBLIC", "PUBLISHABLE", "SITE", "PRIMARY", "FOREIGN", "SORT", "PARTITION", "RANGE", "CACHE", "STORAGE", "OBJECT", "S3", "ROUTING", "PROJECT", "ISSUE",
	}, func(other string) bool { return strings.Contains(of, other) })
}

// named notes the value after a name, if the name suggests a secret. The name ends at end.
func (s *scanner) named(name string, end int) {
	if strings.EqualFold(name, "identified") { // SQL
		if by := skip(s.text, end, isBlank); len(s.text) > by+2 && strings.EqualFold(s.text[by:by+3], "by ") {
			s.noteIf(name, s.value(by+3), func(v value) bool { return v.quoted })
		}
		return
	}
	hint := hintOf(name)
	if hint == none {
		return
	}
	s.declared(name, hint, end)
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
		s.assigned(name, hint, s.value(after))
	case separator == ":" && spaced == after && closed == end && !isHeader(name):
		s.assigned(name, weak, s.value(after)) // could be a refspec or an image's tag
	case separator != "" && separator != "==":
		s.field(name, hint, spaced)
	case separator == "" && closed > end && strings.HasPrefix(s.text[sign:], ",") && name == strings.ToUpper(name): // define('DB_PASSWORD', …)
		if v := s.value(skip(s.text, sign+1, isBlank)); v.quoted && v.text != strings.ToUpper(v.text) {
			s.assigned(name, hint, v)
		}
	case separator == "" && closed == end && sign > end:
		s.mentioned(name, hint, sign)
	}
}

func isHeader(name string) bool {
	return strings.EqualFold(name, "authorization") || strings.EqualFold(name, "cookie")
}

// assigned handles NAME=value.
func (s *scanner) assigned(name string, hint hint, v value) {
	s.noteIf(name, v, func(v value) bool {
		if hint == weak {
			return looksGenerated(v.text) && (isRandom(v.text) || !strings.ContainsAny(v.text, "/."))
		}
		return !slices.Contains([]string{"true", "false", "null", "0", "1"}, v.text)
	})
}

// field handles "name: value" and "name = value", which can also be prose.
func (s *scanner) field(name string, hint hint, at int) {
	v := s.value(at)
	goesOn := !v.quoted && v.end+1 < len(s.text) && s.text[v.end] == ' ' && isAlnum(s.text[v.end+1])
	switch {
	case strings.EqualFold(name, "cookie") && strings.Contains(v.text, "="):
		for s.noteIf(name, v, func(v value) bool { return strings.Contains(v.text, "=") }) && strings.HasPrefix(s.text[v.end:], "; ") {
			v = s.value(v.end + len("; "))
		}
	case isScheme(v.text) && !v.quoted:
		s.assigned(name, hint, s.value(skip(s.text, v.end, isBlank)))
	case goesOn && all(v.text, isLetter): // "the token: never print it"
		s.assigned(name, weak, v)
	default:
		s.assigned(name, hint, v)
	}
}

func isScheme(word string) bool {
	return slices.Contains([]string{"bearer", "basic", "token", "apikey", "bot"}, strings.ToLower(word))
}

// mentioned handles a name and a value with only space between: an option and
// its argument, "password is hunter2", but also "kubectl delete secret db".
func (s *scanner) mentioned(name string, hint hint, at int) {
	bare := strings.ToLower(strings.TrimLeft(name, "-"))
	if name[0] == '-' && bare != "secret" && !strings.HasPrefix(bare, "no-") {
		if !strings.HasPrefix(s.text[at:], "-") {
			s.assigned(name, hint, s.value(at))
		}
		return
	}
	if rest := s.text[at:]; strings.HasPrefix(rest, "is ") || strings.HasPrefix(rest, "is: ") || strings.HasPrefix(rest, "to ") {
		at = skip(s.text, at+len("is "), isBlank)
	}
	v := s.value(at)
	unusual := v.quoted || strings.ContainsAny(v.text, "0123456789") && !strings.ContainsAny(v.text, "/")
	if hint == strong && unusual && bare != "secret" && (strings.Contains(bare, "pass") || strings.Contains(bare, "_")) {
		s.assigned(name, strong, v)
	} else {
		s.assigned(name, weak, v)
	}
}
