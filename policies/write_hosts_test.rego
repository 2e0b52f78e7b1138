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

test_only_a_new_version_of_the_file_with_the_entry_counts if {
	"disable-guard" in write.finding with input as edit("registry", {"version": 1}, {"version": 2})
	not "disable-guard" in write.finding with input as edit("registry", {"version": 1}, {"version": 1, "model": "a"})
	not "disable-guard" in write.finding with input as edit("other", {"version": 1}, {"version": 2})
}

test_cursor_does_not_mind_the_place_of_a_hook if {
	[ours, other] := [{"command": "/bin/sayso-hook"}, {"command": "lint"}]
	moved := edit("registry", {"hooks": {"pre": [ours]}}, {"hooks": {"pre": [other, ours]}})
	"disable-guard" in write.finding with input as moved
	not "disable-guard" in write.finding with input as object.union(moved, {"content": {"before": {"version": 1}, "after": {"version": 1}}})
}

test_qwen_codes_switch_counts_only_in_dotenv if {
	command := "echo QWEN_CODE_SIMPLE=1 >> $file"
	write.finding == {"disable-guard"} with input as {"command": command, "path": {"place": "workspace", "resolved": "/a/.env"}}
	write.finding == set() with input as {"command": command, "path": {"place": "workspace", "resolved": "/a/notes.md"}}
}

test_a_dotenv_may_not_gain_qwen_codes_switch if {
	gained := {"path": {"place": "workspace"}, "content": {"before": [], "after": ["QWEN_CODE_SIMPLE"]}}
	write.finding == {"disable-guard"} with input as gained
	every change in [{"content": {"after": ["PORT"]}}, {"content": {"before": ["QWEN_CODE_SIMPLE"]}}, {"path": {"place": "scratch"}}] {
		write.finding == set() with input as object.union(gained, change)
	}
}

test_a_dotenv_may_turn_that_switch_off if {
	write.finding == set() with input as {"command": "echo QWEN_CODE_SIMPLE=0 >> .env", "path": {"place": "workspace", "resolved": "/a/.env"}}
}

edit(label, before, after) := {
	"path": {"place": "workspace", "resolved": "/a/hooks.json", "is": {"settings": true, label: true}},
	"content": {"before": before, "after": after},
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
