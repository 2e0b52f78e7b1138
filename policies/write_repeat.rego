package sayso.write

# See push_repeat.rego.
mark contains "repeatable write-outside write" if {
	input.path.place == "outside"
	every label, _ in object.get(input.path, "is", {}) {
		label in {"ambiguous", "disposable", "example", "fixture", "generated", "output", "temporary"}
	}
	not input.path.partial
	not input.path.pattern
	not replaces
	every trait, _ in object.get(input, "traits", {}) {
		trait in {"edit", "append", "folder", "copy"}
	}
	not regex.match(concat("|", guarded_folders), input.path.resolved)
}

# System trees, and where settings and programs are looked for.
guarded_folders := [
	`^(/private)?/(etc|usr|lib\w*|boot|opt|nix|snap|dev|proc|run|sys|System|Applications|var/(lib|spool|www|log))/`,
	`^[A-Za-z]:/(Windows|Program)`,
	`/(\.|(s?bin|Library|AppData)/)`,
]

replaces if {
	input.path.exists
	not input.traits.edit
	not input.traits.append
}
