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

# Any other file, or a patch, is one when a credential was found in it.
secret(origin) if {
	some step in origin.through
	step[0] == "secrets"
	count(step) > 1
}

secret(origin) if origin.kind in {"environment", "secret", "private-key"}

secret(origin) if origin.names_secret

hidden(origin) if origin.through[_][0] == "hide"

# The real filter was tried on the real lines, and lets no secret through.
hidden(origin) if ["secrets"] in origin.through

# Where it could not be, a search shows only the lines it names, and each of those names is harmless.
hidden(origin) if {
	not origin.path.is.credential
	not tried(origin)
	some step in origin.through
	step[0] == "match"
	count(step) > 1
	every pattern in alternatives(array.slice(step, 1, count(step))) {
		only_harmless(origin.kind, trim_right(trim_left(pattern, `\(`), `\)`))
		not may_find_a_secret(pattern)
	}
}

tried(origin) if origin.through[_][0] == "secrets"

alternatives(patterns) := [alternative |
	some pattern in patterns
	some alternative in split(distributed(replace(lower(pattern), `\|`, "|")), "|")
]

# ^(a|b)= finds what a=|b= does, or less.
distributed(pattern) := replace(replace(pattern, "|", "=|"), `\`, "") if {
	regex.match(`^\^?\\?\([\w|]+\\?\)=$`, pattern)
} else := pattern

leading_name(pattern) := regex.split(`\W`, trim_left(pattern, `\(^`))[0]

# A pattern that ends with the name finds no variable whose name goes on, as MAIL does MAIL_PASSWORD.
only_harmless("environment", pattern) if regex.match(`^[\^(]*\w{2,}\)?=`, pattern)

only_harmless("environment", pattern) if strings.any_suffix_match(pattern, ["_file", "_path", "_dir", "_id", "_name", "_limit", "_count", "_ttl", "_type"])

only_harmless("environment", pattern) if contains(pattern, "public")

# These name the settings of the system and of tools, among which nobody keeps a secret.
only_harmless("environment", pattern) if regex.match(concat("", [`^[\^(]*(`, concat("|", everyday_variables), `)\$?$`]), pattern)

everyday_variables := [
	`\w*(path|home|root|prefix|proxy|color|_env|version|flags|_opts|_options|level|_port)`, `(xdg|lc|ld|dyld|wsl|cuda|nvm|conda|cgo)\w*`,
	"shell", `term\w*`, "lang", "locale", "display", "wayland", "editor", "pager", "tz", "tmp", "tmpdir", "tmux", "debug", "virtual", "venv",
	`(python|pyenv|java|jdk|rust|ruby|gtk|qt)_?`,
]

only_harmless("file", pattern) if {
	has_any(leading_name(pattern), [
		"port", "host", "env", "debug", "log", "level", "version", "name", "mode", "region", "url", "path", "dir",
		"enable", "timeout", "provider", "public",
	])
}

may_find_a_secret(pattern) if {
	has_any(pattern, [
		"secret", "token", "pass", "pwd", "key", "cred", "auth", "priv", "sk-", "export", "_(pat|pw)\\b",
		"dsn", "database", "db_ur", "mongo", "redis", "smtp",
		"aws", "stripe", "openai", "anthropic", "github", "gh_",
	])
}

may_find_a_secret(pattern) if strings.any_suffix_match(pattern, ["api", "api_"])

# One search is far quicker than a loop over the words.
has_any(text, words) if regex.match(concat("|", words), text)
