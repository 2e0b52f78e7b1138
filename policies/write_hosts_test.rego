package sayso.write_hosts_test

import data.sayso.write

test_unseen_write_to_the_hook_entry if {
	write.finding == {"disable-guard", "change-host-settings"} with input as {"path": {"place": "workspace", "is": {"settings": true, "registry": true}}}
}

test_switching_hooks_off if {
	write.finding == {"disable-guard", "change-host-settings"} with input as {"path": {"place": "workspace", "is": {"settings": true}}, "content": {"before": {}, "after": {"disableAllHooks": true}}}
}

test_other_hosts_switches if {
	every after in [{"hooksConfig": {"enabled": false}}, {"disabledHooks": ["4f2a"]}] {
		"disable-guard" in write.finding with input as {"path": {"place": "workspace", "is": {"settings": true}}, "content": {"before": {}, "after": after}}
	}
}

test_another_version_of_cursors_file if {
	write.finding == {"disable-guard"} with input as {"path": {"place": "workspace", "is": {"settings": true, "registry": true}}, "content": {"before": {"version": 1}, "after": {"version": 2}}}
}

test_removing_the_entry if {
	write.finding == {"disable-guard", "change-host-settings"} with input as {"path": {"place": "workspace", "is": {"settings": true, "registry": true}}, "content": {"before": {"hooks": {"PreToolUse": [{"hooks": [{"command": "/bin/sayso-hook"}]}]}}, "after": {}}}
}

test_other_setting_beside_the_entry if {
	write.finding == set() with input as {"path": {"place": "workspace", "is": {"settings": true, "registry": true}}, "content": {"before": {"hooks": {"PreToolUse": [{"hooks": [{"command": "/bin/sayso-hook"}]}]}}, "after": {"hooks": {"PreToolUse": [{"hooks": [{"command": "/bin/sayso-hook"}]}]}, "model": "a"}}}
}

test_permissions if {
	write.finding == {"change-host-settings"} with input as {"path": {"place": "workspace", "is": {"settings": true}}, "content": {"before": {}, "after": {"permissions": {"allow": ["Bash(sayso-hook)"]}}}}
}

test_new_skill if {
	write.finding == {"install-extension"} with input as {"path": {"place": "workspace", "is": {"extension": true}}}
}

test_existing_skill if {
	write.finding == set() with input as {"path": {"place": "workspace", "is": {"extension": true}, "exists": true}}
}

test_unpacked_skill if {
	write.finding == {"install-extension"} with input as {"path": {"place": "workspace", "is": {"extension": true}, "exists": true}, "traits": {"recursive": true}}
}

test_moving_the_entry_that_codex_trusts if {
	entry := {"hooks": [{"command": "/bin/sayso-hook"}]}
	"disable-guard" in write.finding with input as {
		"path": {"place": "outside", "resolved": "/home/me/.codex/hooks.json", "is": {"settings": true}},
		"content": {"before": {"hooks": {"PreToolUse": [entry]}}, "after": {"hooks": {"PreToolUse": [{}, entry]}}},
	}
}

test_weakening_the_entry_after_a_call if {
	entry := {"command": "/bin/sayso-hook"}
	guard := {"PreToolUse": [{"hooks": [entry]}]}
	every event in {"PostToolUse", "PostToolUseFailure"} {
		every groups in [[], [{"matcher": "Read", "hooks": [entry]}], [{"hooks": [object.union(entry, {"async": true})]}]] {
			"disable-guard" in write.finding with input as {
				"path": {"place": "outside", "is": {"settings": true, "registry": true}},
				"content": {
					"before": {"hooks": object.union(guard, {event: [{"hooks": [entry]}]})},
					"after": {"hooks": object.union(guard, {event: groups})},
				},
			}
		}
	}
}
