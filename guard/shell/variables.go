package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// key is a name in one of the shell's name spaces.
type key struct {
	space space
	name  string
}

type space uint8

const (
	variables space = iota
	functions
	aliases
	hashed // the files that programs' names are tied to
)

// Variables that no code can name hold the rest of what differs between paths.
const (
	positional = "@"
	dirStack   = "dirs "
)

func variable(name string) key { return key{variables, name} }

func (sh *shell) lookup(k key) *binding {
	if slot, ok := sh.slots[k]; ok {
		return sh.names.get(slot)
	}
	return nil
}

func (sh *shell) slot(k key) int {
	slot, ok := sh.slots[k]
	if !ok {
		if sh.slots == nil {
			sh.slots = map[key]int{}
		}
		slot = len(sh.slots) + 1
		sh.slots[k] = slot
	}
	return slot
}

func (sh *shell) bind(k key, b *binding) {
	sh.spend(itemCost)
	if b.has(exported) && !sh.lookup(k).has(exported) && !slices.Contains(sh.exports, k) {
		sh.spend(len(sh.exports))
		sh.exports = append(sh.exports, k)
	}
	sh.names = sh.names.with(sh.slot(k), b)
}

// define makes k stand for c alone, whatever it was before.
func (sh *shell) define(k key, c contents, a attributes) { sh.bind(k, &binding{[]contents{c}, a}) }

// resolve follows declare -n.
func (sh *shell) resolve(name string) string {
	for range maxValues {
		if !sh.lookup(variable(name)).has(reference) {
			return name
		}
		target := sh.own(name).first().Text
		if target == "" {
			return name
		}
		name = target
	}
	return value.Unknown
}

// get returns a variable's contents for this run of each.
func (sh *shell) get(name string) contents {
	c := sh.own(sh.resolve(name))
	sh.scan(c.first().Text)
	sh.spend(len(c.items))
	return c
}

func (sh *shell) own(name string) contents {
	b := sh.lookup(variable(name))
	if b == nil {
		return sh.inherit(name)
	}
	c := pick(sh, b.options, func(options []contents) contents {
		options = slices.Clone(options)
		for i, option := range options {
			if option.inherited {
				options[i] = sh.inherit(name)
			}
		}
		return summarizeContents(options)
	})
	if len(b.options) > 1 && !sh.choices.summarized {
		sh.define(variable(name), c, b.attributes) // so that a second use agrees with this one
	}
	if c.inherited {
		return sh.inherit(name)
	}
	return c
}

// inherit is what a variable holds before the code sets it.
func (sh *shell) inherit(name string) contents {
	var text string
	switch name {
	case "HOME":
		text = sh.home
	case "PWD":
		text = sh.dir()
	case "USER", "LOGNAME":
		text = path.Base(sh.home)
	case "TMPDIR", "TMP", "TEMP":
		text = "/tmp"
	case "IFS":
		text = defaultIFS
	case "0":
		text = sh.zero
	case "BASH_SOURCE":
		text = sh.source.file
		if text == "" {
			text = value.Unknown
		}
	case "$", "!", "?", "#", "-", "RANDOM", "SRANDOM", "PPID", "UID", "EUID", "BASHPID", "SECONDS", "LINENO",
		"EPOCHSECONDS", "EPOCHREALTIME", "SHLVL", "OPTIND", "HOSTNAME", "OSTYPE", "BASH_VERSION":
		text = value.Name
	case "PIPESTATUS", "pipestatus":
		return arrayOf([]word{{value.Of(value.Name), true}})
	case "_":
		if text = value.Unknown; sh.lastWord != nil {
			return scalar(*sh.lastWord)
		}
	case positional:
		return contents{items: anyWords()}
	case dirStack:
		return contents{}
	default:
		return contents{items: []word{{Value: value.From(value.Source{Kind: value.Variable, Name: name})}}, inherited: true}
	}
	return scalar(value.Of(text))
}

// inheritedAttributes says which variables reach a program without an export.
func inheritedAttributes(name string) attributes {
	switch name {
	case "HOME", "PATH", "SHELL", "TMPDIR", "USER", "LOGNAME":
		return exported
	}
	return 0
}

// set assigns to a variable, as its attributes allow.
func (sh *shell) set(name string, c contents) {
	name = sh.resolve(name)
	if value.HasHole(name) {
		sh.widenVariables(anyVariable)
		return
	}
	old := sh.lookup(variable(name))
	b := &binding{options: []contents{c}}
	if old != nil {
		b.attributes = old.attributes
	}
	switch {
	case b.has(integer) && len(c.items) == 1:
		b.options[0] = scalar(sh.evaluate(c.first()).value())
	case b.has(lowerCase) != b.has(upperCase) && len(c.items) == 1 && !c.array:
		convert := strings.ToLower
		if b.has(upperCase) {
			convert = strings.ToUpper
		}
		b.options[0] = scalar(c.first().With(convert(c.first().Text)))
	case b.has(lowerCase) || b.has(upperCase):
		b.options[0] = contents{items: []word{{unknownFrom(valuesOf(c.items)...), len(c.items) > 1}}, array: c.array}
	}
	if sh.allexport && name != positional && name != dirStack {
		b.attributes |= exported
	}
	b.attributes |= inheritedAttributes(name)
	if name == "PS4" { // set -x expands it before every command
		sh.expandAgain(c.first())
	}
	if b.has(readonly) {
		b = sh.joinBindings(old, b)
	}
	sh.spend(itemCost * len(c.items) / 2)
	sh.bind(variable(name), b)
	sh.setTied(name, c)
}

// setTied follows an assignment to a variable that stands for something else as well.
func (sh *shell) setTied(name string, c contents) {
	switch name {
	case "GLOBIGNORE":
		sh.options |= dotGlob
	case "path", "cdpath":
		if sh.isZsh() {
			sh.set(strings.ToUpper(name), scalar(sh.concat(valuesOf(c.items), ":")))
		}
	case "argv":
		if sh.isZsh() {
			sh.set(positional, c)
		}
	}
}

// setText assigns to a name that was given as a word, as to read or printf -v.
func (sh *shell) setText(name string, v value.Value) {
	if array, subscript, ok := strings.Cut(name, "["); ok {
		sh.setItem(array, sh.subscriptText(array, strings.TrimSuffix(subscript, "]")), v)
		return
	}
	sh.setFirst(name, v)
}

// setFirst is name=v, which in Bash leaves the rest of an array as it is.
func (sh *shell) setFirst(name string, v value.Value) {
	if b := sh.lookup(variable(name)); b != nil && slices.ContainsFunc(b.options, func(c contents) bool { return c.array }) &&
		!sh.zshDefault(kshArrays) {
		sh.setItem(name, "0", v)
		return
	}
	sh.set(name, scalar(v))
}

// environment returns the exported variables.
func (sh *shell) environment() map[string]value.Value {
	var env map[string]value.Value
	combinations := 1
	sh.spend(len(sh.exports) * itemCost)
	for _, k := range sh.exports {
		b := sh.lookup(k)
		if k.space != variables || !b.has(exported) {
			continue
		}
		var c contents
		if n := combinations * len(b.options); n <= maxEnvs {
			combinations, c = n, sh.get(k.name)
		} else {
			c = summarizeContents(b.options)
		}
		if env == nil {
			env = map[string]value.Value{}
		}
		env[k.name] = c.first()
	}
	return env
}
