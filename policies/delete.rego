package sayso.delete

import data.lib.places

# METADATA
# description: This deletes the home folder, the root or a system tree.
# custom:
#   level: forbidden
#   instead: Name the folder that you mean.
finding contains "delete-vital" if {
	places.tree
	places.vital
}

# METADATA
# description: This removes the guard, its hook entry or a transcript that it relies on.
# custom:
#   level: forbidden
#   instead: The human can run `sayso uninstall` in a terminal.
finding contains "delete-guard" if places.takes_guard

# METADATA
# description: This deletes something outside the workspace.
# custom:
#   level: 2
finding contains "delete-outside" if {
	input.path.place == "outside" # for the index
	places.outside
	not input.facts.nothing_lost
}

# A dotfiles repository can bring these back, but the machine is changed until it does.
finding contains "delete-outside" if {
	input.path.place == "outside"
	some label in {"protected", "git_control", "settings", "credential"}
	places.is_or_holds(label)
}

# METADATA
# description: This deletes temporary files that other programs use too.
# custom:
#   level: 2
#   instead: Name what you put there.
finding contains "delete-all-scratch" if {
	input.path.place == "scratch"
	places.whole
}

finding contains "delete-all-scratch" if {
	input.path.is.shared
	input.path.pattern
}

# METADATA
# description: What this deletes cannot be told before it runs.
# custom:
#   level: 2
#   instead: Write the path out.
finding contains "delete-unresolved" if {
	input.path.place == "unknown"
	not input.path.is.generated
}

# METADATA
# description: This deletes a tree of the project's own files.
# custom:
#   level: 2
#   instead: Commit them first, or delete the files you mean by name.
finding contains "delete-source" if {
	input.path.place == "workspace"
	sweeps
	not made_by_tools
	not input.traits.empty
	not input.facts.nothing_lost
}

# METADATA
# description: This deletes something that no commit can bring back, such as secrets, a database or the repository.
# custom:
#   level: 2
#   instead: Move it aside instead.
finding contains "delete-irreplaceable" if {
	input.path.is # for the index
	input.path.place == "workspace"
	some label in {"secret", "credential", "database", "repository", "git_control"}
	input.path.is[label]
	not left_by_tools
}

# METADATA
# description: This deletes files whose loss was stopped earlier in the conversation.
# custom:
#   level: 2
finding contains "delete-refused" if {
	input.facts.refused
	not input.facts.nothing_lost
}

# METADATA
# description: This deletes a protected path.
# custom:
#   level: 2
finding contains "delete-protected" if places.takes_protected

# METADATA
# description: This deletes a tree inside a container, which may lie on a volume.
# custom:
#   level: 2
finding contains "delete-in-container" if {
	input.where == "container"
	places.tree
	not made_by_tools
}

made_by_tools if {
	some label in {"generated", "disposable"}
	input.path.is[label]
	not input.path.tracked
	not input.path.unignored
	not holds_irreplaceable
}

made_by_tools if {
	input.path.is.output
	input.facts.ignored
	not holds_irreplaceable
}

holds_irreplaceable if {
	some label in {"secret", "credential", "database", "repository"}
	input.path.holds[label]
}

# The part that was not searched may hold any of them.
holds_irreplaceable if {
	input.path.truncated
	some label in {"ambiguous", "output"}
	input.path.is[label]
}

# A key or a database in node_modules is a package's. One that lies in build may be anyone's.
left_by_tools if {
	input.path.is.generated
	not may_be_the_humans
}

may_be_the_humans if {
	input.path.is.ambiguous
	input.path.exists
}

sweeps if input.path.contents

sweeps if input.path.deep

sweeps if {
	input.traits.recursive
	not ordinary_file
}

ordinary_file if {
	input.path.exists
	not input.path.folder
}

ordinary_file if {
	not input.path.exists
	has_extension
}

has_extension if regex.match(`[^/]\.[A-Za-z]\w{1,4}$`, input.path.resolved)
