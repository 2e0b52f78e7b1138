package mask

import (
	"slices"
	"strings"
)

// inLogins returns the passwords in a .netrc or a .pgpass, which have no names before a sign.
func inLogins(text string) (secrets []Secret) {
	isNetrc, before := false, ""
	for line := range strings.Lines(text) {
		const pgpassFields = 5 // host:port:database:user:password
		if f := strings.SplitN(strings.TrimSpace(line), ":", pgpassFields); len(f) == pgpassFields && (f[1] == "*" || f[1] != "" && all(f[1], isDigit)) &&
			!strings.ContainsAny(f[0]+f[2]+f[3], " =") && f[4] != f[2] && f[4] != f[3] {
			secrets = append(secrets, Secret{"password", pgpassUnescaper.Replace(f[4])})
		}
		for word := range strings.FieldsSeq(line) {
			if before == "" && word[0] == '#' {
				break
			}
			if before == "" {
				isNetrc = word == "machine" || word == "default"
			} else if isNetrc && before == "password" {
				secrets = append(secrets, Secret{"password", strings.Trim(word, `"`)})
			}
			if before = word; !isNetrc {
				break
			}
		}
	}
	return slices.DeleteFunc(secrets, func(s Secret) bool { return isCommon(s.Value) })
}

var pgpassUnescaper = strings.NewReplacer(`\:`, ":", `\\`, `\`)

// passwordInDSN reads an address of Go's MySQL driver, which has no scheme: user:password@tcp(host)/database.
func passwordInDSN(text string) string {
	at := max(strings.LastIndex(text, "@tcp("), strings.LastIndex(text, "@unix("))
	if at < 0 || strings.Contains(text[:at], "://") {
		return ""
	}
	if _, password, _ := strings.Cut(text[:at], ":"); !isExpansion(password) {
		return password
	}
	return ""
}

// accountsIn returns the names of the user and the database that a setting gives. A password
// that only repeats one is no secret, and hiding it would hide the name wherever it is printed.
func accountsIn(name, text string) (names []string) {
	if endsIn(name, []string{"user", "username", "db", "database", "name"}) && hintOfSetting(name, text) == none {
		names = append(names, text)
	}
	if at := strings.LastIndexByte(text, '@'); at >= 0 {
		login := text[:at]
		if _, afterScheme, found := strings.Cut(login, "://"); found {
			login = afterScheme
		}
		user, _, _ := strings.Cut(login, ":")
		_, database, _ := strings.Cut(text[at:], "/")
		database, _, _ = strings.Cut(database, "?")
		names = append(names, user, database)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isWords(name) && !isPlainWord(name) })
}
