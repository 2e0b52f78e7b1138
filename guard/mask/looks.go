package mask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// shortestValue is the length below which a value turns up in ordinary text too often to be taken for a secret.
const shortestValue = 8

func head(text string) string { return text[:min(len(text), sample)] }

// isRandom reports whether text mixes both cases and digits as no name does.
// Random text changes between them at about 45% of its places, and camelCase,
// whose step from capital to small letter is not counted, at about 20%.
func isRandom(text string) bool {
	text = head(text)
	after := text[min(1, len(text)):] // any word may start with a capital
	return changesIn(text)*100 >= len(text)*26 && count(after, isUpper) > 0 && count(after, isLower) > 0
}

// IsJumble is a lower bar than that, for a piece of a known secret: it is more than words that other text may hold too.
func IsJumble(text string) bool {
	return changesIn(text)*6 >= len(text) && utf8.ValidString(text) && !strings.Contains(text, " ")
}

func changesIn(text string) (changes int) {
	for i := 1; i < len(text); i++ {
		if before, c := text[i-1], text[i]; isLower(before) && isUpper(c) || isAlnum(before) && isAlnum(c) && isDigit(before) != isDigit(c) {
			changes++
		}
	}
	return changes
}

// looksGenerated is a lower bar than isRandom, for text whose place suggests a
// secret: a long unbroken stretch of letters and digits, or a UUID.
func looksGenerated(text string) bool {
	text = head(text)
	if len(text) == 36 && strings.Count(text, "-") == 4 && text[8] == '-' {
		return true
	}
	for at := 0; at < len(text); at++ {
		end := skip(text, at, isAlnum)
		if run := text[at:end]; len(run) >= 12 && (!all(run, isLetter) || isRandom(run)) {
			return true
		}
		at = end
	}
	return false
}

func count(text string, is func(byte) bool) (n int) {
	for i := range len(text) {
		if is(text[i]) {
			n++
		}
	}
	return n
}

var (
	// madeUpMarks do not turn up in random text.
	madeUpMarks = []string{"example", "sample", "dummy", "placeholder", "redacted", "changeme", "replace", "xxxxxx", "123456", "abcdefg", "000000", "deadbeef"}
	// These do, now and then, so they count only in one case.
	shortMarks = []string{"fake", "test", "your", "mock", "FAKE", "TEST", "YOUR", "MOCK", "Fake", "Test", "Your", "Mock"}
	// commonWords are what default passwords and placeholders are made of, the longer of two alike first.
	commonWords = strings.Fields(`password passwd passphrase pass secret token api key access private client jwt auth session cookie
		change this me it in please replace with insert enter put set your my the an a some not so very super top strong secure insecure random string long
		here goes value example sample dummy fake mock placeholder todo none null undefined true false default required optional disabled enabled
		development dev localhost local testing test production prod staging demo docker app db database user name administrator admin root guest
		postgresql postgres mysql mariadb mongodb mongo redis rabbitmq minio elastic keycloak airflow grafana django rails laravel wordpress
		letmein welcome qwerty hunter foo bar baz abc sk pk x for only ci unit e2e use do`)
)

// looksMadeUp reports whether a value shows that it is an example or a template's blank.
func looksMadeUp(text string) bool {
	text = head(text)
	lower := strings.ToLower(text)
	return slices.ContainsFunc(madeUpMarks, func(mark string) bool { return strings.Contains(lower, mark) }) ||
		slices.ContainsFunc(shortMarks, func(mark string) bool { return strings.Contains(text, mark) }) || isTemplate(text) || isMonotonous(text)
}

// isMadeUpToken also goes by whether what follows the prefix is words. By chance, a real one may have no digit.
func isMadeUpToken(body string) bool {
	body = head(body)
	capitals := count(body, isUpper)
	isMixed := len(body) >= 20 && capitals*6 >= len(body) && count(body, isLower) > 0 || capitals == len(body)
	return looksMadeUp(body) || !isMixed && !looksGenerated(body) && !isRandom(body)
}

// isTemplate reports whether text is a blank that something else fills in, such as <password> or {{ token }}.
func isTemplate(text string) bool {
	for _, ends := range [][2]string{{"<", ">"}, {"{", "}"}, {"[", "]"}, {"${", "}"}, {"#{", "}"}, {"%", "%"}, {"%(", ")s"}, {"__", "__"}} {
		if strings.HasPrefix(text, ends[0]) && strings.HasSuffix(text, ends[1]) {
			return true
		}
	}
	return strings.Contains(text, "...") || strings.Contains(text, "…") || text == "%s" || text == "%v"
}

// isMonotonous reports whether text has too few different characters for its length.
func isMonotonous(text string) bool {
	var seen [256]bool
	different := 0
	for i := range len(text) {
		if !seen[text[i]] {
			seen[text[i]] = true
			different++
		}
	}
	return different <= min(len(text)/3, 6)
}

// isCommon reports whether a value is too short, or too much like a word, to be anyone's secret.
func isCommon(text string) bool {
	const longestWord, counting = 11, "1234567890"
	switch {
	case len(text) < shortestValue || isTemplate(text) || isMonotonous(text) || isEncrypted(text) || isForDevelopment(text):
		return true
	case len(text) <= longestWord && (all(text, isLower) || all(text, isUpper) || all(text, isDigit)):
		return true
	}
	for rest := strings.ToLower(head(text)); rest != ""; {
		digits := skip(rest, 0, isDigit)
		i := slices.IndexFunc(commonWords, func(word string) bool { return strings.HasPrefix(rest, word) })
		switch {
		case i >= 0:
			rest = rest[len(commonWords[i]):]
		case in(rest[0], "-_. !"):
			rest = rest[1:]
		case digits > 0 && strings.HasPrefix(counting, rest[:digits]):
			rest = rest[digits:]
		default:
			return false
		}
	}
	return true
}

// isForDevelopment reports whether a value is a few words that name a developer's own set-up, as shop_dev does.
func isForDevelopment(text string) bool {
	const mostWords = 3
	words := strings.FieldsFunc(head(text), isSeparator)
	return len(words) <= mostWords && isWords(text) && count(text, isDigit) == 0 && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"dev", "development", "local", "test", "testing", "demo", "ci"}, word)
	})
}

// isPath tells a file's name from a password that starts with a slash.
func isPath(text string) bool {
	if strings.HasPrefix(text, "~/") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		return true
	}
	first, _, nested := strings.Cut(strings.TrimPrefix(text, "/"), "/")
	roots := []string{"run", "etc", "home", "Users", "root", "var", "tmp", "opt", "usr", "dev", "mnt", "srv", "proc", "private", "Volumes", "app", "secrets"}
	return strings.HasPrefix(text, "/") && (nested && slices.Contains(roots, first) || all(text, func(c byte) bool { return isLower(c) || in(c, "/._-") }))
}
