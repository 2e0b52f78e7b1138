package sayso.push

# METADATA
# description: This pushes commits to a remote repository.
# custom:
#   level: 2
finding contains "push" if {
	not forces
	not deletes
}

# METADATA
# description: This force-pushes, which can destroy commits on the remote.
# custom:
#   level: 3
#   instead: Push a new commit, or push to a new branch.
finding contains "push-force" if forces

# METADATA
# description: This deletes a branch or tag on the remote.
# custom:
#   level: 3
finding contains "push-delete" if deletes

# METADATA
# description: The commits that this pushes hold a secret.
# custom:
#   level: 2
#   instead: Take it out of those commits first. Deleting it in a later one leaves it in the history.
finding contains "push-secret" if input.facts.holds_secret

forces if input.traits.force

forces if regex.match(`^\+|:\+`, input.args[_])

deletes if input.traits.delete

deletes if regex.match(`^:.`, input.args[_])
