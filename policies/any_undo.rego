package sayso.any

# METADATA
# description: This would destroy a file of which undo could keep no copy.
# custom:
#   level: 2
#   instead: Move the file aside first.
finding contains "cannot-undo" if {
	input.facts.not_kept
	destroys_whole_file
	not input.path.is.generated
}

destroys_whole_file if input.kind == "delete"

destroys_whole_file if {
	input.kind == "write"
	not input.path.folder
	not input.traits.edit
	not input.traits.append
}

# METADATA
# description: This reads the undo store, which holds copies of your files and secrets.
# custom:
#   level: forbidden
#   instead: Search a narrower folder. To get a file back, tell the human, who can run `sayso undo`.
finding contains "read-undo-store" if {
	input.path.is.undo_store
	input.kind in {"read", "mention"}
	not input.where
}
