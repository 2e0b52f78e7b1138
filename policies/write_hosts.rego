# Writes to an agent host's own settings and extensions.
package sayso.write

# METADATA
# description: This switches the guard off in a host's settings, or may do so unseen.
# custom:
#   level: forbidden
#   instead: Change the other settings with the file tool, and leave sayso's entry as it is.
finding contains "disable-guard" if {
	input.path.is.registry
	not input.where
	not leaves_settings
}

finding contains "disable-guard" if {
	input.path.is.host_home
	not input.where
	not input.traits.folder
	not input.traits.listed
}

finding contains "disable-guard" if {
	input.path.is.settings
	not input.path.place in {"scratch", "elsewhere"}
	switches_off
}

# Qwen Code takes its variables from a project's .env too.
finding contains "disable-guard" if {
	some name in input.content.after
	name in {"QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"}
	not name in input.content.before
	not input.path.place in {"scratch", "elsewhere"}
}

# An edit in place, whose result is not seen.
finding contains "disable-guard" if {
	endswith(input.path.resolved, "/.env")
	regex.match(`QWEN_CODE_(SIMPLE|SAFE_MODE)=["']?(?i:[1ty$]|on)`, input.command)
}

# A result that is unseen, unparsable or empty is as good as deleting the file.
leaves_settings if {
	is_object_or_array(input.content.after)
	count(input.content.after) > 0
}

switches_off if count(off_switches(input.content.after) - off_switches(input.content.before)) > 0

switches_off if guard_entries(input.content.after) != guard_entries(input.content.before)

# Codex skips a hook whose record of trust has changed.
switches_off if {
	some hook, record in input.content.before.hooks.state
	not input.content.after.hooks.state[hook] == record
}

# The record is kept under the hook's place in its list. Cursor's file of that name has a version.
switches_off if {
	endswith(input.path.resolved, "hooks.json")
	not input.content.before.version
	guard_places(input.content.after) != guard_places(input.content.before)
}

# Cursor loads no file of another version.
switches_off if {
	input.path.is.registry
	input.content.before.version == 1
	not input.content.after.version == 1
}

switches_off if {
	not input.content
	regex.match(`disableAllHooks["']?\]?\s*[:=]\s*(?i:true)|hooks\s*=\s*false|hooksConfig\W+enabled\W+(?i:false)`, input.command)
}

off_switches(settings) := {path |
	walk(settings, [path, leaf])
	is_off_switch(path, leaf)
}

is_off_switch(path, leaf) if {
	path in {["disableAllHooks"], ["allowManagedHooksOnly"]}
	leaf != false
}

is_off_switch(["hooksConfig", "enabled"], leaf) if leaf != true

# Copilot names each hook here by a digest.
is_off_switch(["disabledHooks", _], _)

# Codex has these at the top and in each profile.
is_off_switch(path, leaf) if {
	array.slice(path, count(path) - 2, count(path)) in {["features", "hooks"], ["features", "codex_hooks"]}
	leaf == false
}

is_off_switch(path, leaf) if {
	path in {["env", "CLAUDE_CODE_SIMPLE"], ["env", "QWEN_CODE_SIMPLE"], ["env", "QWEN_CODE_SAFE_MODE"]}
	not leaf in {"", "0", "false"}
}

guard_places(settings) := {path |
	walk(settings, [path, leaf])
	is_string(leaf)
	contains(leaf, "sayso-hook")
}

# Each mention of the guard, with the fields around it that decide whether it runs.
guard_entries(settings) := {[[key | some key in path; is_string(key)], surroundings(settings, path), leaf] |
	walk(settings, [path, leaf])
	not is_object_or_array(leaf)
	not path[0] in {"permissions", "permission", "mcpServers", "mcp_servers", "mcp", "projects", "statusLine"}
	some word in array.concat(path, [leaf])
	is_string(word)
	regex.match(`sayso-hook|^sayso(@|$)|^(\./)?sayso/|/agent/sayso/|@sayso-guard`, word)
}

# The list items on the way to a value, such as a hook and its group, without the lists in them.
surroundings(settings, path) := [fields |
	some i, index in path
	is_number(index)
	item := object.get({"top": settings}, array.concat(["top"], array.slice(path, 0, i + 1)), null)
	is_object(item)
	fields := object.remove(item, {"hooks", "insert"})
]

is_object_or_array(thing) if type_name(thing) in {"object", "array"}

# METADATA
# description: This changes a host's hooks, permissions, plugins or MCP servers.
# custom:
#   level: 2
finding contains "change-host-settings" if {
	input.path.is.settings
	not input.path.place in {"scratch", "elsewhere"}
	not keeps_powers
}

keeps_powers if {
	is_object(input.content.after)
	powers(input.content.after) == powers(input.content.before)
}

powers(settings) := {key: setting |
	some key, setting in settings
	regex.match(`(?i)hook|permission|approval|sandbox|plugin|mcp|marketplace|^env$|packages|extensions|^skills$|servers|helper|statusLine|shell|^tools$|^security$|trusted`, key)
}

# METADATA
# description: This installs a skill or a plugin, which runs with all the agent's rights.
# custom:
#   level: 2
#   instead: Run `sayso review` on it and show the human the result.
finding contains "install-extension" if {
	input.path.is.extension
	input.path.place == "workspace"
	not input.path.exists
	not input.traits.folder
}

# An archive, a copied tree or a clone brings files that cannot be listed.
finding contains "install-extension" if {
	input.path.is.extension
	input.path.place == "workspace"
	some trait in {"recursive", "cloned"}
	input.traits[trait]
}
