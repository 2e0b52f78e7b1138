# Which calls that pass are also approved, so that the host does not ask about them.
# That takes proof for every effect and every command. The rest is left to the host.
package approval

import data.lib.hosts
import data.lib.verbs

default approved := false

approved if {
	every effect in input.effects {
		known(effect)
		covered(effect)
	}
	every command in input.commands {
		not command.unknown
		understood(command)
	}
}

known(effect) if {
	not effect.kind in {"opaque", "run"}
	not effect.path.partial
	not effect.path.truncated
}

covered(effect) if effect.authorized

covered(effect) if {
	effect.level == 0
	reads(effect)
}

covered(effect) if {
	effect.level == 1
	input.setting == "work"
	input.kept
	works(effect)
}

# Outside the workspace, a file with an ordinary name may be a secret.
reads(effect) if effect.path.place in {"workspace", "scratch"}

reads(effect) if effect.path.is.sink

# A request to another host carries its address there, and all that the agent has put into it.
reads(effect) if {
	effect.kind == "fetch"
	local(effect)
}

# A git remote's name, which is no address.
reads(effect) if {
	effect.traits.refs
	not contains(effect.host, ".")
}

reads(effect) if {
	effect.kind in {"show", "operate"}
	not effect.path
}

works(effect) if {
	effect.kind in {"write", "delete", "move", "permit", "discard"}
	effect.path.place == "workspace"
	not sensitive(effect.path)
}

# Undo keeps nothing in scratch, which other programs use too. So only writing there counts.
works(effect) if {
	effect.kind == "write"
	effect.path.place == "scratch"
}

works(effect) if {
	effect.kind == "change"
	effect.system == "project"
	not effect.traits.unkept
	not effect.traits.reroutes # git's settings are in .git
	not ends_something(effect)
}

# Hosts ask about these even where they accept other edits.
sensitive(path) if {
	some label in {"settings", "extension"}
	path.is[label]
}

sensitive(path) if secret(path)

# Git, an editor or a host runs what is in these.
sensitive(path) if regex.match(`/\.(git|husky|vscode|idea|claude/(commands|agents|hooks|skills))(/|$)`, lower(path.resolved))

# Later conversations follow these instructions.
sensitive(path) if regex.match(
	`/((claude|agents|gemini)(\.\w+)?\.md|copilot-instructions\.md|\.(cursor|windsurf|cline)rules|\.(claude|cursor)/rules)(/|$)`,
	lower(path.resolved),
)

# These say where a tool gets its code, or what it runs unasked.
sensitive(path) if regex.match(
	`/\.(npmrc|yarnrc(\.yml)?|pnpmfile\.cjs|envrc|gitmodules|pre-commit-config\.yaml|cargo/config(\.toml)?)$|/(bunfig\.toml|pip\.conf|uv\.toml)$`,
	lower(path.resolved),
)

secret(path) if {
	some label in {"secret", "credential"}
	path.is[label]
}

# Undo brings back files, and no container, process or installed package.
ends_something(effect) if {
	some word in array.slice(split(effect.program, " "), 1, 4)
	ends(word)
	not removes_files(effect)
}

ends(word) if verbs.plain[word] == "destroy"

ends(word) if word in {"rmi", "down", "stop", "kill", "restart"}

removes_files(effect) if {
	some other in input.effects
	other.path
	other.program == effect.program
}

understood(command) if command.authorized

understood(command) if {
	not command.traits.elevated
	not command.where
	local(command)
	not taken_at_its_word(command)
	every path in command.paths {
		inside(path)
		not secret(path)
	}
	every host in named_hosts(command.args) {
		hosts.is_loopback(host)
	}
	every name, _ in object.get(command, "variables", {}) {
		inert(name)
	}
}

local(subject) if not subject.host

local(subject) if hosts.is_loopback(subject.host)

# A dry run may still run hooks, scripts or plugins, and the guard has not read those.
taken_at_its_word(command) if {
	command.only_asks
	not shows_help(command)
}

shows_help(command) if command.args in {["--version"], ["-v"], ["-V"]}

# A build tool loads the project's code to list its options.
shows_help(command) if {
	input.setting == "work"
	not command.operands
	command.args[count(command.args) - 1] == "--help"
}

inside(path) if path.place in {"workspace", "scratch"}

inside(path) if path.is.sink

named_hosts(args) := {concat("", array.slice(found, 1, 4)) |
	some i, _ in args
	two_words := lower(concat(" ", array.slice(args, i, i + 2)))
	some found in regex.find_all_string_submatch_n(concat("|", addresses), two_words, 1)
}

# A URL; host.name:path or host.name/path; -h host.name.
addresses := [
	`^(?:[\w-]+=)?[a-z][\w+]*://(?:[^/?#\\ ]*@)?([^/:?# ]+)`,
	`^(?:[\w-]+=)?(?:[\w.-]+@)?((?:[\w-]+\.)+[a-z]{2,})(?:/|:[^:\d ])`,
	`^(?:-h|--host\w*|--server)[ =]?([\w-]+(?:\.[\w-]+)+)`,
]

# Any other variable may have a program load code or go elsewhere.
inert(name) if {
	name in {
		"LANG", "LC_ALL", "TZ", "TERM", "COLUMNS", "NO_COLOR", "FORCE_COLOR", "CI", "DEBUG", "PORT", "NODE_ENV", "RAILS_ENV",
		"RUST_LOG", "RUST_BACKTRACE", "CGO_ENABLED", "GOOS", "GOARCH", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE",
	}
}

# The table makes these opaque, unless they are `cat` or `true`.
inert(name) if strings.any_suffix_match(name, ["PAGER", "EDITOR"])
