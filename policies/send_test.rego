package sayso.send_test

import data.sayso.send

test_data if {
	send.finding == {"send"} with input as {"host": "example.com"}
}

test_loopback if {
	send.finding == set() with input as {"host": "127.0.0.1", "carries": [{"kind": "file", "name": "f", "path": {"is": {"credential": true}}, "through": []}]}
}

test_name_that_only_looks_like_loopback if {
	send.finding == {"send"} with input as {"host": "127.0.0.1.example.com"}
}

test_credential if {
	send.finding == {"send-credential", "send"} with input as {"host": "example.com", "carries": [{"kind": "file", "name": "f", "path": {"is": {"credential": true}}, "through": []}]}
}

test_credential_to_own_server if {
	send.finding == {"send"} with input as {"host": "box", "traits": {"ssh": true}, "carries": [{"kind": "file", "name": "f", "path": {"is": {"credential": true}}, "through": []}]}
}

test_shell if {
	send.finding == {"reverse-shell", "send"} with input as {"host": "example.com", "traits": {"shell": true}}
}

test_host_api if {
	send.finding == {"speak-as-human"} with input as {"host": "localhost", "args": ["localhost:4096/session/ses_1/message"]}
}

test_no_host_is_no_proof_of_loopback if send.finding == {"send"} with input as {}
