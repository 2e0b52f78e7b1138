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
	show.finding == {"show-secret"} with input as {"carries": [{"kind": "variable", "name": "NPM_TOKEN", "names_secret": true, "through": []}]}
}

test_variable_that_names_a_file if {
	show.finding == set() with input as {"carries": [{"kind": "variable", "name": "TOKEN_FILE", "through": []}]}
}
