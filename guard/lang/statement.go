package lang

import "strings"

// statements reads to the end of the range, and returns the last value.
func (w *walker) statements() object {
	last := unknown()
	for w.more() {
		if !w.accept(";") {
			last = w.statement()
		}
	}
	return last
}

// statement reads one statement, or at least one token.
func (w *walker) statement() object {
	w.descend()
	defer w.ascend()
	start, t := w.at, w.peek()
	switch {
	case t.is(indentedBlock), t.is("{") && !w.python:
		w.branch(func() { w.group(func() { w.hoist(); w.statements() }) })
	case t.kind == nameToken && w.keywordStatement():
	case w.python && w.pythonAssignment():
	default:
		if _, isAssignment := w.assignment(); isAssignment {
			break
		}
		o := w.expression()
		if w.at == start {
			w.next()
		}
		return o
	}
	return unknown()
}

// keywordStatement reads a statement that starts with a keyword, if this is one.
func (w *walker) keywordStatement() bool {
	word, following := w.peek().text, w.token(w.at+1)
	w.at++
	switch {
	case w.python && (word == "import" || word == "from"):
		w.pythonImport(word)
	case w.javascript && word == "import" && !following.is("(") && !following.is("."):
		w.javascriptImport()
	case w.python && (word == "global" || word == "nonlocal"):
		for ok := true; ok; ok = w.accept(",") {
			w.shareWithOuter(w.next().text, word == "global")
		}
	case w.python && word == "def":
		w.namedFunction()
	case word == "class" && (w.python || w.javascript):
		w.class()
	case w.javascript && word == "export" && (following.is("{") && w.token(w.after(w.at)).is("from") || following.is("*")):
		w.javascriptImport()
	case word == "async" && w.python, w.javascript && (word == "export" || word == "default" || word == "static"):
	case w.perl && (word == "my" || word == "our" || word == "local"):
	case word == "for" && !w.bareCalls:
		w.loop()
	case word == "with" && w.python:
		w.with()
	case word == "return" || word == "yield":
		w.returned = append(w.returned, w.expressionList())
	case w.javascript && (word == "const" || word == "let" || word == "var"):
		w.declarations()
	case word == "if" || word == "while" || word == "else" || w.javascript && (word == "catch" || word == "switch"):
		if w.python || w.ruby {
			break
		}
		if word != "else" && following.is("(") {
			w.group(func() { w.statements() })
		}
		w.branch(func() { w.statement() })
	default:
		w.at--
		return false
	}
	return true
}

func (w *walker) pythonImport(keyword string) {
	from := ""
	if keyword == "from" {
		for end := w.find("import", ";"); w.at < end && w.more(); {
			from += w.next().text
			w.spend(len(from) / 64)
		}
		from += "."
		w.accept("import")
	}
	names := func() {
		w.commas(func() {
			first := w.next().text
			name := first
			for w.accept(".") && len(name) < maxName {
				name += "." + w.next().text
			}
			switch {
			case first == "*":
				w.starred = append(w.starred, from)
			case w.accept("as"):
				w.declare(w.next().text, w.global(from+name))
			default:
				w.declare(first, w.global(from+first))
			}
		})
	}
	if w.peek().is("(") {
		w.group(names)
		return
	}
	end := w.find(";")
	w.readRange(w.at, end, names)
	w.at = end
}

func (w *walker) javascriptImport() {
	end := w.at
	for end < w.end && w.tokens[end].kind != textToken && !w.tokens[end].is("=") && w.err == nil {
		end = w.after(end)
	}
	if w.token(end).kind != textToken {
		return
	}
	module := w.module(w.tokens[end].text)
	w.readRange(w.at, end-1, func() {
		for w.more() {
			w.bind(module, w.declare)
		}
	})
	w.at = end + 1
}

// module returns the object that require or import yields.
func (w *walker) module(name string) object {
	if importer, ok := w.machine.(Importer); ok {
		importer.Import(name)
	}
	for _, registry := range []string{"node:", "npm:"} {
		name = strings.TrimPrefix(name, registry)
	}
	return w.global(strings.ReplaceAll(name, "/", "."))
}

