package tree

// A dialect is how one of the scripting languages differs from the others.
// They share a lexer, and most of the grammar of expressions.
type dialect struct {
	python, javascript, ruby, perl, php, awk bool

	hashComments  bool // # to the end of the line
	slashComments bool // // and /* */
	regexes       bool // /…/ is a literal
	sigils        bool // names may start with $ or @
	bareCalls     bool // a call needs no brackets
	dotJoins      bool // . joins strings, and -> reaches a member
	lineEnds      bool // a line break ends a statement
}

func dialectOf(language string) *dialect {
	switch language {
	case "python":
		return &dialect{python: true, hashComments: true, lineEnds: true}
	case "javascript", "mongo":
		return &dialect{javascript: true, slashComments: true, regexes: true}
	case "ruby":
		return &dialect{ruby: true, hashComments: true, regexes: true, sigils: true, bareCalls: true, lineEnds: true}
	case "perl":
		return &dialect{perl: true, hashComments: true, regexes: true, sigils: true, bareCalls: true, dotJoins: true}
	case "php":
		return &dialect{php: true, hashComments: true, slashComments: true, sigils: true, bareCalls: true, dotJoins: true}
	case "awk":
		return &dialect{awk: true, hashComments: true, regexes: true, lineEnds: true}
	}
	return nil
}

// isKeyword reports whether a name is part of the syntax, and so not a value.
func (d *dialect) isKeyword(name string) bool {
	switch name {
	case "if", "else", "for", "while", "in", "return":
		return true
	case "and", "or", "not":
		return !d.javascript && !d.awk
	case "await", "yield", "as":
		return d.python || d.javascript || d.php
	case "elif", "is", "lambda", "assert", "del", "raise", "except", "with", "from":
		return d.python
	case "new", "throw", "case", "instanceof", "const":
		return d.javascript || d.php
	case "typeof", "void", "delete", "let", "var":
		return d.javascript
	case "do":
		return !d.python
	case "unless", "until", "elsif", "foreach", "then", "when", "end", "begin", "rescue", "my", "our", "local", "sub", "def", "eq", "ne":
		return d.bareCalls
	}
	return false
}
