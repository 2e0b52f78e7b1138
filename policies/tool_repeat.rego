package sayso.tool

# See push_repeat.rego.
mark contains concat(" ", ["repeatable tool-change", tool_act]) if count(actions) == 0

# The whole name must say so: create_payment and create_or_update_file are no such tools.
tool_act := "tool-comment" if {
	is_named(`(create|add|post)_((issue|pr|pull_request|task|page|card)_)?(comment|reply)(_to_[a-z_]+)?`)
} else := "tool-issue" if {
	is_named(`create_(sub_)?(issue|ticket)`)
} else := "tool-create" if {
	is_named(`create_(task|page|note|card|document|draft|pull_request|merge_request)s?`)
}

# A tool's name may start with its service's, or have that after the verb.
is_named(pattern) if {
	regex.match(concat("", ["^", pattern, "$"]), concat("_", [word |
		some word in name
		not word in {"jira", "confluence", "linear", "notion", "github", "gitlab", "asana", "trello"}
	]))
}
