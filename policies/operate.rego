# The big CLIs of clusters, clouds and services, which are judged by their verbs.
package sayso.operate

import data.lib.verbs

# METADATA
# description: This changes something on a remote system.
# custom:
#   level: 2
finding contains "operate-change" if {
	meaning in {"change", "unknown"}
	input.system != "machine"
}

# METADATA
# description: This deletes something on a remote system.
# custom:
#   level: 3
finding contains "operate-destroy" if {
	meaning == "destroy"
	input.system != "machine"
}

# METADATA
# description: This changes the machine, its services, its devices or its installed software.
# custom:
#   level: 2
finding contains "operate-machine" if {
	meaning in {"change", "unknown", "destroy"}
	input.system == "machine"
	not input.where == "container"
}

# METADATA
# description: This publishes or deploys, which cannot be taken back.
# custom:
#   level: 3
finding contains "operate-release" if meaning == "release"

# METADATA
# description: This seems to show a secret that a service keeps.
# custom:
#   level: 2
finding contains "operate-secret" if {
	input.traits.conventional
	parts := verbs.parts(concat(":", array.slice(words, 0, 3)))
	parts[_] in {"secret", "secrets", "password", "credentials", "token", "kubeconfig"}
	parts[_] in {"get", "show", "print", "export", "dump", "view"}
}

mark contains "read-only" if {
	meaning == "help"
	not input.traits.conventional
}

# A guess is enough to let a command pass, but it proves nothing.
mark contains "read-only" if {
	meaning == "read"
	not input.traits.conventional
	not verbs.saves_or_starts(words)
	not has_side_option
}

meaning := "unlisted" if {
	unlisted
} else := "probably harmless" if {
	input.traits.observes
} else := "help" if {
	shows_help
} else := "probably help" if {
	input.args[count(input.args) - 1] == "-h"
} else := "change" if {
	input.traits.conventional
	verbs.acts_first(words)
} else := "change" if {
	verbs.interrupts(words)
} else := verbs.meaning(words) if {
	verbs.meaning(words) != "unknown"
} else := "release" if {
	"deploy" in words
} else := "probably a list" if {
	names_a_list
} else := "probably harmless" if {
	sounds_harmless
} else := "unknown"

# In `aws logs create-x` the first word is a service, whatever it sounds like.
words := [input.words[1], split(input.words[1], "-")[0]] if {
	input.traits.verb_second
} else := [lower(word) | some i, word in input.words; not is_name(i, lower(word))]

# In the place of a verb's object these name a machine or a stage: `server rescue test`, `pause dev`.
is_name(i, word) if {
	word in {"test", "dev", "local", "preview", "docs", "dashboard"}
	i >= first_object
}

first_object := 1 if input.traits.conventional

else := 2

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

sounds_harmless if {
	not input.traits.verb_second
	words[count(words) - 1] in verbs.reports
}

sounds_harmless if {
	input.traits.conventional
	array.slice(words, 0, 2)[_] in verbs.reports
}

# `cluster_status`
sounds_harmless if {
	input.traits.conventional
	strings.any_suffix_match(words[0], ["-status", "_status", "-info"])
}

sounds_harmless if {
	input.traits.conventional
	count(words) == 1
	is_plural(words[0])
}

sounds_harmless if {
	input.traits.conventional
	input.system != "machine"
	array.slice(words, 0, 2)[_] in verbs.local_work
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
