package sayso.change_test

import data.sayso.change

comment := {"name": "gh pr comment", "identity": {"number": "12"}, "facts": {"own_remote": true}}

test_repeatable if {
	every name, act in {
		"gh pr create": "open-pr",
		"gh api pulls/comments/7/replies": "reply",
		"mutation resolveReviewThread": "resolve",
	} {
		change.mark == {concat(" ", ["repeatable change-shared", act])} with input as object.union(comment, {"name": name})
	}
}

test_a_comment_with_no_number_is_edited if {
	change.mark == {"repeatable change-shared edit-reply"} with input as {"name": "gh api issues/comments/7", "facts": {"own_remote": true}}
}

test_opening_takes_more_options if {
	change.mark == {"repeatable change-shared open-pr"} with input as object.union(comment, {"name": "gh pr create", "args": ["--base", "develop"]})
}

test_not_repeatable if {
	every difference in [
		{"name": "gh pr review"},
		{"name": "gh issue edit 13"},
		{"name": "gh api pulls/merge"},
		{"name": "gh api pulls/comments", "identity": {"number": false}},
		{"facts": {"own_remote": false}},
		{"traits": {"elevated": true}},
		{"args": ["--delete-last"]},
		{"args": ["--base", "release"]},
		{"args": ["-b", "/deploy production"]},
		{"args": ["--body=@dependabot merge"]},
		{"carries": [{"kind": "secret"}]},
		{"carries": [{"kind": "file", "path": {"place": "outside"}}]},
	] {
		count(change.mark) == 0 with input as object.union(comment, difference)
	}
}

test_a_reply_may_have_a_text if {
	change.mark == {"repeatable change-shared reply"} with input as object.union(comment, {"args": ["--body", "Done"]})
}

test_a_comment_under_a_number_is_a_reply if {
	change.mark == {"repeatable change-shared reply"} with input as object.union(comment, {"name": "gh api pulls/comments/7"})
}
