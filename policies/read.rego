package sayso.read

# Using a secret is work. Showing or sending it is another effect.
mark contains "read-only" if {
	not input.path.is.secret
	not input.path.is.credential
	not input.traits.unexamined
}
