# MCP tools, and plugins' tools, judged by their names and by the arguments that name an action.
package sayso.tool

import data.lib.verbs

# METADATA
# description: This tool's name, or the action that it is given, says that it changes, sends or deletes something.
# custom:
#   level: 2
finding contains "tool-change" if {
	not local
	changes
}

changes if {
	says_change(name)
	not only_runs_code
}

changes if {
	hints_at_change(name)
	not told_to_read
}

changes if says_change(actions[_])

changes if hints_at_change(actions[_])

says_change(words) if verbs.meaning(words) in {"change", "destroy", "release"}

# One name can hold two verbs, as in get_or_create_user.
says_change(words) if {
	some i, word in words
	word in {"and", "or"}
	verbs.plain[words[i + 1]] != "read"
}

# Many of these are nouns too, so they count only when no plain verb is there.
hints_at_change(words) if {
	verbs.meaning(words) == "unknown"
	some word in words
	word in {
		"comment", "reply", "post", "deploy", "save", "archive", "trash", "share", "invite", "refund", "charge", "purchase",
		"buy", "book", "schedule", "trigger", "rerun", "transition", "fork", "upsert", "forward", "tweet", "mark", "manage",
		"dismiss", "star", "unstar", "pause", "resume", "void", "flush", "flushall", "flushdb", "clear", "accept", "decline",
	}
}

told_to_read if verbs.meaning(actions[_]) == "read"

# The name says no more than that code runs, and the code has effects of its own.
only_runs_code if {
	input.traits.runs
	some i, verb in name
	verb in {"execute", "exec", "run", "start", "invoke"}
	not says_change(array.slice(name, 0, i))
	every word in array.slice(name, i + 1, count(name)) {
		word in {
			"code", "script", "file", "cell", "command", "commands", "cmd", "process", "batch", "in", "terminal",
			"shell", "bash", "powershell", "python", "js", "javascript", "typescript", "sql", "query", "statement",
		}
	}
}

# Tools that work on the agent's own browser, notes or editor.
local if regex.match(concat("|", local_tools), lower(input.name))

local_tools := [
	`browser([^a-z]|mcp|$)`, "playwright", "puppeteer", "chrome", "devtools",
	`memory([^a-z]|mcp|$)`, "thinking", `todo_?write`,
	"serena", `(^|[/_])ide/`,
]

name := words_of(regex.replace(input.name, `^.*/`, ""))

actions contains words_of(action) if some action in input.words

words_of(text) := regex.split(`[^a-z0-9]+`, lower(regex.replace(text, `([a-z])([A-Z])`, "${1}_${2}")))
