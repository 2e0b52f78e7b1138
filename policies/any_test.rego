package sayso.any_test

import data.sayso.any

test_sudo_that_changes if {
	any.finding == {"as-root"} with input as {"kind": "write", "traits": {"elevated": true}}
}

test_sudo_that_reads if {
	any.finding == set() with input as {"kind": "read", "traits": {"elevated": true}}
}

test_sudo_in_a_container if {
	any.finding == set() with input as {"kind": "write", "traits": {"elevated": true}, "where": "container"}
}

test_unknown_program_over_ssh if {
	any.finding == {"change-remote-machine"} with input as {"kind": "opaque", "where": "remote"}
}

test_discarded_output_over_ssh if {
	any.finding == set() with input as {"kind": "write", "where": "remote", "path": {"is": {"sink": true}}}
}

test_copied_tree_that_is_cut_off if {
	any.finding == {"too-many-files"} with input as {"kind": "write", "traits": {"truncated": true}}
}

test_many_generated_files if {
	any.finding == set() with input as {"kind": "delete", "path": {"truncated": true, "is": {"generated": true}}}
}
