# Where each guess about a command's words stops.
package sayso.operate_limits_test

import data.sayso.operate

found(effect, line) := ids if {
	[program, rest] := [split(line, " ")[0], array.slice(split(line, " "), 1, 9)]
	words := [word | some word in rest; not startswith(word, "-")]
	ids := operate.finding with input as object.union(effect, {"program": program, "words": words, "args": rest})
}

usual := {"system": "service", "traits": {"conventional": true}}

test_this_machine_is_no_remote_system if {
	found({"system": "machine"}, "tool delete a") == {"operate-machine"}
	found({"system": "machine", "where": "container"}, "tool delete a") == set()
}

test_a_plural_asks_for_a_list_only_alone_and_in_a_conventional_cli if {
	found(usual, "tool widgets") == set()
	found(usual, "tool widgets frobnicate") == {"operate-change"}
	found({"system": "service"}, "tool widgets") == {"operate-change"}
}

test_only_a_conventional_cli_is_taken_to_work_locally if {
	found(usual, "tool scaffold a") == set()
	found({"system": "cloud"}, "tool scaffold a") == {"operate-change"}
}

test_the_projects_own_scripts_may_have_names_that_alarm_in_a_program if {
	every line in ["cache-purge all", "uploader site", "tool cluster create"] {
		found({"system": "unknown"}, line) == {"unknown-program-verb"}
		found({"system": "task"}, line) == set()
	}
}

test_g_means_global_only_for_an_install if {
	found({"system": "unknown"}, "tool install -g") == {"unknown-program-verb"}
	found({"system": "unknown"}, "tool create -g") == set()
}
