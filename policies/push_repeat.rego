package sayso.push

# A mark "repeatable RULE ACT" lets a standing yes or a plain request settle that rule's finding.
mark contains "repeatable push push" if {
	input.facts.own_remote
	not input.traits.elevated
	not input.facts.holds_secret
	not input.facts.unexamined
	every arg in input.args {
		is_plain(arg)
	}
}

# Any other option may skip a hook, send tags, or have the server merge.
is_plain(arg) if not startswith(arg, "-")

is_plain(arg) if arg in {"-u", "--set-upstream", "-q", "--quiet", "-v", "--verbose", "--progress", "--porcelain", "-C", "--no-pager"}
