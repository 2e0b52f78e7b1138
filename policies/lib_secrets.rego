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
	regex.match(`(?i)secret|token|passw|passphrase|credential|(api|access|private|signing)_?key|_(key|pat|pass|pwd|dsn)$|(database|db|mongo\w*|redis)_ur[il]$`, origin.name)
	not regex.match(`(?i)_(file|path|dir|id|name|limit|count|ttl|type)$|tokens|tokenizer|public|publishable|application_credentials`, origin.name)
}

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
	origin.kind in {"file", "environment"}
	some step in origin.through
	step[0] == "match"
	every pattern in regex.split(`\\?[|]`, concat("|", array.slice(step, 1, count(step)))) {
		regex.match(harmless_names[origin.kind], pattern)
		not regex.match(`(?i)secret|token|pass|pwd|key|cred|auth|priv|dsn|database|db_ur|mongo|redis|aws|stripe|openai|anthropic|github|gh_|smtp|api_?$|export|sk-`, pattern)
	}
}

# Most of the environment is harmless, and most of a file of secrets is not.
harmless_names := {
	"environment": `^[\\(^]*\w{2,}`,
	"file": `(?i)^[\\(^]*\w*(port|host|env|debug|log|level|version|name|mode|region|url|path|dir|enabled?|timeout|provider|public)`,
}
