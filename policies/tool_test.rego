package sayso.tool_test

import data.sayso.tool

test_read if {
	tool.finding == set() with input as {"name": "tracker/listIssues", "args": []}
}

test_change if {
	tool.finding == {"tool-change"} with input as {"name": "tracker/createIssue", "args": []}
}

test_second_verb if {
	tool.finding == {"tool-change"} with input as {"name": "crm/get_or_create_user", "args": []}
}

test_verb_in_an_argument if {
	tool.finding == {"tool-change"} with input as {"name": "api/request", "words": ["DELETE"]}
}
