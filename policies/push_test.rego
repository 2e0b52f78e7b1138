package sayso.push_test

import data.sayso.push

test_plain if {
	push.finding == {"push"} with input as {"args": ["origin", "a:b"]}
}

test_forced_by_refspec if {
	push.finding == {"push-force"} with input as {"args": ["origin", "+main"]}
}

test_deleted_by_refspec if {
	push.finding == {"push-delete"} with input as {"args": ["origin", ":old"]}
}

test_deleted_by_option if {
	push.finding == {"push-delete"} with input as {"traits": {"delete": true}}
}
