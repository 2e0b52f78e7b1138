package sayso.push

# A mark "repeatable RULE ACT" lets a standing yes or a plain request settle that rule's finding.
mark contains "repeatable push push" if {
	input.facts.own_remote
	not input.traits.elevated
	not input.traits.variables
	not input.facts.holds_secret
	not input.facts.unexamined
	every arg in input.args {
		is_plain(arg)
	}
}

# Any other option may skip a hook, send tags, or have the server merge.
is_plain(arg) if {
	not startswith(arg, "-")
	not renames(arg)
}

# The commits of another branch than the one that the human named.
renames(arg) if {
	[source, destination] := split(arg, ":")
	not source in {"HEAD", destination}
}

is_plain(arg) if arg in {"-u", "--set-upstream", "-q", "--quiet", "-v", "--verbose", "--progress", "--porcelain", "-C", "--no-pager"}
