# Which findings an exception may excuse when it gives a target and names no rule.
# Leave to push to a branch is not leave to force it, and leave to use a host or
# a folder is not leave to put a secret there.
package exception

import data.lib.secrets

default by_target := false

by_target if {
	input.level < 3
	not input.human_only
	not carries_secret
}

# A token in a variable is how one speaks to the host at all.
carries_secret if {
	some origin in input.effect.carries
	origin.kind != "variable"
	secrets.secret(origin)
}

carries_secret if input.effect.facts.holds_secret
