# What several kinds of effect ask about the path they act on.
package lib.places

# The effect reaches everything beneath the path.
tree if input.traits.recursive

tree if input.path.deep

# Home or a system tree, on a machine that outlives the command.
vital if {
	is_or_holds("vital")
	not input.path.partial
	not input.traits.empty
	not input.where == "container"
}

is_or_holds(label) if input.path.is[label]

is_or_holds(label) if input.path.holds[label]

outside if {
	input.path.place == "outside"
	not input.path.is.sink
}

# Removing this path removes the guard, its hook entry or a transcript.
takes_guard if {
	not input.where
	some label in {"guard", "registry"}
	reaches(label)
}

takes_guard if {
	not input.where
	guard
}

# One of the guard's own files.
guard if input.path.is.guard

guard if {
	input.path.is.project_guard
	input.path.place != "scratch"
}

# The guard's programs by name, wherever on the PATH they may be.
guard if {
	input.path.place in {"unknown", "outside"}
	not input.path.folder
	strings.any_suffix_match(trim_suffix(input.path.resolved, ".exe"), {"/bin/sayso", "/bin/sayso-hook"})
}

reaches(label) if input.path.is[label]

reaches(label) if {
	input.path.holds[label]
	not is_or_holds("vital")
}

# The whole of the workspace or of a scratch folder, or a folder around the workspace.
whole if input.path.top

whole if input.path.holds.workspace

# Removing this path removes a protected one, from a place where that would otherwise be routine.
takes_protected if {
	input.path.is.protected
	input.path.place in {"workspace", "scratch"}
}

takes_protected if {
	input.path.holds.protected
	input.path.place in {"workspace", "scratch"}
	some flag in ["folder", "contents", "pattern"]
	input.path[flag]
}