func (w *walker) declarations() {
	for ok := true; ok && w.more(); ok = w.accept(",") {
		target := w.at
		if w.next(); w.peek().is(":") {
			w.at = w.find("=", ";")
		}
		o := unknown().as(nothing)
		if w.accept("=") {
			o = w.expression()
		}
		w.readRange(target, w.after(target), func() { w.bind(o, w.declare) })
	}
}

// pythonAssignment reads "a, b = …" and "a: type = …", if this is one.
func (w *walker) pythonAssignment() bool {
	end := w.at
	for t := w.token(end); t.kind == nameToken && !w.isKeyword(t.text) || t.is("(") || t.is("[") || t.is("*"); t = w.token(end) {
		if end = w.after(end); !t.is("*") && !w.token(end).is(",") {
			break
		} else if !t.is("*") {
			end++
		}
	}
	target, equals := w.at, end
	if end == w.at+1 && w.token(end).is(":") {
		equals = w.find("=", ";")
	}
	if end == target || !w.token(equals).is("=") {
		return false
	}
	w.at = equals + 1
	o := w.expressionList()
	w.readRange(target, end, func() { w.bindAll(o) })
	return true
}

// bindAll binds the rest of the range, which is one target or several.
func (w *walker) bindAll(o object) {
	if w.find(",") == w.end {
		w.bind(o, w.declare)
	} else {
		w.unpack(o, w.declare)
	}
}

// bind reads one name or destructuring pattern, and gives it the value o.
func (w *walker) bind(o object, set func(string, object)) {
	switch t := w.peek(); {
	case t.is("{"):
		w.group(func() {
			w.commas(func() {
				if w.accept("...") {
					w.bind(o, set)
					return
				}
				part := w.member(o, w.peek().text)
				if renames := w.token(w.at + 1); renames.is(":") || renames.is("as") {
					w.at += 2
				}
				w.bind(part, set)
			})
		})
	case t.kind == openToken:
		w.group(func() { w.unpack(o, set) })
	case w.next().kind == nameToken:
		set(t.text, o)
	}
}

func (w *walker) unpack(o object, set func(string, object)) {
	for i := 0; w.more(); i++ {
		switch {
		case w.accept("*") || w.accept("..."):
			w.bind(unknown(o), set)
		case !w.peek().is(","):
			w.bind(o.each(func(o object) object { return item(o, i) }), set)
		}
		w.at = w.find(",") + 1
	}
}

// loop reads a for statement. Its variable takes all its values at once.
func (w *walker) loop() {
	if w.python {
		w.loopHead()
		return
	}
	w.accept("await")
	w.group(func() {
		if w.find(";") == w.end {
			_ = w.accept("const") || w.accept("let") || w.accept("var")
			w.loopHead()
		}
		w.statements()
	})
	w.branch(func() { w.statement() })
}

// loopHead reads "target in values".
func (w *walker) loopHead() {
	target, in := w.at, w.find("in", "of", ";")
	w.at = min(in+1, w.end)
	values := w.binary(1)
	if w.peek().is(",") {
		values = w.restOfList(values)
	}
	element := values.element()
	if w.javascript && w.token(in).is("in") {
		element = unknown()
	}
	w.readRange(target, in, func() { w.bindAll(element) })
}

func (w *walker) with() {
	items := func() {
		for ok := true; ok; ok = w.accept(",") {
			if o := w.expression(); w.accept("as") {
				w.bind(o, w.declare)
			}
		}
	}
	if w.peek().is("(") && w.token(w.after(w.at)).is(indentedBlock) {
		w.group(func() { items(); w.statements() })
	} else {
		items()
	}
}

// class reads a class. One object stands for it and for all its instances.
func (w *walker) class() {
	name := w.peek().text
	for body := w.find("{", indentedBlock, ";"); w.at < body && w.more(); {
		w.readRange(w.at+1, body, func() { w.statements() })
		w.at = body
	}
	o := unknown().as(class)
	o.fields = map[string]object{}
	o.fields["self"], o.fields["this"] = o, o
	w.declare(name, o)
	w.scope = &scope{vars: o.fields, parent: w.scope, isClass: true}
	w.group(func() { w.statements() })
	w.scope = w.scope.parent
}
