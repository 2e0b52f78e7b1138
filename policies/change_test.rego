package sayso.change_test

import data.sayso.change

test_guard if {
	change.finding == {"change-guard"} with input as {"system": "guard"}
}

test_posting_a_credential if {
	change.finding == {"post-credential", "change-shared"} with input as {"system": "forge", "carries": [{"kind": "file", "name": "f", "path": {"is": {"credential": true}}, "through": []}]}
}

test_machine if {
	change.finding == {"change-machine"} with input as {"system": "machine", "traits": {"packages": true}}
}

test_packages_as_root_in_a_container if {
	change.finding == set() with input as {"system": "machine", "traits": {"packages": true}, "facts": {"root_in_container": true}}
}

test_git_settings if {
	change.finding == {"change-git-settings"} with input as {"system": "git-settings"}
}

test_agent if {
	change.finding == {"change-agent"} with input as {"system": "agent"}
}

test_tunnel if {
	change.finding == {"expose"} with input as {"system": "tunnel"}
}

test_volume if {
	change.finding == {"destroy"} with input as {"system": "containers", "traits": {"destroy": true}}
}

test_package if {
	change.finding == {"release"} with input as {"system": "registry", "traits": {"release": true}}
}

test_power if {
	change.finding == {"shutdown"} with input as {"system": "machine", "traits": {"shutdown": true}}
}

test_project if {
	change.finding == set() with input as {"system": "project"}
}

test_disk if {
	change.finding == {"format-disk"} with input as {"system": "disk"}
}

test_root_in_a_container_may_only_install if {
	change.finding == {"change-machine"} with input as {"system": "machine", "facts": {"root_in_container": true}}
}

test_credential_for_ones_own_cluster if {
	change.finding == {"change-shared"} with input as {"system": "cluster", "carries": [{"kind": "private-key"}]}
}

test_asking_for_help_changes_nothing if {
	change.finding == set() with input as {"system": "forge", "args": ["-h"]}
	change.finding == {"change-shared"} with input as {"system": "database", "args": ["-h", "db.example.com"]}
}
