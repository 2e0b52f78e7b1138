package sayso.kill

# METADATA
# description: This kills processes by a broad name, and so perhaps your own.
# custom:
#   level: 2
#   instead: Kill the process by its id, or by its port.
finding contains "kill-broad" if {
	input.traits.by_name
	not names_a_command
}

finding contains "kill-broad" if input.name in {"-1", "0", "1"}

finding contains "kill-broad" if {
	some origin in input.carries
	origin.kind == "processes"
	not narrowed(origin)
}

narrowed(processes) if {
	some step in processes.through
	step[0] == "match"
	particular(step[1])
}

# METADATA
# description: This kills the guard.
# custom:
#   level: forbidden
finding contains "kill-guard" if trim(input.name, "^$") in {"sayso", "sayso-hook", "sayso hook", "sayso resident"}

names_a_command if {
	input.traits.whole_line
	particular(input.name)
}

# More than a program's name: two words, joined as in a command line, a path, a file's name or a compound name.
particular(pattern) if regex.match(`\w[\s/._:-]\W*\w`, pattern)

# Programs that only a project's own work starts.
particular(pattern) if pattern in {"vite", "webpack", "nodemon", "uvicorn", "gunicorn", "jest", "vitest", "pytest", "storybook", "tsx", "next", "nest"}
