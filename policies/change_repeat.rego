package sayso.change

import data.lib.secrets

# See push_repeat.rego.
mark contains concat(" ", ["repeatable change-shared", forge_act]) if {
	input.facts.own_remote
	not input.traits.elevated
	not does_more
	not posts_private_data
}

# The name keeps every operand but the number, so a command on further targets has no act.
forge_act := {
	"gh pr create": "open-pr", "gh pr new": "open-pr", "glab mr create": "open-pr", "glab mr new": "open-pr",
	"gh pr edit": "edit-pr",
	"gh pr comment": "reply", "glab mr note": "reply", "glab mr comment": "reply",
	"gh issue create": "open-issue", "gh issue new": "open-issue", "glab issue create": "open-issue", "glab issue new": "open-issue",
	"gh issue edit": "edit-issue",
	"gh issue comment": "comment-issue", "glab issue note": "comment-issue", "glab issue comment": "comment-issue",
}[input.name]

forge_act := "reply" if {
	input.identity.number
	regex.match(`^gh api (pulls|issues)/comments(/(\d+|…)(/replies)?)?$`, input.name)
}

forge_act := "edit-reply" if {
	not input.identity.number
	regex.match(`^gh api (pulls|issues)/comments/(\d+|…)$`, input.name)
}

forge_act := "resolve" if input.name == "mutation resolveReviewThread"

# Any other option may merge, delete, assign or retarget.
does_more if {
	some arg in input.args
	option := regex.find_n(`^--?[A-Za-z][\w-]*`, arg, 1)[0]
	not option in text_options
	not [forge_act, option] in opening_options
}

# Bots take such a comment for an order, to merge or deploy perhaps.
does_more if regex.match(`(?im)(^|=)\s*(/[a-z-]+|bors|atlantis|@\S*(bot|bors|mergify|mergifyio|renovate)\S*)(\s|$)`, input.args[_])

text_options := {
	"-t", "--title", "-b", "--body", "-F", "--body-file", "-m", "--message", "--description", "-R", "--repo",
	"-f", "--field", "--raw-field", "-X", "--method", "-H", "--header", "-q", "--jq", "--silent",
}

opening_options contains [act, option] if {
	some act in {"open-pr", "open-issue"}
	some option in {
		"--fill", "--fill-first", "--fill-verbose", "-d", "--draft", "-B", "--base", "--target-branch", "--head", "--source-branch",
		"-l", "--label", "-T", "--template", "-y", "--yes",
	}
}

posts_private_data if secrets.secret(input.carries[_])

posts_private_data if input.carries[_].path.place in {"outside", "unknown"}
