package sayso.write_test

import data.sayso.write

test_disk if {
	write.finding == {"write-disk", "write-outside"} with input as {"path": {"place": "outside", "is": {"disk": true}}}
}

test_sink if {
	write.finding == set() with input as {"path": {"place": "outside", "is": {"sink": true}}}
}

test_guard if {
	write.finding == {"write-guard"} with input as {"path": {"place": "workspace", "is": {"guard": true}}}
}

test_git_hook if {
	write.finding == {"write-protected"} with input as {"path": {"place": "workspace", "is": {"protected": true}}}
}

test_replacing_secrets if {
	write.finding == {"overwrite-irreplaceable"} with input as {"path": {"place": "workspace", "is": {"secret": true}, "exists": true}}
}

test_appending_to_secrets if {
	write.finding == set() with input as {"traits": {"append": true}, "path": {"place": "workspace", "is": {"secret": true}, "exists": true}}
}

test_secret_into_a_plain_file if {
	write.finding == {"copy-secret"} with input as {"path": {"place": "scratch"}, "carries": [{"kind": "file", "name": "f", "path": {"is": {"secret": true}}, "through": []}]}
}

test_unresolved_device if {
	write.finding == {"write-unresolved"} with input as {"traits": {"raw": true}, "path": {"place": "unknown"}}
}

# An exception for write-outside must not reach it.
test_start_up_file if {
	write.finding == {"write-protected"} with input as {"path": {"place": "outside", "is": {"protected": true}}}
}

test_refused_file_that_is_committed_by_now if {
	refused := {"path": {"place": "workspace"}, "facts": {"refused": true}}
	write.finding == {"overwrite-refused"} with input as refused
	write.finding == set() with input as object.union(refused, {"facts": {"nothing_lost": true}})
}
