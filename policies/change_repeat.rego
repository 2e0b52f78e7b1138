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
	regex.match(`^gh api (pulls|issues)/comments(/(\d+|…)/replies)?$`, input.name)
}

forge_act := "edit-reply" if regex.match(`^gh api (pulls|issues)/comments/(\d+|…)$`, input.name)

does_more if split(input.args[_], "=")[0] in {"--delete-last", "--auto-merge", "--push", "--create-source-branch"}

posts_private_data if secrets.secret(input.carries[_])

posts_private_data if input.carries[_].path.place in {"outside", "unknown"}
