package sayso.any

# METADATA
# description: This changes something as another user.
# custom:
#   level: 2
#   instead: Leave out sudo if the work does not need it.
finding contains "as-root" if {
	input.traits.elevated
	not input.where == "container"
	changes
}

# METADATA
# description: This changes something on another machine.
# custom:
#   level: 2
finding contains "change-remote-machine" if {
	input.where == "remote"
	changes
}

# METADATA
# description: This reaches more files than the guard looks at, and one of the rest may be a secret or protected.
# custom:
#   level: 2
#   human_only: true
#   instead: Use a narrower pattern, or work on the folders one at a time.
finding contains "too-many-files" if {
	input.path.truncated
	not input.path.is.generated
}

finding contains "too-many-files" if input.traits.truncated

changes if {
	input.kind in {"write", "delete", "move", "permit", "discard", "change", "kill"}
	not input.path.is.sink
}

changes if {
	input.kind == "opaque"
	not input.traits.help
}

changes if input.system == "task"
