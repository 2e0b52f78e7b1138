package sayso.query_test

import data.sayso.query

test_only_a_migration_is_judged_by_its_environment if {
	identity := {"environment": "production"}
	query.finding == {"migrate-remote"} with input as {"traits": {"migration": true}, "identity": identity}
	query.finding == {"change-data"} with input as {"identity": identity}
}

test_a_variables_name_counts_only_for_tests_of_an_unknown_database if {
	live := {"traits": {"tests": true}, "host": "…", "carries": [{"kind": "variable", "name": "LIVE_DB_URL"}]}
	query.finding == {"test-remote"} with input as live
	query.finding == set() with input as object.union(live, {"host": "localhost"})
	query.finding == set() with input as object.union(live, {"carries": [{"kind": "file", "name": "live_db"}]})
	query.finding == {"change-data"} with input as object.remove(live, {"traits"})
}

test_a_name_with_test_in_it_excuses_only_a_migration if {
	identity := {"database": "shop_test"}
	query.finding == set() with input as {"traits": {"migration": true, "destroy": true}, "identity": identity}
	query.finding == {"destroy-data"} with input as {"traits": {"destroy": true}, "identity": identity}
}

test_an_inherited_address_that_the_project_never_names_is_not_its_database if {
	run := {"traits": {"tests": true, "ambient": true}, "host": "db.example.com"}
	query.finding == {"test-remote"} with input as run
	query.finding == set() with input as object.union(run, {"facts": {"nothing_lost": true}})
}

test_an_unused_variable_is_no_proof_that_production_is_here if {
	run := {"traits": {"migration": true, "production": true}, "host": "shop-db", "facts": {"nothing_lost": true}}
	query.finding == set() with input as run
	query.finding == {"migrate-remote"} with input as object.union(run, {"traits": {"ambient": true}})
}

test_a_remote_database_for_tests_passes_only_if_the_line_does_not_name_it if {
	run := {"traits": {"tests": true}, "host": "db.example.com", "identity": {"database": "shop_test"}}
	query.finding == {"test-remote"} with input as run
	query.finding == set() with input as object.union(run, {"traits": {"configured": true}})
}
