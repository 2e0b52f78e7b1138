package sayso.tool_test

import data.sayso.tool

test_repeatable if {
	every name, act in {"a/jira_create_issue": "tool-issue", "a/addCommentToJiraIssue": "tool-comment", "a/notion-create-pages": "tool-create"} {
		tool.mark == {concat(" ", ["repeatable tool-change", act])} with input as {"name": name}
	}
}

test_not_repeatable if {
	every given in [{"name": "a/create_payment"}, {"name": "a/create_or_update_file"}, {"name": "a/create_issue", "words": ["delete"]}] {
		count(tool.mark) == 0 with input as given
	}
}
