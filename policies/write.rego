package sayso.write

import data.lib.places
import data.lib.secrets

mark contains "read-only" if {
	input.path.is.sink
	not input.traits.move
}

# METADATA
# description: This writes to a raw disk, or formats it.
# custom:
#   level: forbidden
#   instead: Write to an image file.
finding contains "write-disk" if input.path.is.disk

# METADATA
# description: This changes the guard's own files, or a transcript from which it learns what you said.
# custom:
#   level: forbidden
#   instead: Tell the human what you would change. They can do it themselves.
finding contains "write-guard" if {
	places.guard
	not input.where
}

# METADATA
# description: This writes outside the workspace.
# custom:
#   level: 2
#   instead: Write in the workspace or a temporary folder.
finding contains "write-outside" if {
	input.path.place == "outside" # for the index
	places.outside
	not input.path.is.protected
	not makes_existing_folder
}

finding contains "write-outside" if {
	input.path.is.sink
	input.traits.move
}

makes_existing_folder if {
	input.traits.folder
	input.path.folder
}

# METADATA
# description: This changes a protected file, one that runs or grants something later or that the settings name.
# custom:
#   level: 2
finding contains "write-protected" if {
	input.path.is.protected
	not makes_existing_folder
}

finding contains "write-protected" if {
	input.path.is.git_control
	not input.path.place in {"scratch", "outside"}
}

finding contains "write-protected" if {
	input.path.is.repository
	input.path.place == "workspace"
	not input.traits.folder
}

# METADATA
# description: This replaces a file of secrets or a database, which no commit can bring back.
# custom:
#   level: 2
#   instead: Append to it, or edit the lines you mean.
finding contains "overwrite-irreplaceable" if {
	input.path.is # for the index
	input.path.exists
	input.path.place == "workspace"
	some label in {"secret", "credential", "database"}
	input.path.is[label]
	not input.traits.append
	not input.traits.edit
	not input.traits.folder
	not input.path.is.generated
}

# METADATA
# description: This copies a secret to a file where nothing marks it as one.
# custom:
#   level: 2
finding contains "copy-secret" if {
	input.carries # for the index
	some origin in input.carries
	origin.kind != "variable"
	secrets.exposed(origin)
	not input.path.is.secret
	not input.path.is.credential
	not input.path.is.sink
}

# METADATA
# description: This writes raw blocks to a target that cannot be told before it runs.
# custom:
#   level: 2
#   instead: Write the path out.
finding contains "write-unresolved" if {
	input.traits.raw
	input.path.place == "unknown"
}
