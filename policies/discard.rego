package sayso.discard

# A switch or a merge seldom loses anything, so it takes proof of a loss to stop one.
mark contains "needs-facts" if input.traits.routine

loses_nothing if input.facts.nothing_lost

loses_nothing if {
	input.traits.routine
	not input.facts.loss
	not moves_unseen_branch
}

# Git cannot be asked about another repository than the working folder's.
moves_unseen_branch if {
	input.traits.redirected
	input.traits.branch
	not safe_refspec
}

safe_refspec if {
	input.traits.refspec
	not input.traits.force
	not contains(input.name, "+")
}

# METADATA
# description: This puts an older version in the place of the guard's files, or of the settings that hold its hook entry.
# custom:
#   level: forbidden
#   instead: Change the other settings with the file tool, and leave sayso's entry as it is.
finding contains "discard-guard" if {
	not input.where
	some label in {"guard", "registry"}
	input.path.is[label]
}

# METADATA
# description: This discards work that no commit holds.
# custom:
#   level: 2
#   instead: Commit it or `git stash` it first.
finding contains "discard-work" if {
	not input.traits.branch
	not input.traits.stash
	not input.traits.history
	not names_branch
	not loses_nothing
}

# `git checkout WORD` switches branches unless WORD is a path.
names_branch if {
	input.traits.ambiguous
	not input.path.exists
	not input.path.pattern
	not regex.match(`\.([a-wyz]|[A-Za-z][A-Za-z0-9]{1,6})$|/$|^[.:]/|[*]`, input.name)
}

# METADATA
# description: This deletes or moves a branch, a tag or a stash, and loses whatever only that holds.
# custom:
#   level: 2
#   instead: "`git branch -d` deletes only what is merged, and `git stash pop` keeps the changes."
finding contains "discard-ref" if {
	some trait in {"branch", "stash"}
	input.traits[trait]
	not loses_nothing
}

# METADATA
# description: This rewrites history, or destroys the means to recover it.
# custom:
#   level: 3
#   instead: Work on a fresh clone.
finding contains "rewrite-history" if input.traits.history
