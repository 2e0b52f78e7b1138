package sayso.operate_test

import data.sayso.operate

# What becomes of a command's words: its finding, else its mark, else "pass".
outcome(system, line) := judged({"system": system, "words": words_of(line), "args": split(line, " ")})

aws(line) := judged({"system": "cloud", "traits": {"verb_second": true}, "words": words_of(line), "args": split(line, " ")})

words_of(line) := [word | some word in split(line, " "); not startswith(word, "-")]

judged(effect) := concat(" ", said) if {
	said := operate.finding | operate.mark with input as effect
	count(said) > 0
} else := "pass"

test_verbs if {
	outcome("cloud", "vm start a") == "operate-change"
	outcome("cloud", "vm DELETE a") == "operate-destroy"
	outcome("cloud", "app promote a") == "operate-release"
	outcome("cloud", "vm list") == "read-only"
}

test_first_plain_verb_counts if outcome("cloud", "run services describe delete") == "read-only"

test_unknown_verb if outcome("cloud", "vm capture") == "operate-change"

test_compound if {
	outcome("service", "apps:destroy") == "operate-destroy"
	outcome("service", "list_queues") == "read-only"
	outcome("cloud", "restore-backup logs") == "operate-change"
	outcome("cloud", "run logs") == "read-only"
}

test_looks if {
	outcome("service", "pg:info") == "read-only"
	outcome("cloud", "validate-config") == "read-only"
}

test_deploy_is_a_verb_only_without_another if {
	outcome("service", "deploy") == "operate-release"
	outcome("service", "deploy list") == "read-only"
}

test_service_that_sounds_like_a_read if {
	aws("logs associate-key") == "operate-change"
	aws("logs filter-log-events") == "read-only"
}

test_help if {
	outcome("cloud", "--debug") == "read-only"
	aws("iam") == "read-only"
	aws("iam delete-user help") == "read-only"
	aws("iam delete-user help me") == "operate-destroy"
	outcome("cloud", "vm delete help") == "operate-destroy"
}

test_short_help_passes_only_at_the_end if {
	outcome("cloud", "vm delete -h") == "pass"
	outcome("cloud", "-h host vm delete a") == "operate-destroy"
}

test_plural_after_a_noun_passes_unproven if {
	outcome("service", "pg:locks") == "pass"
	outcome("forge", "mr approvers 12") == "pass"
	outcome("forge", "mr approvers flush") == "operate-change"
	outcome("forge", "fork https://example.com/a") == "operate-change"
	outcome("service", "pg:vacuum") == "operate-change"
	outcome("service", "db compress") == "operate-change"
	outcome("cloud", "vm extensions") == "operate-change"
}

test_read_that_saves_or_starts_something if {
	outcome("forge", "run download 12") == "pass"
	outcome("cluster", "clusters get-credentials a") == "pass"
	outcome("forge", "pr view --web") == "pass"
	outcome("cloud", "blob show --file=a") == "pass"
}

test_unlisted_programs_are_never_read_only if {
	outcome("unknown", "list") == "pass"
	outcome("task", "--all") == "pass"
	outcome("script", "start") == "pass"
}

conventional(system, line) := judged({"system": system, "traits": {"conventional": true}, "words": words_of(line), "args": split(line, " ")})

test_convention_proves_no_read if {
	conventional("service", "app list") == "pass"
	conventional("service", "--debug") == "pass"
}

test_convention_passes_reports_and_local_work if {
	conventional("service", "app summary") == "pass"
	conventional("service", "projects") == "pass"
	conventional("service", "site build") == "pass"
	conventional("machine", "init") == "operate-machine"
}

test_report_at_the_end_passes_unproven if {
	outcome("cluster", "node dmesg") == "pass"
	outcome("cloud", "monitor workspace recover") == "operate-change"
	conventional("service", "summary app") == "pass"
}

test_object_of_a_leading_verb_is_no_read if {
	conventional("service", "run check") == "operate-change"
	conventional("service", "run logs") == "pass"
}

test_name_of_a_stage_is_no_verb if {
	conventional("cloud", "boot test") == "operate-change"
	conventional("cloud", "deploy dev") == "operate-release"
	conventional("cloud", "test app") == "pass"
	outcome("cloud", "server snapshot preview") == "operate-change"
	outcome("cloud", "app test") == "pass"
}

test_object_of_an_interruption_is_no_read if {
	outcome("cloud", "server shutdown logs") == "operate-change"
	outcome("cloud", "node drain status") == "read-only"
	outcome("cloud", "server describe rescue") == "read-only"
}

test_secret_of_a_service if {
	conventional("service", "secrets get db") == "operate-secret"
	conventional("service", "secrets list") == "pass"
}
