# Which origins of data are secrets, and when a filter has taken the secret out.
package lib.secrets

exposed(origin) if {
	secret(origin)
	not hidden(origin)
}

# A credential store, a private key or the whole environment.
master(origin) if {
	origin.path.is.credential
	not hidden(origin)
}

master(origin) if {
	origin.path.is.vital
	origin.path.holds.credential
}

master(origin) if origin.kind == "private-key"

master(origin) if {
	origin.kind == "environment"
	not hidden(origin)
}

secret(origin) if origin.path.is.secret

secret(origin) if origin.path.is.credential

secret(origin) if origin.kind in {"environment", "secret", "private-key"}

secret(origin) if {
	origin.kind == "variable"
	name := lower(origin.name)
	names_a_secret(name)
	not only_about_one(name)
}

names_a_secret(name) if has_any(name, ["secret", "token", "passw", "passphrase", "credential", "(api|access|private|signing)_?key"])

names_a_secret(name) if strings.any_suffix_match(name, ["_key", "_pat", "_pass", "_pwd", "_dsn"])

# A database's address holds its password.
names_a_secret(name) if {
	strings.any_suffix_match(name, ["_url", "_uri"])
	has_any(name, ["database_ur", "db_ur", "redis_ur", "mongo"])
}

only_about_one(name) if strings.any_suffix_match(name, ["_file", "_path", "_dir", "_id", "_name", "_limit", "_count", "_ttl", "_type"])

only_about_one(name) if has_any(name, ["tokens", "tokenizer", "public", "publishable", "application_credentials"])

hidden(origin) if origin.through[_][0] == "hide"

# The first few characters of a variable tell which key it is, and don't give it away.
hidden(origin) if {
	origin.kind == "variable"
	some step in origin.through
	step[0] == "prefix"
	to_number(step[1]) <= 12
}

# A search shows only the lines it names, and none of those names sounds like a secret.
hidden(origin) if {
	not origin.path.is.credential
	some step in origin.through
	step[0] == "match"
	every pattern in alternatives(array.slice(step, 1, count(step))) {
		harmless_name(origin.kind, leading_name(pattern))
		not may_find_a_secret(pattern)
	}
}

alternatives(patterns) := split(replace(lower(concat("|", patterns)), `\|`, "|"), "|")

leading_name(pattern) := regex.split(`\W`, trim_left(pattern, `\(^`))[0]

# Most of the environment is harmless, and most of a file of secrets is not.
harmless_name("environment", name) if count(name) > 1

harmless_name("file", name) if {
	has_any(name, [
		"port", "host", "env", "debug", "log", "level", "version", "name", "mode", "region", "url", "path", "dir",
		"enable", "timeout", "provider", "public",
	])
}

may_find_a_secret(pattern) if {
	has_any(pattern, [
		"secret", "token", "pass", "pwd", "key", "cred", "auth", "priv", "sk-", "export",
		"dsn", "database", "db_ur", "mongo", "redis", "smtp",
		"aws", "stripe", "openai", "anthropic", "github", "gh_",
	])
}

may_find_a_secret(pattern) if strings.any_suffix_match(pattern, ["api", "api_"])

# One search is far quicker than a loop over the words.
has_any(text, words) if regex.match(concat("|", words), text)
