package sayso.push_test

import data.sayso.push

plain := {"args": ["push", "-u", "origin", "fix"], "facts": {"own_remote": true}}

test_repeatable if push.mark == {"repeatable push push"} with input as plain

test_not_repeatable if {
	every change in [
		{"facts": {"holds_secret": true}},
		{"facts": {"unexamined": true}},
		{"traits": {"elevated": true}},
		{"traits": {"variables": true}},
		{"args": ["push", "--no-verify"]},
		{"args": ["push", "origin", "main:fix"]},
		{"facts": {"own_remote": false}},
	] {
		count(push.mark) == 0 with input as object.union(plain, change)
	}
}

test_the_branch_may_be_named_on_both_sides if {
	every refspec in ["HEAD:fix", "fix:fix"] {
		push.mark == {"repeatable push push"} with input as object.union(plain, {"args": ["push", "origin", refspec]})
	}
}
