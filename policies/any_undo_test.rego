package sayso.any_undo_test

import data.sayso.any

not_kept(effect) := object.union({"facts": {"not_kept": true}, "path": {"exists": true}}, effect)

test_a_deletion if any.finding == {"cannot-undo"} with input as not_kept({"kind": "delete"})

test_a_replacement if any.finding == {"cannot-undo"} with input as not_kept({"kind": "write"})

test_what_leaves_the_content if {
	every effect in [
		{"kind": "move"},
		{"kind": "write", "traits": {"edit": true}},
		{"kind": "write", "traits": {"append": true}},
		{"kind": "write", "path": {"folder": true}},
		{"kind": "delete", "path": {"is": {"generated": true}}},
	] {
		count(any.finding) == 0 with input as not_kept(effect)
	}
}

test_another_machines_store if count(any.finding) == 0 with input as {"kind": "read", "where": "remote", "path": {"is": {"undo_store": true}}}
