package lang

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// collectionFunction computes the standard functions that take a whole list.
func (w *walker) collectionFunction(name string, args arguments) (object, bool) {
	first := args.at(0)
	switch name {
	case "list", "tuple", "set", "sorted", "reversed", "iter", "Array.from", "Promise.resolve", "util.promisify", "copy.deepcopy":
		if len(args.list) == 0 {
			return listOf(), true
		} else if first.kind == environment {
			return unknown(), true // the keys carry none of the values
		}
		return first, true
	case "next":
		return first.element(), true
	case "enumerate":
		return listOf(listOf(text(value.Name).as(number), first.element())), true
	case "range":
		return listOf(text(value.Name).as(number)), true
	case "map", "array_map":
		if w.php && first.Known() { // PHP names a function by a string
			first = w.global(first.Text)
		}
		args.list = []object{args.at(1).element()}
		return listOf(w.invoke(first, args).alternatives()...), true
	case "len", "bool", "type", "isinstance", "any", "all", "Boolean", "Object.keys", "keys", "length", "defined", "exists":
		return unknown(), true
	}
	return object{}, false
}

// builtin computes the standard functions that only build a value.
func (w *walker) builtin(name string, args arguments) (object, bool) {
	first := args.at(0)
	switch name {
	case "require", "import", "__import__", "importlib.import_module", "process.getBuiltinModule", "process.mainModule.require":
		if strings.HasSuffix(first.Text, ".json") {
			return w.report(Call{Name: "fs.readJson"}, args), true
		} else if first.Known() && first.Text != "" {
			return w.module(first.Text), true
		}
	case "module.createRequire":
		return w.global("require"), true
	case "getattr":
		if args.at(1).Known() {
			return w.member(first, args.at(1).Text), true
		} else if first.name != "" {
			return w.member(first, computed), true
		}
	case "os.getenv", "getenv":
		if len(args.list) == 0 {
			return w.global("os.environ"), true
		}
		return w.builtinMethod(w.global("os.environ"), "get", args)
	case "Buffer.from":
		if encoding := args.at(1).Text; strings.HasPrefix(encoding, "base64") || encoding == "hex" {
			return w.report(Call{Name: "atob"}, args), true
		}
		return first, true
	case "str", "String", "bytes", "os.fspath", "textwrap.dedent", "url.fileURLToPath":
		return first.as(plainObject), true
	case "shlex.quote", "repr", "escapeshellarg":
		return object{Value: first.With("'" + strings.ReplaceAll(first.Text, "'", `'\''`) + "'")}, true
	case "shlex.split":
		return split(first, arguments{}), true
	case "sprintf":
		return format(first, "%", args.from(1)), true
	case "dict", "json.dumps", "JSON.stringify", "Object.assign", "Object.entries", "Object.values", "Object.fromEntries",
		"urllib.parse.urlencode", "urllib.parse.quote", "encodeURIComponent", "URLSearchParams", "base64.b64encode", "btoa", "json_encode":
		all := unknown(slices.AppendSeq(slices.Clone(args.list), maps.Values(args.named))...)
		if name == "dict" {
			all.fields = args.named
		}
		return all, true
	case "chr", "String.fromCharCode":
		return characters(args.list), true
	case "input", "gets":
		return unknown(w.stdin()), true
	case "time.time", "Date.now", "os.getpid", "uuid.uuid4", "crypto.randomUUID", "int":
		return text(value.Name), true
	case "open":
		return w.perlOpen(args)
	}
	return w.pathFunction(name, args)
}

// perlOpen reports open(HANDLE, MODE, TARGET) and its two-argument form as a
// call of "open<", "open>" or "open-pipe", and binds the handle.
func (w *walker) perlOpen(args arguments) (object, bool) {
	if !w.perl {
		return object{}, false
	}
	mode, name := args.at(1), "open<"
	if strings.Contains(mode.Text, "|") {
		name = "open-pipe"
	} else if strings.ContainsAny(mode.Text, ">+") {
		name = "open>"
	}
	if args = args.from(2); len(args.list) == 0 {
		args.list = []object{{Value: mode.With(strings.Trim(mode.Text, "<>+| "))}}
	}
	opened := w.report(Call{Name: name}, args)
	for _, t := range w.tokens[args.start+1 : min(args.start+4, len(w.tokens))] {
		if t.kind == nameToken && !w.isKeyword(t.text) {
			w.assign(t.text, opened)
			break
		}
	}
	return opened, true
}

