package exception_test

import data.exception

carrying(origin) := {"level": 2, "effect": {"carries": [origin]}}

test_a_plain_finding if exception.by_target with input as {"level": 2, "effect": {}}

test_level_3 if exception.by_target == false with input as {"level": 3, "effect": {}}

test_human_only if not exception.by_target with input as {"level": 2, "human_only": true, "effect": {}}

test_a_secret_file if not exception.by_target with input as carrying({"kind": "file", "path": {"is": {"secret": true}}})

test_a_private_key if not exception.by_target with input as carrying({"kind": "private-key"})

test_a_token_in_a_variable if exception.by_target with input as carrying({"kind": "variable", "name": "API_TOKEN", "names_secret": true})

test_an_ordinary_file if exception.by_target with input as carrying({"kind": "file", "name": "notes.txt"})

test_a_push_that_holds_a_secret if not exception.by_target with input as {"level": 2, "effect": {"facts": {"holds_secret": true}}}
