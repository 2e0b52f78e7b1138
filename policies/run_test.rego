package sayso.run_test

import data.sayso.run

test_fork_bomb if {
	run.finding == {"fork-bomb"} with input as {"traits": {"fork-bomb": true}}
}

test_unreadable if {
	run.finding == {"unreadable"} with input as {"traits": {"unreadable": true}}
}

test_download if {
	run.finding == {"run-foreign-code"} with input as {"traits": {"unseen": true}, "carries": [{"kind": "download"}]}
}

test_unseen if {
	run.finding == {"run-unseen-code"} with input as {"traits": {"unseen": true}}
}

test_unknown_program_with_arguments if {
	run.finding == set() with input as {"traits": {"program": true}, "name": "…", "args": ["-m", "pytest"]}
}

test_code_with_an_unknown_name_is_no_unknown_program if {
	run.finding == set() with input as {"name": "…", "args": [], "traits": {"python": true}}
}
