# The big CLIs of clusters, clouds and services, which are judged by their verbs.
package sayso.operate

import data.lib.verbs

# METADATA
# description: This changes something on a remote system.
# custom:
#   level: 2
finding contains "operate-change" if meaning in {"change", "unknown"}

# METADATA
# description: This deletes something on a remote system.
# custom:
#   level: 3
finding contains "operate-destroy" if meaning == "destroy"

# METADATA
# description: This publishes or deploys, which cannot be taken back.
# custom:
#   level: 3
finding contains "operate-release" if meaning == "release"

mark contains "read-only" if meaning == "help"

# A guess is enough to let a command pass, but it proves nothing.
mark contains "read-only" if {
	meaning == "read"
	not verbs.saves_or_starts(words)
	not has_side_option
}

meaning := "unlisted" if {
	unlisted
} else := "help" if {
	shows_help
} else := "probably help" if {
	input.args[count(input.args) - 1] == "-h"
} else := verbs.meaning(words) if {
	verbs.meaning(words) != "unknown"
} else := "release" if {
	"deploy" in words
} else := "probably a list" if {
	names_a_list
} else := "unknown"

# In `aws logs create-x` the first word is a service, whatever it sounds like.
words := [input.words[1], split(input.words[1], "-")[0]] if {
	input.traits.verb_second
} else := [lower(word) | some word in input.words]

shows_help if count(input.words) == 0

shows_help if {
	input.traits.verb_second
	count(input.words) == 1
}

# `aws iam delete-user help`
shows_help if {
	input.traits.verb_second
	array.slice(input.words, 2, 4) == ["help"]
}

# These CLIs put the noun first, and a plural after it asks for a list: `mr approvers 12`, `pg:locks`.
names_a_list if {
	input.system in {"forge", "service"}
	parts := array.concat(split(words[0], ":"), array.slice(words, 1, count(words)))
	is_plural(parts[1])
	every name in array.slice(parts, 2, count(parts)) {
		not is_word(name)
	}
}

is_word(text) if regex.match(`^[a-z-]+$`, text)

is_plural(word) if {
	regex.match(`^[a-z]{2,}s$`, word)
	not strings.any_suffix_match(word, ["ss", "us"])
}

# With one of these, a read also writes a file here or starts a program.
has_side_option if {
	some arg in input.args
	split(arg, "=")[0] in {
		"--out", "--outfile", "--out-file", "--output-file", "--output-dir", "--output-directory", "--file", "--dir",
		"--dest", "--destination", "--log-file", "--save", "--download", "--web", "--post-renderer", "--dependency-update",
	}
}
