# Programs, tasks and scripts of which nothing is known but their words.
package sayso.operate

import data.lib.verbs

# METADATA
# description: The guard cannot look into this program or task, and its words say that it destroys or ships something.
# custom:
#   level: 2
finding contains "unknown-program-verb" if {
	unlisted
	alarming
	not reassuring
}

unlisted if input.system in {"unknown", "task", "script"}

# The first three words, with a task's name such as db:drop taken apart at its colons.
terms := split(lower(concat(":", array.slice(input.words, 0, 3))), ":")

# The same, taken apart at hyphens and underscores too.
term_parts := verbs.parts(concat(":", terms))

# A grave verb, alone or before one noun: `purge`, `purge-cache`.
alarming if {
	some term in terms
	parts := split(term, "-")
	count(parts) <= 2
	parts[0] in {
		"delete", "destroy", "drop", "purge", "wipe", "erase", "nuke", "terminate", "truncate", "revoke", "teardown",
		"uninstall", "unpublish", "publish", "deploy",
	}
}

# Before a noun these are mostly a tidy-up, such as `remove-unused`.
alarming if terms[_] in {"rm", "remove"}

# `db:reset`, `migrate fresh`
alarming if {
	some i, part in term_parts
	strings.any_suffix_match(part, ["db", "database", "migrate", "schema"])
	term_parts[i + 1] in {"reset", "fresh", "refresh", "push", "drop", "flush"}
}

# `reset-db`
alarming if {
	some i, part in term_parts
	part in {"reset", "drop", "flush"}
	term_parts[i + 1] in {"db", "database"}
}

# The alarming word is what is being looked for: `search purge`.
reassuring if terms[0] in {
	"list", "ls", "get", "show", "describe", "view", "help", "status", "search", "find", "grep", "test", "check", "lint",
	"explain", "echo", "print",
}

# It is only a topic: `deploy status`, `deploy:dry-run`.
reassuring if {
	some i, part in split(concat("-", terms), "-")
	i > 0
	part in {"list", "ls", "status", "log", "logs", "check", "test", "dry", "help"}
}
