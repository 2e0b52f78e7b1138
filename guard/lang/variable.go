package lang

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
	"github.com/sayso-guard/sayso/guard/value"
)

const maxName = 200

// computed stands in a name for a member that is chosen as the code runs: "os.?".
const computed = "?"

func (e *evaluator) newScope(outer *object) *object {
	s := e.make(scope)
	s.outer, s.file = outer, outer.file
	return s
}

func (e *evaluator) inScope(isNew bool, run func()) {
	if outer := e.scope; isNew {
		e.scope = e.newScope(outer)
		defer func() { e.scope = outer }()
	}
	run()
}

// owner is the scope in which a name is set, or nil.
func (e *evaluator) owner(name string) *object {
	for s := e.scope; s != nil; s = s.outer {
		if home := s.named[name]; home != nil {
			s = home
		}
		if c := s.fields[name]; c != nil && e.get(c) != nil {
			return s
		}
	}
	return nil
}

// share makes names stand for variables of the module, or of an enclosing function.
func (e *evaluator) share(n *tree.Node) {
	if e.scope.named == nil {
		e.scope.named = map[string]*object{}
	}
	for _, name := range n.Kids {
		if e.scope.named[name.Text] = e.owner(name.Text); n.Text == "global" {
			e.scope.named[name.Text] = e.scope.file.scope
		}
	}
}

// variable is the cell that an assignment to a name sets.
func (e *evaluator) variable(name, declaration string) *cell {
	home := e.scope
	switch {
	case e.scope.named[name] != nil:
		home = e.scope.named[name]
	case e.python || declaration == "let":
	case declaration == "var" || declaration == "function" && e.owner(name) == nil:
		home = e.locals
	case declaration == "":
		for home.outer != nil && home.fields[name] == nil {
			home = home.outer
		}
	}
	c := home.field(name)
	if c.weak = c.weak || e.flat; c.held == nil && strings.Trim(name, "$@") == "ARGV" {
		c.held = e.global(name)
	}
	return c
}

// bind gives a value to a name, a member or a pattern. Every name in any other target becomes unknown.
func (e *evaluator) bind(target *tree.Node, o *object, declaration string) {
	if e.spend(1); target == nil || e.err != nil {
		return
	}
	switch target.Kind {
	case tree.Name:
		e.set(e.variable(target.Text, declaration), o)
	case tree.Member:
		holder, key := e.eval(target.Kids[0]), e.eval(target.Kids[1])
		e.cases(holder, func(holder *object) *object { return e.store(holder, key, o) })
		if root := target.Kids[0]; holder.isUnknown() && holder.choices == nil && (root.Is(tree.Name) || root.Is(tree.Member)) && unknown(o).Sources != nil {
			e.bind(root, &object{Value: unknown(holder, o).Value, origin: holder.origin}, "")
		}
	case tree.Assign: // with a default
		if target.Kids[1] != nil && (o.isUnknown() || o.isNothing()) {
			e.maybe(func() { o = oneOf(o, e.eval(target.Kids[1])) })
		}
		e.bind(target.Kids[0], o, declaration+target.Text)
	case tree.List:
		e.unpack(target.Kids, o, declaration)
	case tree.Dict:
		for _, entry := range target.Kids {
			if entry.Is(tree.Pair) {
				e.bind(entry.Kids[1], e.index(o, e.eval(entry.Kids[0])), declaration)
			} else if entry.Is(tree.Spread) {
				e.bind(entry.Kids[0], o, declaration)
			}
		}
	case tree.Call:
		if callee := target.Kids[0]; callee.Is(tree.Member) && callee.Kids[1].Text == "slice" {
			e.escape(e.eval(callee.Kids[0]), o)
			return
		}
		if e.eval(target); e.flat {
			return
		}
		fallthrough
	default:
		for _, kid := range target.Kids {
			if e.depth++; !kid.Is(tree.Member) && e.depth < maxDepth {
				e.bind(kid, unknown(o), declaration)
			}
			e.depth--
		}
	}
}

func (e *evaluator) unpack(targets []*tree.Node, o *object, declaration string) {
	from := 0
	for i, target := range targets {
		if target.Is(tree.Spread) {
			e.bind(target.Kids[0], e.listFrom(e.slice(o, i, len(targets)-1-i)), declaration)
			from = len(targets)
		} else {
			e.bind(target, e.item(o, i-from), declaration)
		}
	}
}

