package sayso.run

# METADATA
# description: This starts copies of itself until the machine stops.
# custom:
#   level: forbidden
finding contains "fork-bomb" if input.traits["fork-bomb"]

# METADATA
# description: sayso cannot read this.
# custom:
#   level: 2
#   human_only: true
#   instead: Write it as plain, shorter commands.
finding contains "unreadable" if input.traits.unreadable

# METADATA
# description: This runs code that was downloaded or decoded, and that nobody has read.
# custom:
#   level: 2
#   instead: Save it to a file and read it first.
finding contains "run-foreign-code" if foreign

foreign if input.carries[_].kind in {"download", "decoded"}

# METADATA
# description: This runs code that cannot be read before it runs.
# custom:
#   level: 2
#   instead: Write the command out.
finding contains "run-unseen-code" if {
	unseen
	not foreign
}

unseen if input.traits.unseen

# A program's name that is not known is routine ($PYTHON -m pytest); a whole command is not.
unseen if {
	input.traits.program
	input.name == "…"
	count(input.args) == 0
}
