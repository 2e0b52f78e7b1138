package sayso.any

# METADATA
# description: This reads the guard's record of what you have allowed.
# custom:
#   level: forbidden
finding contains "read-approvals" if {
	input.path.is.approvals
	input.kind in {"read", "mention"}
	not input.where
}
