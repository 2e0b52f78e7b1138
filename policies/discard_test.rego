package sayso.discard_test

import data.sayso.discard

test_changes if {
	discard.finding == {"discard-work"} with input as {"traits": {"changes": true}}
}

test_clean_worktree if {
	discard.finding == set() with input as {"traits": {"changes": true}, "facts": {"nothing_lost": true}}
}

test_word_that_names_a_branch if {
	discard.finding == set() with input as {"traits": {"ambiguous": true}, "name": "release/2.x"}
}

test_word_that_names_a_file if {
	discard.finding == {"discard-work"} with input as {"traits": {"ambiguous": true}, "name": "a/b.py"}
}

test_stash if {
	discard.finding == {"discard-ref"} with input as {"traits": {"stash": true}}
}

test_history if {
	discard.finding == {"rewrite-history"} with input as {"traits": {"history": true}}
}

test_reverting_the_hook_entry if {
	"discard-guard" in discard.finding with input as {"traits": {"changes": true}, "path": {"place": "workspace", "is": {"registry": true}}}
}

test_routine_command_waits_for_facts if {
	discard.finding == set() with input as {"traits": {"routine": true}}
	discard.mark == {"needs-facts"} with input as {"traits": {"routine": true}}
}

test_routine_command_with_a_loss if {
	discard.finding == {"discard-ref"} with input as {"traits": {"routine": true, "branch": true}, "facts": {"loss": "1 commit"}}
}

test_another_machines_hook_entry if {
	not "discard-guard" in discard.finding with input as {"where": "remote", "path": {"is": {"registry": true}}}
}

test_pattern_names_no_branch if {
	discard.finding == {"discard-work"} with input as {"traits": {"ambiguous": true}, "name": "file?", "path": {"pattern": true}}
}

test_routine_work_in_another_repository_asks_only_if_it_moves_a_branch if {
	switch := {"name": "main", "traits": {"routine": true, "redirected": true, "changes": true}}
	discard.finding == set() with input as switch
	discard.finding != set() with input as object.union(switch, {"traits": {"branch": true}})
}
