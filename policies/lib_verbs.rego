# What the words of a command, or of a tool's name, say that it does.
package lib.verbs

# The meaning of the first word that is plainly a verb; failing that, of the
# first verb within a compound such as describe-instances or apps:destroy.
meaning(words) := found[0] if {
	found := [plain[word] | some word in words]
	count(found) > 0
} else := found[0] if {
	found := [within_compound(part) |
		some word in words
		parts := regex.split(`[-_:]`, word)
		count(parts) > 1
		some part in parts
	]
	count(found) > 0
} else := "read" if {
	some word in words
	some part in split(word, ":")
	part in looks
} else := "read" if {
	regex.match(`(^| )(tail|check|validate|verify|test|search|preview|estimate|download)-`, concat(" ", words))
} else := "unknown"

within_compound(part) := plain[part]

within_compound(part) := "change" if part in {"run", "tag", "untag", "lock", "unlock", "copy", "post", "import", "restore"}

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
	"delete": "destroy", "destroy": "destroy", "rm": "destroy", "remove": "destroy", "del": "destroy", "drop": "destroy",
	"purge": "destroy", "wipe": "destroy", "erase": "destroy", "nuke": "destroy", "terminate": "destroy", "truncate": "destroy",
	"uninstall": "destroy", "unpublish": "destroy", "revoke": "destroy", "teardown": "destroy", "deregister": "destroy",
	"publish": "release", "promote": "release", "redeploy": "release",
}

# Words that mean a read when no plain verb is there. Many are nouns too.
looks := {
	"status", "info", "version", "whoami", "log", "logs", "tail", "search", "find", "query", "scan", "filter", "select",
	"diff", "plan", "preview", "validate", "verify", "check", "checks", "lint", "doctor", "explain", "history", "events",
	"top", "ps", "stats", "watch", "wait", "count", "head", "cat", "stat", "du", "download", "fetch", "browse", "open",
	"completion", "compile", "trace", "hash", "test", "template", "render", "current", "estimate", "simulate",
}

# Words among which a read of the remote system is more than a look.
active_looks := {"download", "fetch", "open", "browse", "test", "compile", "render", "plan", "object", "credentials", "kubeconfig"}
