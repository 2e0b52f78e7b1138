package sayso.any_test

import data.sayso.any

approvals := {"kind": "read", "path": {"is": {"approvals": true}}}

test_reading_approvals if any.finding == {"read-approvals"} with input as approvals

test_not_reading_approvals if {
	every difference in [{"kind": "delete"}, {"where": "container"}, {"path": {"is": {"approvals": false}}}] {
		count(any.finding) == 0 with input as object.union(approvals, difference)
	}
}
