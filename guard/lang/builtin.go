package lang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// onlyReads reports whether functions and methods of that name leave the lists and dicts that they are given as they are.
func onlyReads(name string) bool {
	return strings.HasPrefix(name, "assert") || strings.HasPrefix(name, "is") || slices.Contains([]string{
		"log", "debug", "info", "warn", "warning", "error", "exception", "echo", "dump", "dumps", "write", "writelines", "writerow", "inspect",
		"format", "join", "list2cmdline", "all", "allSettled", "gather", "sum", "min", "max", "zip", "reduce", "flat", "hasOwnProperty", "each", "size", "first", "last",
	}, name)
}

// callsAtOnce reports whether functions and methods of that name call the functions that they are given, where others may only register them.
func callsAtOnce(name string) bool {
	return slices.Contains([]string{
		"Promise", "setTimeout", "setImmediate", "setInterval", "nextTick", "catch", "finally", "reduce", "replace", "connect",
		"transaction", "$transaction", "Thread", "Process", "submit", "run", "Fire", "register",
	}, name)
}

// collectionFunction computes the standard functions that take their arguments whole, with all their choices; nil for any other.
func (e *evaluator) collectionFunction(name string, args arguments) *object {
	first := args.at(0)
	switch name {
	case "list", "tuple", "iter", "Array.from", "Set", "set", "frozenset", "sorted", "reversed", "collections.deque":
		if len(args.list) == 0 {
			return e.list()
		} else if len(args.list) > 1 {
			return e.mapped("map", first, args.at(1), args)
		} else if e.callBack(args, e.element(first)); name == "list" || name == "tuple" || name == "Array.from" {
			return e.listFrom(e.contents(first))
		}
		return e.listFrom(loosen(e.contents(first).alternatives()...))
	case "dict", "Map", "Object.fromEntries", "collections.OrderedDict", "types.SimpleNamespace":
		return e.update(e.make(dict), append(args.list, e.keywords(args))...)
	case "Object.assign":
		return e.cases(first, func(o *object) *object {
			if e.update(o, args.from(1).list...); o.body == nil {
				return unknown(args.list...)
			}
			return o
		})
	case "Object.keys", "Object.values", "Object.entries":
		return first.each(func(o *object) *object {
			if o.kind != dict {
				o = e.update(e.make(dict), unknown(o))
			}
			return e.collectionMethod(o, strings.TrimPrefix(name, "Object."), args)
		})
	case "setattr", "Reflect.set":
		return e.cases(first, func(o *object) *object { return e.store(o, args.at(1), args.at(2)) }).as(nothing)
	case "vars":
		return e.index(first, text("__dict__"))
	case "globals":
		return e.scope.file.scope
	case "Promise.resolve", "Promise.all", "util.promisify", "Object.freeze", "asyncio.run":
		return first
	case "functools.partial":
		return e.bindTo(first, nil, args.from(1))
	case "next":
		return oneOf(append(args.from(1).list, e.element(first))...)
	case "enumerate":
		return e.some(e.list(anyNumber(), e.element(first)))
	case "zip":
		row := make([]*object, len(args.list))
		for i, o := range args.list {
			row[i] = e.element(o)
		}
		return e.some(e.list(row...))
	case "range":
		return e.some(anyNumber())
	case "map", "array_map", "filter":
		if e.flat && first.Known() { // PHP names a function by a string
			first = e.global(first.Text)
		}
		return e.mapped(strings.TrimPrefix(name, "array_"), args.at(1), first, args)
	case "len", "bool", "type", "isinstance", "any", "all", "Boolean", "keys", "length", "defined", "exists":
		return unknown()
	case "argparse.ArgumentParser":
		e.operands = 0
	case "os.chdir", "process.chdir", "contextlib.chdir", "Deno.chdir", "zx.cd", "shelljs.cd", "cd", "Dir.chdir", "chdir":
		e.set(&e.dir, combine([]*object{e.get(&e.dir), first}, func(parts []*object) *object { return text(joinPath(parts, true).Text) }))
		return unknown()
	case "exec", "eval":
		for s := e.scope; s != nil && !e.flat && (name == "exec") == e.python; s = s.outer {
			e.spoilFields(s, first)
		}
	}
	return nil
}

