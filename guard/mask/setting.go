package mask

import (
	"slices"
	"strings"
)

// What the words in a setting's name say of its value.
var (
	// variants tell one secret from another of its sort: DB_PASSWORD_PROD.
	variants = strings.Fields(`prod production live staging stage dev development test qa local old new previous next current backup
		primary secondary admin root user ro rw value`)
	// aspects end the name of something that is only about a secret: TOKEN_FILE.
	aspects = strings.Fields(`file path dir id name limit count ttl type url uri endpoint host domain header prefix arn version
		algorithm alg method regex pattern format length size expiry expires timeout issuer audience address`)
	// identifiers end the name of something that looks random and opens nothing.
	identifiers = strings.Fields(`id ids uid uuid guid clientid tenant subscription sha sha1 sha256 md5 hash digest checksum etag fingerprint
		commit ref rev revision version tag image arn name namespace cert certificate crt`)
	// keysThatOpen are secret even when they are made of words.
	keysThatOpen = strings.Fields(`api access secret private pass jwt sign crypt cipher aes hmac master admin app shared license`)
)

// wordsOf splits DB_PASSWORD2, db.password-2 and dbPassword2 alike. It returns at least one word.
func wordsOf(name string) []string {
	var spaced strings.Builder
	name = head(name)
	for i := range len(name) {
		if i > 0 && isLower(name[i-1]) && isUpper(name[i]) {
			spaced.WriteByte('_')
		}
		spaced.WriteByte(name[i])
	}
	words := strings.FieldsFunc(strings.ToLower(spaced.String()), isSeparator)
	if len(words) == 0 {
		return []string{""}
	}
	return words
}

func isSeparator(r rune) bool { return strings.ContainsRune("_-./:", r) }

func endsIn(name string, ends []string) bool {
	words := wordsOf(name)
	return slices.Contains(ends, words[len(words)-1])
}

// hintOfSetting is [hintOf] for a variable or a line of a secret file, in whose name the word may stand anywhere.
func hintOfSetting(name, text string) hint {
	lower := strings.ToLower(name)
	switch {
	case isNameOfSomething(name, text):
		return none
	case strings.HasSuffix(lower, "_dsn"), strings.HasSuffix(lower, "access_key_id"):
		return weak
	case hintOf(name) == strong, isAnAct(name), endsIn(name, aspects), strings.Contains(lower, "public"), strings.Contains(lower, "publishable"):
		return hintOf(name)
	}
	best, words, onlyVariants := none, wordsOf(name), true
	for end := len(words); end > 0; end-- {
		start := strings.TrimRight(strings.Join(words[:end], "_"), "0123456789")
		switch hint := hintOf(start); {
		case hint == strong && (onlyVariants || isUnlikeWords(text)): // but not PASSWORD_HASHER=argon2id
			return strong
		case hint == weak && onlyVariants && strings.HasSuffix(start, "pass") && isUnlikeWords(text): // DBPASS, but not BYPASS=localhost
			return strong
		case hint == weak && onlyVariants:
			best = weak
		}
		last := strings.TrimRight(words[end-1], "0123456789")
		onlyVariants = onlyVariants && (last == "" || last == "v" || slices.Contains(variants, last))
	}
	return best
}

// NamesSecret reports whether a variable whose value is not known holds a secret, going by its name.
func NamesSecret(name string) bool {
	lower := strings.ToLower(name)
	switch {
	case endsIn(name, []string{"url", "uri"}): // a database's address holds its password
		return containsAny(lower, "database_ur", "db_ur", "redis_ur", "mongo")
	case endsIn(name, aspects), containsAny(lower, "tokens", "public", "publishable", "application_credentials"):
		return false
	}
	const anyPassword = "k3J4h5G6"
	hint := hintOfSetting(strings.TrimRight(name, "sS"), anyPassword)
	hint = max(hint, hintOfSetting(name, anyPassword))
	// Alone, a weak word is more often a loop's key or the working folder.
	return hint == strong || hint == weak && (len(wordsOf(name)) > 1 || containsAny(lower, "credential", "signingkey"))
}

// isNameOfSomething reports whether a value is the name of an entry or a file, as in REDIS_KEY=user_sessions.
func isNameOfSomething(name, text string) bool {
	if !isWords(text) {
		return false
	}
	lower := strings.ToLower(name)
	if !endsIn(name, []string{"key", "cookie"}) {
		return containsAny(lower, "existingsecret", "pullsecret", "tlssecret") // Helm's names of Kubernetes Secrets
	}
	return strings.Contains(text, "/") || slices.ContainsFunc([]string{".pem", ".key", ".json", ".p8", ".p12"}, func(end string) bool { return strings.HasSuffix(text, end) }) ||
		!slices.ContainsFunc(keysThatOpen, func(word string) bool { return strings.Contains(lower, word) })
}

// isWords reports whether text is several words as programmers join them: auth_token_v2, certs/server.key.
func isWords(text string) bool {
	words := strings.FieldsFunc(head(text), isSeparator)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !isPlainWord(word) })
}

// isPlainWord allows a short number, as in v2, i18n and ed25519.
func isPlainWord(word string) bool {
	const longest, longestNumber = 14, 5
	number := skip(word, 0, isLower)
	rest := skip(word, number, isDigit)
	return len(word) <= longest && rest-number <= longestNumber && all(word[rest:], isLower)
}

// isUnlikeWords reports whether a value is more like a password than a mode, a number, a list or a sentence.
func isUnlikeWords(text string) bool {
	text = head(text)
	if lower := strings.ToLower(text); strings.ContainsAny(text, " \n,") || all(text, isDigit) || !isRandom(text) && (isWords(lower) || isPlainWord(lower)) {
		return false
	}
	return isRandom(text) || count(text, isDigit) > 0 || strings.ContainsAny(text, "!#$%^&")
}

// isPublic reports whether a name says that its value is no secret, however random it looks.
func isPublic(name string) bool {
	name = strings.ToLower(name)
	if hintOf(name) == strong || strings.HasSuffix(name, "key_id") {
		return false
	}
	return slices.ContainsFunc([]string{"public", "publishable", "site_key"}, func(part string) bool { return strings.Contains(name, part) }) ||
		slices.ContainsFunc([]string{"_id", "_sid", "_sha", "_commit", "_revision", "_version", "_address", "signature"}, func(end string) bool { return strings.HasSuffix(name, end) })
}
