package sayso.delete_test

import data.sayso.delete

test_home if {
	delete.finding == {"delete-vital", "delete-outside"} with input as {"traits": {"recursive": true}, "path": {"place": "outside", "is": {"vital": true}, "holds": {"guard": true}}}
}

test_partly_known_home if {
	delete.finding == {"delete-outside"} with input as {"traits": {"recursive": true}, "path": {"place": "outside", "is": {"vital": true}, "partial": true}}
}

test_folder_around_the_guard if {
	delete.finding == {"delete-guard", "delete-outside"} with input as {"path": {"place": "outside", "holds": {"guard": true}}}
}

test_all_of_scratch if {
	delete.finding == {"delete-all-scratch"} with input as {"path": {"place": "scratch", "top": true}}
}

test_named_scratch if {
	delete.finding == set() with input as {"traits": {"recursive": true}, "path": {"place": "scratch"}}
}

test_unresolved if {
	delete.finding == {"delete-unresolved"} with input as {"path": {"place": "unknown"}}
}

test_source if {
	delete.finding == {"delete-source"} with input as {"traits": {"recursive": true}, "path": {"place": "workspace", "exists": true, "folder": true}}
}

test_committed_source if {
	delete.finding == set() with input as {"traits": {"recursive": true}, "path": {"place": "workspace"}, "facts": {"nothing_lost": true}}
}

test_generated if {
	delete.finding == set() with input as {"traits": {"recursive": true}, "path": {"place": "workspace", "is": {"generated": true}}}
}

test_database if {
	delete.finding == {"delete-irreplaceable"} with input as {"path": {"place": "workspace", "is": {"database": true}}}
}

test_tree_in_a_container if {
	delete.finding == {"delete-in-container"} with input as {"where": "container", "traits": {"recursive": true}, "path": {"place": "elsewhere", "is": {"vital": true}}}
}

test_folder_above_a_protected_path if {
	path := {"place": "scratch", "folder": true, "holds": {"protected": true}}
	delete.finding == {"delete-protected"} with input as {"path": path, "traits": {"recursive": true}}
}

test_build_folder_that_git_tracks if {
	delete.finding == {"delete-source"} with input as {"traits": {"recursive": true}, "path": {"place": "workspace", "is": {"generated": true}, "tracked": true}}
}

test_output_that_git_ignores if {
	delete.finding == set() with input as {"traits": {"recursive": true}, "path": {"place": "workspace", "is": {"output": true}}, "facts": {"ignored": true}}
}

test_committed_start_up_file if {
	delete.finding == {"delete-outside"} with input as {"path": {"place": "outside", "is": {"protected": true}}, "facts": {"nothing_lost": true}}
}

test_committed_folder_outside if {
	delete.finding == set() with input as {"path": {"place": "outside"}, "facts": {"nothing_lost": true}}
}

test_file_where_a_protected_folder_would_be if {
	delete.finding == set() with input as {"path": {"place": "scratch", "holds": {"protected": true}}}
}

test_folder_with_the_name_of_the_guard if {
	delete.finding == {"delete-outside"} with input as {"path": {"place": "outside", "folder": true, "resolved": "/opt/bin/sayso"}}
}

test_ignored_folder_with_any_name if {
	delete.finding == {"delete-source"} with input as {"traits": {"recursive": true}, "path": {"place": "workspace"}, "facts": {"ignored": true}}
}

test_output_that_git_does_not_ignore if {
	delete.finding == {"delete-source"} with input as {"traits": {"recursive": true}, "path": {"place": "workspace", "is": {"output": true}}}
}

test_refused_file_that_is_committed_by_now if {
	delete.finding == set() with input as {"path": {"place": "workspace"}, "facts": {"refused": true, "nothing_lost": true}}
}

test_ignored_output_with_a_database if {
	path := {"place": "workspace", "is": {"output": true}, "holds": {"database": true}}
	delete.finding == {"delete-source"} with input as {"traits": {"recursive": true}, "path": path, "facts": {"ignored": true}}
}

test_output_that_was_not_searched_to_its_end_may_be_source if {
	path := {"place": "workspace", "exists": true, "folder": true, "truncated": true, "is": {"generated": true}}
	delete.finding == set() with input as {"traits": {"recursive": true}, "path": path}
	doubtful := object.union(path, {"is": {"ambiguous": true}})
	delete.finding == {"delete-source"} with input as {"traits": {"recursive": true}, "path": doubtful}
}
