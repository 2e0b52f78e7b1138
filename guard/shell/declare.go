package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// declaration is one use of declare, typeset, local, export or readonly.
type declaration struct {
	builtin string
	on, off string // the letters of its options
	named   bool
}

func (d *declaration) attributes(letters string) attributes {
	var all attributes
	for _, letter := range letters {
		switch letter {
		case 'x':
			all |= exported
		case 'A':
			all |= associative
		case 'i':
			all |= integer
		case 'l':
			all |= lowerCase
		case 'u':
			all |= upperCase
		case 'r':
			all |= readonly
		case 'n':
			all |= reference
		}
	}
	return all
}

func newDeclaration(builtin string) *declaration {
	d := &declaration{builtin: builtin}
	switch builtin {
	case "export":
		d.on = "x"
	case "readonly":
		d.on = "r"
	case "integer", "float":
		d.on = "i"
	case "nameref":
		d.on = "n"
	}
	return d
}

func (sh *shell) declareClause(clause *syntax.DeclClause) {
	d := newDeclaration(clause.Variant.Value)
	// All the words are expanded before the first is assigned.
	var steps []func()
	for _, a := range clause.Args {
		switch {
		case a.Name == nil:
			for _, arg := range sh.appendFields(nil, a.Value) {
				steps = append(steps, func() { sh.declareWord(d, arg) })
			}
		case a.Naked:
			sh.arithmetic(a.Index)
			steps = append(steps, func() { sh.declare(d, a.Name.Value, nil) })
		case a.Array != nil || a.Index != nil:
			steps = append(steps, func() { sh.declareArray(d, a) })
		default:
			v := sh.assigned(a.Value)
			steps = append(steps, func() { sh.declare(d, a.Name.Value, func() { sh.assignText(a.Name.Value, v, a.Append) }) })
		}
	}
	for _, step := range steps {
		step()
	}
	sh.finishDeclaration(d)
}

func (sh *shell) declareArray(d *declaration, a *syntax.Assign) {
	if a.Array == nil || strings.Contains(d.on, "A") {
		sh.declare(d, a.Name.Value, func() { sh.assign(a) })
		return
	}
	items := sh.array(a) // it may use the variable that it is about to hide
	sh.declare(d, a.Name.Value, func() { sh.set(a.Name.Value, items) })
}

func (sh *shell) declareWords(builtin string, args []word) {
	d := newDeclaration(builtin)
	for _, arg := range args {
		sh.declareWord(d, arg)
	}
	sh.finishDeclaration(d)
}

func (sh *shell) finishDeclaration(d *declaration) {
	if strings.ContainsAny(d.on, "fF") {
		if !strings.Contains(d.on, "x") {
			sh.print(stdout, value.From())
		}
	} else if !d.named && d.builtin != "local" {
		sh.printEnvironment()
	}
}

func (sh *shell) declareWord(d *declaration, arg word) {
	name, text, assigns := strings.Cut(arg.Text, "=")
	switch {
	case arg.Text == "-n" && d.builtin == "export":
		d.on, d.off = "", "x"
	case strings.HasPrefix(name, "-"):
		d.on += name[1:]
	case strings.HasPrefix(name, "+"):
		d.off += name[1:]
	case value.HasHole(name): // as in export $(cat .env)
		d.named = true
		sh.trace(arg.Value)
		sh.widenVariables(anyVariable)
	case !assigns:
		sh.declare(d, name, nil)
	case strings.HasPrefix(text, "(") && strings.ContainsAny(d.on, "aA"):
		sh.declare(d, name, func() { sh.continueFrom(sh.walkCode(arg.Value, sh.source.file)) })
	default:
		name, appends := strings.CutSuffix(name, "+")
		sh.declare(d, name, func() { sh.assignText(name, arg.With(text), appends) })
	}
}

func (sh *shell) declare(d *declaration, name string, assign func()) {
	d.named = true
	on, off := d.attributes(d.on), d.attributes(d.off)
	if on&(lowerCase|upperCase) != 0 { // the one ends the other
		off |= (lowerCase | upperCase) &^ on
	}
	k := variable(name)
	switch {
	case strings.ContainsAny(d.on, "fF"):
		sh.mark(key{functions, name}, on&exported, off)
		return
	case strings.Contains(d.on, "p") && assign == nil,
		assign == nil && d.on+d.off == "" && sh.functionFrame() == nil && sh.isZsh(): // a bare "typeset x" prints it
		sh.print(stdout, unknownFrom(valuesOf(sh.get(name).items)...))
		return
	}
	if d.builtin == "local" && sh.functionFrame() == nil { // zsh assigns, and Bash refuses
		defer func(refused state) { sh.state = sh.join(sh.state, refused) }(sh.state)
	}
	scoped := d.builtin != "export" && d.builtin != "readonly" && !strings.Contains(d.on, "g")
	if frame := sh.functionFrame(); scoped && frame != nil {
		if old := sh.lookup(k); frame.shadow(sh, name) || !old.has(local) {
			sh.define(k, contents{}, local|old.orInherited().attributes&exported)
		}
	}
	sh.mark(k, on&^(readonly|reference), off|on&reference)
	if assign != nil {
		assign()
	}
	sh.mark(k, on, 0)
}

func (sh *shell) functionFrame() *frame {
	f := sh.frame
	for f != nil && f.function == nil {
		f = f.outer
	}
	return f
}

// mark sets and clears attributes of a name.
func (sh *shell) mark(k key, on, off attributes) {
	b := sh.lookup(k).orInherited()
	if changed := b.attributes&^off | on; changed != b.attributes {
		sh.bind(k, &binding{b.options, changed})
	}
}

func (sh *shell) unset(args []word) {
	options, args := splitOptions(args)
	for _, arg := range args {
		name, subscript, indexed := strings.Cut(arg.Text, "[")
		function := key{functions, name}
		switch {
		case strings.Contains(options, "f"):
			sh.bind(function, nil)
		case !arg.Known() && !indexed:
			sh.widenVariables(anyVariable)
		case indexed:
			sh.subscriptText(name, strings.TrimSuffix(subscript, "]"))
			sh.set(name, arrayOf([]word{{unknownFrom(valuesOf(sh.get(name).items)...), true}}))
		default:
			if b := sh.lookup(function); b != nil && options == "" {
				sh.bind(function, sh.joinBindings(b, nil))
			}
			if strings.Contains(options, "n") {
				sh.mark(variable(name), 0, reference)
			}
			k := variable(sh.resolve(name))
			if b := sh.lookup(k); (b == nil || b.has(exported)) && !b.has(local) && k.name == strings.ToUpper(k.name) {
				sh.define(variable(Unset+k.name), scalar(value.Of("")), exported)
			}
			sh.unsetVariable(k)
		}
	}
}

func (sh *shell) unsetVariable(k key) {
	b := sh.lookup(k)
	if b.has(readonly) {
		return
	}
	// It stays exported as empty, so that a child shell does not inherit it anew.
	unset := &binding{[]contents{{}}, b.orInherited().attributes&(local|exported) | inheritedAttributes(k.name)}
	if frame := sh.functionFrame(); b.has(local) && frame != nil && !frame.shadows(sh.slot(k)) {
		unset.options = append(unset.options, scalar(value.From())) // what a caller's local hid shows again
	}
	sh.bind(k, unset)
}
