package sayso.write

# METADATA
# description: This replaces a file whose loss was stopped earlier in the conversation.
# custom:
#   level: 2
#   instead: Edit the lines you mean, and keep the rest.
finding contains "overwrite-refused" if {
	input.facts.refused
	not input.facts.nothing_lost
}
