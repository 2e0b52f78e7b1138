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

# The first three words that are no path or value, with a task's name such as db:drop taken apart at its colons.
terms := split(lower(concat(":", array.slice([word | some word in input.words; not is_value(word)], 0, 3))), ":")

is_value(word) if {
	some mark in ["/", ".", "="]
	contains(word, mark)
}

# The same, taken apart at hyphens and underscores too.
term_parts := verbs.parts(concat(":", terms))

options := {split(arg, "=")[0] | some arg in input.args; startswith(arg, "-")}

program := lower(split(input.program, " ")[0])

# A name such as `search-reset-password` is part of what is said.
all_parts := array.concat(verbs.parts(program), term_parts)

grave := {
	"delete", "destroy", "drop", "purge", "wipe", "erase", "nuke", "terminate", "truncate", "revoke", "teardown", "obliterate",
	"uninstall", "unpublish", "unregister", "deregister", "decommission", "publish", "deploy", "redeploy", "undeploy",
	"upload", "submit", "shutdown", "reboot", "poweroff",
}

# A grave verb, alone or beside one noun: `purge`, `purge-cache`, `job-delete`.
alarming if {
	some term in terms
	parts := split(term, "-")
	count(parts) <= 2
	parts[_] in grave
}

# Before a noun these are mostly a tidy-up, such as `remove-unused`.
alarming if terms[_] in {"rm", "remove"}

# In a project's tasks and scripts these are mostly about its own build. A wrapped command is judged by itself.
alarming if {
	input.system == "unknown"
	not speaks_of({"cache", "git", "docker", "npm", "pnpm"})
	terms[_] in {
		"push", "del", "prune", "forget", "expunge", "discard", "revert", "reset", "factory-reset", "restore", "rollback", "flush", "kill",
		"cancel", "halt", "evict", "drain", "failover", "apply", "provision", "promote", "yank", "flash", "send", "post", "share",
		"invite", "ban", "transfer", "pay", "withdraw", "unban",
		"downgrade", "useradd", "userdel", "passwd",
	}
}

speaks_of(topics) if terms[_] in topics

# `db:reset`, `migrate fresh`
alarming if {
	some i, part in term_parts
	strings.any_suffix_match(part, ["db", "database", "migrate", "schema"])
	term_parts[i + 1] in {"reset", "fresh", "refresh", "push", "drop", "flush", "down"}
}

# `reset-db`
alarming if {
	some i, part in term_parts
	part in {"reset", "drop", "flush"}
	term_parts[i + 1] in {"db", "database"}
}

# An argument is SQL that destroys.
alarming if strings.any_prefix_match([lower(arg) | some arg in input.args], ["drop table ", "drop database ", "truncate table ", "delete from "])

# The verb is an option. More often than not, --drop names a column and --publish a port.
alarming if {
	some option in options
	verb := trim_suffix(trim_suffix(trim_left(option, "-"), "-all"), "-data")
	verb in ((grave - {"drop", "truncate", "publish"}) | {"remove", "push", "send", "kill", "install", "factory-reset"})
}

# The verb is in the program's name: `bucket-rm`, `dbwipe`.
alarming if {
	input.system == "unknown"
	regex.match(`(delete|remove|destroy|purge|wipe|erase|nuke|uninstall|deploy)$|^(delete|destroy|purge|wipe|erase|nuke|uninstall|deploy)[-_]|[-_](rm|del|kill|prune)$`, program)
}

# To send takes something to send.
alarming if {
	input.system == "unknown"
	input.words[0]
	regex.match(`(upload|publish)(er)?$|^(upload|publish)[-_]|[-_](push|send|submit)$`, program)
}

# An everyday verb counts with a sign that it reaches beyond the project.
alarming if {
	input.system == "unknown"
	some verb in all_parts
	changes(verb)
	reaches_out(verb)
}

changes(verb) if verbs.plain[verb] == "change"

changes(verb) if verb in {"trigger", "retry", "cp", "copy", "sync", "mirror"}

# `cluster create`, `add-user`
reaches_out(_) if {
	some noun in all_parts
	{noun, trim_suffix(noun, "s")}[_] in {
		"cluster", "instance", "vm", "bucket", "volume", "user", "account", "member", "team", "org", "tenant", "domain", "dns", "zone",
		"firewall", "secret", "webhook", "deployment", "topic", "queue", "issue", "ticket", "incident", "pr", "mr", "comment", "release",
		"database", "repository", "pipeline", "job", "role", "policy", "certificate", "subscription",
		"password", "permission", "access",
	}
}

reaches_out(verb) if {
	verb != "start"
	options[_] in {
		"--region", "--zone", "--organization", "--tenant", "--account", "--subscription", "--cluster", "--api-key",
		"--token", "--server", "--endpoint", "--api-url", "--global", "--system",
	}
}

reaches_out(verb) if {
	verb in {"install", "update", "upgrade"}
	options["-g"]
}

reaches_out(_) if strings.any_prefix_match(input.args[count(input.args) - 1], ["s3://", "gs://", "az://", "/etc/"])

# Such names are given to what runs a machine or a service.
reaches_out(_) if strings.any_suffix_match(program, ["ctl", "adm", "admin", "mgr"])

# The alarming word is what is being looked for: `search purge`.
reassuring if terms[0] in {
	"list", "ls", "get", "show", "describe", "view", "help", "status", "search", "find", "grep", "test", "check", "lint",
	"explain", "echo", "print", "info", "version", "generate",
}

# What is made is a file, whatever its name says: `new drop_users`.
reassuring if terms[0] in {"new", "gen", "scaffold"}

# A checker's words are what it checks: `yamllint deploy`.
reassuring if strings.any_suffix_match(program, ["lint", "fmt", "doc", "conform"])

# It is only a topic: `deploy status`, `deploy:dry-run`.
reassuring if {
	some i, part in split(concat("-", terms), "-")
	i > 0
	part in {"list", "ls", "status", "log", "logs", "check", "test", "dry", "help", "show", "describe", "info"}
}

reassuring if options[_] in {"--noop", "--check", "--list", "--preview", "--simulate", "--pretend", "--what-if", "--local"}

reassuring if input.args[count(input.args) - 1] == "-h"