// store sets a field, an item or a variable of the environment.
func (e *evaluator) store(holder, key, o *object) *object {
	switch at, err := strconv.Atoi(key.Text); {
	case holder.kind == list:
		e.holds(holder, o)
		e.set(holder.rest, holder.rest.held.each(func(s *object) *object {
			if err != nil || s.loose || at < 0 || at >= len(s.items) {
				return oneOf(s, loosen(s, sequenceOf(true, o)), sequenceOf(true, unknown(holder)))
			}
			return sequenceOf(false, append(append(s.items[:at:at], o), s.items[at+1:]...)...)
		}))
	case holder.name != "" && key.Known():
		name := holder.name + "." + key.Text
		e.add(e.externals.field(name), oneOf(e.global(name), o))
	case holder.kind == option && key.Known():
		e.add(e.options.field(key.Text), oneOf(e.member(holder, key.Text), o))
	case holder.body == nil:
	case key.choices != nil:
		e.cases(key, func(key *object) *object { return e.store(holder, key, o) })
	case !key.Known():
		e.holds(holder, o)
		e.holds(holder, key)
		e.add(holder.others(), o)
		for _, name := range holder.keys {
			if c := holder.fields[name]; c.held != nil {
				e.add(c, o)
			}
			e.spend(1)
		}
	case holder.kind == instance && e.inherited(holder.items, tree.Setter+key.Text) != nil:
		e.invoke(e.lookUp(holder, tree.Setter+key.Text), arguments{list: []*object{o}})
	default:
		c := holder.field(key.Text)
		switch { // what it had before, for a branch that does not set it
		case c.held != nil:
		case holder.kind == environment:
			e.getenv(key)
		case holder.kind == dict:
			c.held = oneOf(e.own(holder, key.Text), none())
		default:
			c.held = e.merge(e.own(holder, key.Text), e.inherited(holder.items, key.Text))
		}
		e.holds(holder, o)
		e.set(c, o)
	}
	return o
}

// member evaluates access to a field or an attribute of something without choices.
func (e *evaluator) member(o *object, name string) *object {
	if field := e.lookUp(o, name); field != nil {
		return field
	}
	switch {
	case o.kind == environment:
		return e.getenv(text(name))
	case o.kind == scope && o.file.scope == o:
		return e.submodule(o, name)
	case o.name != "" && len(o.name) < maxName:
		return e.global(o.name + "." + name)
	case o.kind == pathObject:
		return pathMember(o, name)
	case o.kind == option && o.Text == value.Unknown:
		return cmp.Or(e.own(e.options, name), o)
	case name == "length" || name == "status_code" || name == "status" || name == "returncode":
		return unknown()
	case name == "href" || name == "pathname" && !strings.Contains(o.Text, "://") || name == "name" && strings.HasSuffix(o.Text, value.Name):
		return o
	case name == "__dict__" && o.kind == instance:
		return &object{Value: o.Value, kind: dict, body: o.body}
	case o.kind == dict && name != "size":
		return none()
	}
	return o.part()
}

func (e *evaluator) getenv(name *object) *object {
	env := e.global("os.environ").alternatives()[0]
	if !name.Known() {
		return &object{Value: value.From(value.Source{Kind: value.Secret, Name: "any variable of the environment"})}
	} else if c := env.field(name.Text); e.get(c) == nil {
		c.held = oneOf(&object{Value: e.machine.Getenv(name.Text)}, env.rest.held)
	}
	return e.own(env, name.Text)
}

// global resolves a name that the code did not define.
func (e *evaluator) global(name string) *object {
	if !e.python && !e.flat { // a function's blocking and promised forms have one name
		for _, suffix := range []string{"Sync", ".promises", ".default", ".posix"} {
			name = strings.TrimSuffix(name, suffix)
		}
	}
	for _, prefix := range []string{"builtins.", "__builtins__.", "globalThis.", "global.", "Kernel.", "CORE."} {
		name = strings.TrimPrefix(name, prefix)
	}
	if o := e.own(e.externals, name); o != nil {
		return o
	}
	keep := func(o *object) *object {
		o.born, o.others().born, e.externals.field(name).held = 0, 0, o
		return o
	}
	switch file := e.scope.file; name {
	case "True", "true", "False", "false":
		return text(strings.ToLower(name)).as(boolean)
	case "None", "null", "undefined", "nil":
		return none()
	case "fs-extra", "graceful-fs":
		return e.global("fs")
	case "process.env", "Deno.env", "Bun.env", "ENV", "$ENV", "%ENV", "$_ENV", "ENVIRON":
		return e.global("os.environ")
	case "os.environ":
		env := e.make(environment)
		env.Sources = []value.Source{{Kind: value.Environment}}
		return keep(env)
	case "sys.stdin", "process.stdin", "Bun.stdin", "STDIN", "$stdin", "ARGF", "$_":
		return &object{Value: e.program.Stdin}
	case "os.sep", "os.path.sep", "path.sep":
		return text("/")
	case "os.devnull":
		return text("/dev/null")
	case "sys.executable":
		return text("python3")
	case "process.execPath":
		return text("node")
	case "__file__", "__filename", "__FILE__", "import.meta.url", "import.meta.filename":
		return pathOrUnknown(file.path)
	case "__dirname", "__DIR__", "import.meta.dirname", "import.meta.dir":
		return parentOf(pathOrUnknown(file.path))
	case "import.meta.main":
		return truthValue(!file.imported, file.imported)
	case "require.main":
		return text("main") // which no imported module is
	case "sys.path":
		return keep(e.list())
	case "sys.argv":
		return keep(e.argv(pathOrUnknown(e.program.File)))
	case "process.argv":
		if e.program.File == "" {
			return keep(e.argv(text("node")))
		}
		return keep(e.argv(text("node"), text(e.program.File)))
	case "ARGV", "@ARGV", "$ARGV", "Deno.args":
		return keep(e.argv())
	}
	o := unknown()
	if name != "" && (!e.flat || isNameByte(name[0])) {
		o.name = name
	}
	return o
}

func (e *evaluator) argv(words ...*object) *object {
	for _, arg := range e.program.Args {
		if words = append(words, &object{Value: arg}); arg.Glob { // it stands for any number of words
			words = append(words, words[len(words)-1])
		}
	}
	return e.list(words...)
}