// builtinMethod computes the methods of strings, lists, paths and the environment.
func (w *walker) builtinMethod(o object, name string, args arguments) (object, bool) {
	first := args.at(0)
	if o.kind == pathObject {
		return w.pathMethod(o, name, args)
	}
	switch name {
	case "items", "entries":
		if o.kind == environment {
			return listOf(listOf(unknown(), unknown(o))), true
		}
	case "pop", "setdefault":
		return unknown(), o.kind == environment
	case "get", "fetch":
		if o.kind == environment && len(args.list) > 1 {
			return oneOf(w.getenv(first), args.at(1)), true
		} else if o.kind == environment || o.fields != nil && o.kind != class {
			return w.member(o, first.Text), true
		}
	case "read", "copy", "toString", "to_s", "encode", "decode":
		if o.origin == nil || o.Known() {
			return o, true
		}
	case "keys", "startswith", "endswith", "startsWith", "endsWith", "includes", "has", "key?", "test", "hexdigest", "digest":
		return unknown(), o.origin == nil || len(o.Sources) > 0
	case "strip", "trim", "rstrip", "chomp":
		return object{Value: o.With(strings.TrimSpace(o.Text))}, true
	case "split":
		return split(o, args), true
	case "join":
		if w.python && first.kind == list {
			return join(first.items, o.Text), true
		} else if o.kind == list && first.Known() {
			return join(o.items, first.Text), true
		}
		return unknown(o, first), true
	case "format":
		return format(o, "{", args), true
	case "replace":
		if o.Known() && first.Known() && len(o.Text)*len(args.at(1).Text) < maxText {
			return object{Value: value.Value{Text: strings.ReplaceAll(o.Text, first.Text, args.at(1).Text), Sources: unknown(o, args.at(1)).Sources}}, true
		}
	case "slice", "substring", "substr":
		if n, err := strconv.Atoi(first.Text); err == nil && o.kind == list && len(args.list) == 1 {
			return listOf(o.items[min(max(n, 0), len(o.items)):]...), true
		}
	case "then":
		args.list = []object{o}
		return w.invoke(first, args), true
	case "forEach", "map", "flatMap", "filter", "sort":
		if first.function == nil && first.name == "" && o.kind != list {
			break
		}
		var result object
		args.list = []object{o.element()}
		if w.branch(func() { result = w.invoke(first, args) }); name == "filter" || name == "sort" {
			return o, true
		}
		return listOf(result.alternatives()...), true
	}
	return object{}, false
}

func characters(codes []object) object {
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

func split(o object, args arguments) object {
	if !o.Known() && args.at(0).Text == "=" {
		return listOf(unknown(), unknown(o)) // NAME=value: only the second part holds the value
	}
	if !o.Known() || len(o.Text) > 4096 || len(args.list) > 0 && !args.at(0).Known() {
		return unknown(o)
	}
	words := strings.Fields(o.Text)
	if len(args.list) > 0 {
		words = strings.Split(o.Text, args.at(0).Text)
	}
	items := make([]object, len(words))
	for i, word := range words {
		items[i] = object{Value: o.With(word)}
	}
	return listOf(items...)
}

// format fills the places in a pattern, which are written %s when opener is "%" and else {}.
func format(pattern object, opener string, args arguments) object {
	var parts []object
	for rest, next := pattern.Text, 0; len(parts) < maxItems; {
		before, place, found := strings.Cut(rest, opener)
		if parts = append(parts, object{Value: pattern.With(before)}); !found {
			filled := join(parts, "")
			if !pattern.Known() {
				filled.Sources = unknown(filled, unknown(args.list...)).Sources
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
		parts, rest = append(parts, o), place[end+1:]
	}
	return unknown(pattern, unknown(args.list...))
}
