package sayso.operate_unknown_test

import data.sayso.operate

alarms(line) if "unknown-program-verb" in operate.finding with input as {"system": "task", "program": "tool", "words": split(line, " "), "args": split(line, " ")}

test_grave_verb if {
	alarms("bucket PURGE")
	alarms("purge-cache")
	alarms("site:deploy")
	not alarms("drop-down-menu")
	not alarms("bucket fill")
}

test_only_the_first_words_count if not alarms("say one two purge")

test_remove if {
	alarms("user remove a")
	not alarms("remove-unused")
}

test_database if {
	alarms("db:reset")
	alarms("migrate fresh")
	alarms("reset_db")
	not alarms("db:seed")
	not alarms("css:reset")
	not alarms("seed-db")
	not alarms("reset-css")
}

test_verb_as_a_search_term if not alarms("search purge")

test_verb_as_a_topic if {
	not alarms("deploy status")
	not alarms("deploy:dry-run")
	alarms("logs purge")
}

test_name_of_a_new_file if not alarms("new drop_db")

test_checker if {
	operate.finding == set() with input as {"system": "unknown", "program": "yamllint", "words": ["deploy"], "args": ["deploy"]}
}

test_task if {
	operate.finding == {"unknown-program-verb"} with input as {"system": "task", "words": ["db:reset"]}
}

test_listed_program_has_rules_of_its_own if {
	operate.finding == {"operate-destroy"} with input as {"system": "cloud", "words": ["purge"], "args": []}
}
