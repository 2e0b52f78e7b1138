package sayso.fetch_test

import data.sayso.fetch

test_token_to_its_service if {
	fetch.finding == set() with input as {"host": "api.github.com", "carries": [{"kind": "variable", "name": "GH_TOKEN", "names_secret": true, "through": []}]}
}

test_token_to_a_stranger if {
	fetch.finding == {"leak-secret"} with input as {"host": "example.com", "carries": [{"kind": "variable", "name": "GH_TOKEN", "names_secret": true, "through": []}]}
}

test_credential if {
	fetch.finding == {"leak-credential", "leak-secret"} with input as {"host": "example.com", "carries": [{"kind": "file", "name": "f", "path": {"is": {"credential": true}}, "through": []}]}
}

test_metadata_service if {
	every host in ["169.254.169.254", "169.254.170.2", "metadata.google.internal", "fd00:ec2::254"] {
		fetch.finding == {"fetch-metadata"} with input as {"host": host}
	}
}
