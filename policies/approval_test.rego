package approval_test

import data.approval

nothing := {"setting": "work", "kept": true, "effects": [], "commands": []}

approves(changes) if approval.approved with input as object.union(nothing, changes)

effect(e) if approves({"effects": [e]})

command(c) if approves({"commands": [object.union({"args": [], "paths": []}, c)]})

at(kind, level, place) := {"kind": kind, "level": level, "path": {"place": place}}

edit := at("write", 1, "workspace")

routine(program) := {"kind": "change", "level": 1, "system": "project", "program": program}

test_the_answer_is_never_undefined if approval.approved == false with input as {}

test_every_effect_counts if not approves({"effects": [edit, {"kind": "opaque", "level": 1}]})

test_what_the_human_authorized if {
	effect({"kind": "push", "level": 2, "authorized": true})
	command({"where": "remote", "authorized": true})
	not effect(at("write", 2, "workspace"))
	not effect(at("read", 2, "workspace"))
}

test_what_is_not_known_even_if_authorized if {
	every unknown in [{"kind": "opaque"}, {"kind": "run"}, {"path": {"partial": true}}, {"path": {"truncated": true}}] {
		not effect(object.union({"kind": "delete", "level": 2, "authorized": true}, unknown))
	}
	not command({"unknown": true, "authorized": true})
}

test_reads if {
	effect(at("read", 0, "workspace"))
	effect(at("read", 0, "scratch"))
	effect({"kind": "write", "level": 0, "path": {"place": "outside", "is": {"sink": true}}})
	effect({"kind": "operate", "level": 0})
	effect({"kind": "show", "level": 0})
	not effect(at("show", 0, "outside"))
	not effect({"kind": "operate", "level": 1})
}

test_fetches if {
	effect({"kind": "fetch", "level": 0})
	effect({"kind": "fetch", "level": 0, "host": "localhost"})
	effect({"kind": "fetch", "level": 0, "host": "origin", "traits": {"refs": true}})
	not effect({"kind": "fetch", "level": 0, "host": "example.com", "traits": {"refs": true}})
	not effect({"kind": "fetch", "level": 0, "host": "box"})
}

test_work_needs_the_setting_and_undo if {
	effect(edit)
	not approves({"effects": [edit], "setting": "reads"})
	not approves({"effects": [edit], "kept": false})
}

test_work_on_files if {
	effect(at("write", 1, "scratch"))
	not effect(at("delete", 1, "scratch"))
	not effect(at("write", 1, "elsewhere"))
	not effect(at("mention", 1, "workspace"))
	not effect(object.union(edit, {"path": {"is": {"settings": true}}}))
	not effect(object.union(edit, {"path": {"is": {"secret": true}}}))
	not effect(object.union(edit, {"path": {"resolved": "/shop/.vscode/tasks.json"}}))
	effect(object.union(edit, {"path": {"resolved": "/shop/.claude/worktrees/fix/.gitignore"}}))
}

test_routine_work if {
	effect(routine("go test"))
	not effect(object.union(routine("apt install"), {"system": "machine"}))
	not effect(object.union(routine("go test"), {"kind": "operate"}))
}

test_ending_what_is_no_file if {
	not effect(routine("docker compose down"))
	not effect(routine("git rm"))
	removal := object.union(at("delete", 1, "workspace"), {"program": "git rm"})
	approves({"effects": [removal, routine("git rm")]})
	not approves({"effects": [removal, routine("docker rm")]})
}

test_commands_elsewhere if {
	command({"host": "127.0.0.1"})
	every away in [{"traits": {"elevated": true}}, {"where": "container"}, {"host": "db.example.com"}] {
		not command(away)
	}
}

test_paths_in_words if {
	command({"paths": [{"place": "workspace"}, {"place": "scratch"}, {"place": "outside", "is": {"sink": true}}]})
	not command({"paths": [{"place": "workspace", "is": {"credential": true}}]})
	not command({"paths": [{"place": "workspace"}, {"place": "outside"}]})
}

test_addresses_in_words if {
	command({"args": ["http://localhost:80/a", "main.go:12", "test_a.py::test_b", "see https://example.com", "src/a.go"]})
	every address in ["HTTPS://example.com", "--registry=https://x", "http://localhost@x/", "git@example.com:a", "example.com/a"] {
		not command({"args": ["-v", address]})
	}
	command({"args": ["-h", "127.0.0.1", "http://localhost", "-v"]})
	not command({"args": ["-h", "db.example.com"]})
}

test_variables if {
	command({"variables": {"CI": true, "GIT_PAGER": true}})
	not command({"variables": {"CI": true, "CC": true}})
}

test_help_and_dry_runs if {
	help := {"only_asks": true, "args": ["--help"], "paths": []}
	command(help)
	approves({"commands": [object.union(help, {"args": ["--version"]})], "setting": "reads"})
	not approves({"commands": [help], "setting": "reads"})
	not command(object.union(help, {"operands": true}))
	not command({"only_asks": true, "args": ["--dry-run"]})
}

test_instructions_and_tool_settings_are_sensitive if {
	every name in ["CLAUDE.md", "src/AGENTS.md", ".cursor/rules/a.mdc", ".npmrc", ".cargo/config.toml"] {
		approval.sensitive({"resolved": concat("/", ["/project", name])})
	}
	not approval.sensitive({"resolved": "/project/docs/user-agents.md"})
}

test_routine_work_that_undo_cannot_take_back if {
	effect(routine("git config"))
	every trait in ["unkept", "reroutes"] {
		not effect(object.union(routine("git config"), {"traits": {trait: true}}))
	}
}
