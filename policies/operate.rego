# Commands that are judged by their verbs: big CLIs, and programs and tasks of which nothing else is known.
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

mark contains "read-only" if {
	not input.system in {"unknown", "task", "script"}
	meaning in {"read", "none"}
	not saves_or_runs
}

# These read the remote system, but write a file here or start something.
saves_or_runs if {
	some word in words
	some part in regex.split(`[-_:]`, word)
	part in verbs.active_looks
}

meaning := "release" if {
	listed
	verbs.meaning(words) == "unknown"
	"deploy" in words
} else := "read" if {
	# These CLIs put the noun first, and a plural after it asks for a list: `mr approvers 12`, `pg:locks`.
	input.system in {"forge", "service"}
	verbs.meaning(words) == "unknown"
	regex.match(`^[a-z]+[ :][a-z]+[^su]s( [^ ]*[^a-z -][^ ]*)*$`, concat(" ", words))
} else := verbs.meaning(words) if {
	listed
} else := "none"

listed if {
	not input.system in {"unknown", "task", "script"}
	count(input.words) > 0
	not "-h" in input.args
	not regex.match(`^[a-z0-9 -]+-[a-z]+ help$`, concat(" ", input.words))
}

words := [lower(word) | some word in input.words] if not input.traits.verb_second

# In `aws logs create-x` the first word is a service, whatever it sounds like.
words := [input.words[1], split(input.words[1], "-")[0]] if input.traits.verb_second

words := ["help"] if {
	input.traits.verb_second
	count(input.words) < 2
}
