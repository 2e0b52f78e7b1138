package sayso.write_test

import data.sayso.write

note := {"path": {"place": "outside", "resolved": "/home/me/notes/a.md"}}

test_repeatable if {
	every difference in [
		{},
		{"path": {"is": {"ambiguous": true}}},
		{"path": {"exists": true}, "traits": {"edit": true}},
		{"path": {"exists": true}, "traits": {"append": true}},
	] {
		write.mark == {"repeatable write-outside write"} with input as object.union(note, difference)
	}
}

test_not_repeatable if {
	every difference in [
		{"path": {"place": "elsewhere"}},
		{"path": {"is": {"secret": true}}},
		{"path": {"partial": true}},
		{"path": {"pattern": true}},
		{"path": {"exists": true}},
		{"traits": {"link": true}},
		{"path": {"resolved": "/etc/app/a.conf"}},
		{"path": {"resolved": "/home/me/bin/ls"}},
		{"path": {"resolved": "/home/me/.config/app/a"}},
	] {
		count(write.mark) == 0 with input as object.union(note, difference)
	}
}