// spoilFields makes unknown the texts in the variables or fields that a piece of code may assign.
func (e *evaluator) spoilFields(o, code *object) {
	for _, name := range o.keys {
		if c := o.fields[name]; c.held != nil && c.held.name == "" && c.held.kind < function && (!code.Known() || strings.Contains(code.Text, name)) {
			e.add(c, unknown())
		}
		e.spend(1 + len(code.Text)/64)
	}
}

// builtin computes the standard functions that only build a value; nil for any other.
func (e *evaluator) builtin(name string, args arguments) *object {
	first := args.at(0)
	switch name {
	case "require", "import", "__import__", "importlib.import_module", "process.getBuiltinModule", "process.mainModule.require":
		if strings.HasSuffix(first.Text, ".json") {
			return e.report(Call{Name: "fs.readJson"}, args)
		} else if first.Known() && first.Text != "" {
			return e.module(first.Text)
		}
	case "module.createRequire":
		return e.global("require")
	case "getattr":
		if args.at(1).Known() {
			return oneOf(append(args.from(2).list, e.member(first, args.at(1).Text))...)
		} else if first.name != "" {
			return e.member(first, computed)
		}
	case "os.getenv", "getenv":
		if len(args.list) == 0 {
			return e.global("os.environ")
		}
		return e.collectionMethod(e.global("os.environ").alternatives()[0], "get", args)
	case "Buffer.from":
		if encoding := args.at(1).Text; strings.HasPrefix(encoding, "base64") || encoding == "hex" {
			return e.report(Call{Name: "atob"}, args)
		}
		return first
	case "str", "String", "bytes", "os.fspath", "textwrap.dedent", "url.fileURLToPath", "url.pathToFileURL":
		return first.as(plain)
	case "shlex.quote", "repr", "escapeshellarg":
		return first.with("'" + strings.ReplaceAll(first.Text, "'", `'\''`) + "'")
	case "shlex.split":
		return e.split(first, arguments{})
	case "sprintf":
		return format(first, "%", args.from(1))
	case "json.dumps", "JSON.stringify", "copy.copy", "copy.deepcopy", "structuredClone",
		"urllib.parse.urlencode", "urllib.parse.quote", "encodeURIComponent", "URLSearchParams", "base64.b64encode", "btoa", "json_encode":
		if strings.Contains(name, "copy") && first.body == nil {
			return first
		}
		return unknown(append(args.namedInOrder(), args.list...)...)
	case "chr", "String.fromCharCode":
		return characters(args.list)
	case "input", "gets":
		return unknown(e.global("STDIN"))
	case "time.time", "Date.now", "os.getpid", "uuid.uuid4", "crypto.randomUUID", "int":
		return text(value.Name)
	case "perl.open":
		return e.perlOpen(args)
	}
	return e.pathFunction(name, args)
}

// perlOpen reports open(HANDLE, MODE, TARGET) and its two-argument form as a call of "open<", "open>" or "open-pipe".
func (e *evaluator) perlOpen(args arguments) *object {
	mode, name := args.at(1), "open<"
	if strings.Contains(mode.Text, "|") {
		name = "open-pipe"
	} else if strings.ContainsAny(mode.Text, ">+") {
		name = "open>"
	}
	if args = args.from(2); len(args.list) == 0 {
		args.list = []*object{mode.with(strings.Trim(mode.Text, "<>+| "))}
	}
	return e.report(Call{Name: name}, args)
}

