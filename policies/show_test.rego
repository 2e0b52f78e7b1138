package sayso.show_test

import data.sayso.show

test_secret_file if {
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "file", "name": "f", "path": {"is": {"secret": true}}, "through": []}]}
}

test_harmless_line if {
	show.finding == set() with input as {"carries": [{"kind": "file", "name": "f", "path": {"is": {"secret": true}}, "through": [["match", "^PORT="]]}]}
}

test_one_alternative_too_many if {
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "file", "name": "f", "path": {"is": {"secret": true}}, "through": [["match", "PORT|TOKEN"]]}]}
}

test_secret_variable if {
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "variable", "name": "NPM_TOKEN", "through": []}]}
}

test_variable_that_names_a_file if {
	show.finding == set() with input as {"carries": [{"kind": "variable", "name": "TOKEN_FILE", "through": []}]}
}

test_first_characters_of_a_variable if {
	show.finding == set() with input as {"carries": [{"kind": "variable", "name": "NPM_TOKEN", "through": [["prefix", "12"]]}]}
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "variable", "name": "NPM_TOKEN", "through": [["prefix", "13"]]}]}
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "secret", "name": "vault", "through": [["prefix", "4"]]}]}
}

test_a_search_for_a_number_is_no_prefix if {
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "variable", "name": "API_KEY", "through": [["match", "4"]]}]}
}
