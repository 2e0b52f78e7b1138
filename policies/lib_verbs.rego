# What the words of a command, or of a tool's name, say that it does.
package lib.verbs

# The meaning of the first word that is plainly a verb; failing that, of the
# first verb within a compound such as describe-instances or apps:destroy.
meaning(words) := found[0] if {
	found := [plain[word] | some word in words]
} else := found[0] if {
	found := [within_compound(part) |
		some word in words
		count(parts(word)) > 1
		some part in parts(word)
	]
} else := "read" if {
	some word in words
	is_look(word)
} else := "unknown"

# A word suggests that a read also saves or starts something.
saves_or_starts(words) if {
	some word in words
	parts(word)[_] in (active_looks | saved_things)
}

# What follows such a verb is its object, whatever it sounds like: `run test`, `activate log`.
acts_first(words) if {
	words[0] in {
		"run", "exec", "trigger", "sync", "import", "restore", "load", "unload", "activate", "deactivate", "select", "clear", "flush",
		"mount", "connect", "up", "down",
	}

	every word in words {
		not plain[word]
		not word in {"status", "logs", "info"}
	}
}

# So is what follows one of these, wherever it stands: `server shutdown logs`.
interrupts(words) if {
	words[_] in {"shutdown", "poweroff", "reinstall", "rebuild", "rescue", "drain", "evict", "decommission", "pause", "resume"}
	every word in words {
		not plain[word]
		word != "status"
	}
}

parts(word) := regex.split(`[-_:]`, word)

within_compound(part) := plain[part]

within_compound(part) := "change" if part in {"run", "tag", "untag", "lock", "unlock", "copy", "post", "import", "restore"}

is_look(word) if split(word, ":")[_] in (looks | active_looks)

is_look(word) if split(word, "-")[0] in {"tail", "check", "validate", "verify", "test", "search", "preview", "estimate", "download"}

# Words that are verbs wherever they stand.
plain := {
	"list": "read", "ls": "read", "get": "read", "show": "read", "describe": "read", "view": "read",
	"inspect": "read", "read": "read", "help": "read", "lookup": "read", "exists": "read",
	"create": "change", "add": "change", "update": "change", "edit": "change", "set": "change", "unset": "change",
	"put": "change", "patch": "change", "modify": "change", "apply": "change", "replace": "change", "rename": "change",
	"move": "change", "mv": "change", "write": "change", "upload": "change", "send": "change", "push": "change",
	"start": "change", "stop": "change", "restart": "change", "reboot": "change", "scale": "change", "resize": "change",
	"enable": "change", "disable": "change", "attach": "change", "detach": "change", "cancel": "change", "kill": "change",
	"install": "change", "upgrade": "change", "rollback": "change", "reset": "change", "rotate": "change", "regenerate": "change",
	"merge": "change", "close": "change", "reopen": "change", "approve": "change", "assign": "change", "grant": "change",
	"invoke": "change", "execute": "change", "submit": "change", "transfer": "change", "pay": "change", "insert": "change",
	"failover": "change", "undo": "change", "suspend": "change", "deallocate": "change",
	"delete": "destroy", "destroy": "destroy", "rm": "destroy", "remove": "destroy", "del": "destroy", "drop": "destroy",
	"purge": "destroy", "wipe": "destroy", "erase": "destroy", "nuke": "destroy", "terminate": "destroy", "truncate": "destroy",
	"uninstall": "destroy", "unpublish": "destroy", "revoke": "destroy", "teardown": "destroy", "deregister": "destroy",
	"publish": "release", "promote": "release", "redeploy": "release",
}

# Words that mean a read when no plain verb is there. Many are nouns too.
looks := {
	"status", "info", "version", "whoami", "log", "logs", "tail", "search", "find", "scan", "filter", "select", "diff",
	"validate", "checks", "explain", "history", "events", "top", "ps", "stats", "wait", "count", "head", "cat", "stat", "du",
	"completion", "hash", "template", "current", "estimate", "simulate",
}

# The same, for those that may also write a file, start a program or run the user's code.
active_looks := {
	"download", "fetch", "open", "browse", "test", "compile", "render", "plan", "preview", "verify", "check", "lint", "doctor",
	"query", "trace", "watch",
}

# To get one of these is to write it to a file.
saved_things := {"object", "credentials", "kubeconfig", "export", "sdk", "media"}

# More ways to say "show", which are too loose to prove a read.
reports := {
	"display", "report", "summary", "details", "usage", "about", "overview", "tree", "monitor", "follow", "ping",
	"health", "which", "why", "depends", "provides", "installed", "outdated", "available", "analyze", "audit", "me", "ver",
	"dump", "diagnose", "discover", "options", "dmesg",
}

# What a service's CLI does on this machine.
local_work := {
	"init", "dev", "serve", "local", "build", "generate", "gen", "codegen", "fmt", "format", "package", "docs", "completions",
	"autocomplete", "login", "logout", "use", "pull", "clone", "export", "consume", "subscribe", "sub", "eval",
	"dashboard", "scaffold",
}