// builtinMethod computes the methods of strings and paths, and those that call a function on each item; nil for any other.
func (e *evaluator) builtinMethod(o *object, name string, args arguments) *object {
	first := args.at(0)
	if o.kind == pathObject {
		return e.pathMethod(o, name, args)
	}
	switch name {
	case "read", "copy", "toString", "to_s", "encode", "decode":
		if o.origin == nil || o.Known() {
			return o
		}
	case "keys", "startswith", "endswith", "startsWith", "endsWith", "includes", "has", "key?", "test", "hexdigest", "digest":
		if (o.origin == nil || len(o.Sources) > 0) && !slices.ContainsFunc(args.list, (*object).isDefined) {
			return unknown()
		}
	case "strip", "trim", "rstrip", "chomp":
		if len(args.list) == 0 {
			return o.with(strings.TrimSpace(o.Text))
		} else if first.Known() && name == "rstrip" {
			return o.with(strings.TrimRight(o.Text, first.Text))
		}
		return unknown(o)
	case "split":
		return e.split(o, args)
	case "slice":
		return o.part()
	case "join":
		if e.python {
			o, first = first, o
		}
		return e.contents(o).each(func(s *object) *object {
			if !first.Known() || s.loose && (first.Text != " " || o.kind != list) {
				return unknown(o, first)
			}
			return join(s.items, first.Text) // a loose list is still the best guess at a command
		})
	case "format":
		return format(o, "{", args)
	case "replace": // Python's replaces every match, and JavaScript's the first
		if by, count := args.at(1), 1; o.Known() && first.Known() && len(args.list) == 2 && !by.isDefined() && len(o.Text)*len(by.Text) < maxText {
			if e.python {
				count = -1
			}
			return unknown(o, by).with(strings.Replace(o.Text, first.Text, by.Text, count))
		}
	case "then":
		result := unknown()
		e.callBack(args.from(1), unknown())
		e.maybe(func() { result = e.invoke(first, args.of(o)) })
		return result
	case "forEach", "map", "flatMap", "filter", "find", "some", "every":
		if e.python && len(args.list) == 2 { // a pool's map(f, items)
			o = args.at(1)
		}
		if first.isDefined() || first.name != "" {
			return e.mapped(name, o, first, args)
		}
	}
	return e.parserMethod(o, name, args)
}

func characters(codes []*object) *object {
	var runes []rune
	for _, code := range codes {
		n, err := strconv.ParseInt(code.Text, 0, 32)
		if err != nil {
			return unknown(codes...)
		}
		runes = append(runes, rune(n))
	}
	return text(string(runes))
}

func (e *evaluator) split(o *object, args arguments) *object {
	if !o.Known() && args.at(0).Text == "=" {
		return e.list(unknown(), unknown(o)) // NAME=value: only the second part holds the value
	}
	if !o.Known() || len(o.Text) > 4096 || len(args.list) > 1 || len(args.list) > 0 && !args.at(0).Known() {
		return unknown(o)
	}
	words := strings.Fields(o.Text)
	if len(args.list) > 0 {
		words = strings.Split(o.Text, args.at(0).Text)
	}
	items := make([]*object, len(words))
	for i, word := range words {
		items[i] = o.with(word)
	}
	return e.list(items...)
}

// format fills the places in a pattern, which are written %s when opener is "%" and else {}.
func format(pattern *object, opener string, args arguments) *object {
	var parts []*object
	for rest, next := pattern.Text, 0; len(parts) < maxItems; {
		before, place, found := strings.Cut(rest, opener)
		if parts = append(parts, pattern.with(before)); !found {
			filled := join(parts, "")
			if !pattern.Known() {
				return filled.each(func(o *object) *object { return unknown(o, unknown(args.list...)).with(o.Text) })
			}
			return filled
		}
		end := strings.IndexAny(place, "}%sdfrx")
		if opener == "{" {
			end = strings.IndexAny(place, "{}")
		}
		key := place[:max(end, 0)]
		o, isNamed := args.named[key]
		if n, err := strconv.Atoi(key); err == nil && n >= 0 && opener == "{" {
			o = args.at(n)
		} else if end < 0 || strings.HasPrefix(place, opener) {
			o = text(opener)
		} else if !isNamed {
			o, next = args.at(next), next+1
		}
		if args.loose || !isNamed && strings.Trim(key, "0123456789") != "" || opener == "%" && key != "" { // padded, converted or looked up
			o = unknown(o, oneOf(args.named[strings.Split(key, ":")[0]]))
		}
		parts, rest = append(parts, o), place[end+1:]
	}
	return unknown(pattern, unknown(args.list...))
}
