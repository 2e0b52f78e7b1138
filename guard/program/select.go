package program

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Clauses lists what the command does: the clauses of its entry whose conditions
// hold, after those marked "always" in its parents and in ["*"]. A dry run keeps
// only the opaque ones marked "always", since it still loads the code that those are about.
func (in *Invocation) Clauses() []*Clause {
	dry := in.IsDry()
	var clauses []*Clause
	add := func(n *node, own bool) {
		for i := 0; n.entry != nil && i < len(n.entry.Does); i++ {
			if c := &n.entry.Does[i]; (own || c.Always) && (!dry || c.Always && c.Do == "opaque") && in.meets(c) {
				clauses = append(clauses, c)
			}
		}
	}
	if in.Listing != Unlisted {
		add(in.table.unlisted.tree(), false)
	}
	for depth, n := range in.path {
		add(n, depth == len(in.path)-1)
	}
	return clauses
}

// Entries lists the entries that have a say in the command, so that tests can change them.
func (in *Invocation) Entries() (entries []*Entry) {
	for _, n := range append([]*node{in.table.unlisted.tree()}, in.path...) {
		if n.entry != nil && !slices.Contains(entries, n.entry) {
			entries = append(entries, n.entry)
		}
	}
	return entries
}

// IsDry reports whether the command has an option with which its entry says that it changes nothing.
// The n of -dconvert is none, unless the table knows -d, -c and -o to be switches.
func (in *Invocation) IsDry() bool {
	sure := *in
	if isDoubtful := func(o option) bool { return o.doubtful }; slices.ContainsFunc(in.options, isDoubtful) {
		sure.options = slices.DeleteFunc(slices.Clone(in.options), isDoubtful)
	}
	return slices.ContainsFunc(in.path, func(n *node) bool { return n.entry != nil && sure.has(n.entry.Dry, Regexp{}) })
}

// IsHarmless reports whether the command's entry has no clauses. That does not cover a subcommand
// which the table lacks, as in "apt --new purge info", where info is no subcommand unless --new takes a value.
func (in *Invocation) IsHarmless() bool {
	n := in.path[len(in.path)-1]
	return n.entry != nil && n.entry.Does == nil && !in.guessed && (len(n.children.byName) == 0 || len(in.Operands) == 0)
}

// Applies reports whether a clause whose conditions hold has anything to act on.
func (in *Invocation) Applies(c *Clause) bool {
	return c.On == nil && c.Default == nil || in.Targets(c) != nil
}

// Identity returns the parts of the target's identity that the command gives.
func (in *Invocation) Identity() map[string]string {
	var parts map[string]string
	for _, n := range in.path {
		if n.entry == nil {
			continue
		}
		for part, selectors := range n.entry.Identity {
			for _, selector := range slices.Backward(selectors) {
				if given := in.Select(Words{selector}); given != nil {
					if parts == nil {
						parts = map[string]string{}
					}
					parts[part] = given[len(given)-1].Text // of an option given twice, the last counts
				}
			}
		}
	}
	return parts
}

// HelpOption reports whether the command has --help or --dry-run, and whether the program
// is sure to read it as an option. BSD's file tools take one after an operand for a file's
// name; programs with subcommands or dry runs of their own do not.
func (in *Invocation) HelpOption() (given, heeded bool) {
	if in.help != helpLate {
		return in.help == helpFirst, in.help == helpFirst
	}
	return true, len(in.path) > 1 || in.path[0].entry != nil && in.path[0].entry.Dry != nil
}

// ShowsHelp reports whether the command is sure to print its help or version. A --dry-run is no
// such proof unless the entry lists it: the program may lack the option, or still build and run code.
func (in *Invocation) ShowsHelp() bool {
	given, heeded := in.HelpOption()
	return given && heeded && !in.dryRun
}

func (in *Invocation) meets(c *Clause) bool {
	return (c.With == nil || in.has(c.With, c.Match)) &&
		(c.And == nil || in.has(c.And, Regexp{})) &&
		!in.has(c.Without, c.Unless)
}

func (in *Invocation) has(selectors Words, match Regexp) bool {
	return slices.ContainsFunc(in.Select(selectors), func(v value.Value) bool {
		return !match.IsSet() || match.matches(v.Text)
	})
}

// Traits lists the traits that the clause and the command's options give an effect.
func (in *Invocation) Traits(c *Clause) []string {
	traits := slices.Clone(c.Traits)
	for _, n := range in.path {
		if n.entry == nil {
			continue
		}
		for trait, options := range n.entry.Traits {
			if in.has(options, Regexp{}) {
				traits = append(traits, trait)
			}
		}
	}
	return traits
}

// Dirs lists the folders that the command's options change to, in order.
func (in *Invocation) Dirs() []value.Value {
	var dirs []value.Value
	for _, n := range in.path {
		if n.entry != nil {
			dirs = append(dirs, in.Select(n.entry.Dir)...)
		}
	}
	return dirs
}

// Targets lists what the clause acts on.
func (in *Invocation) Targets(c *Clause) []value.Value {
	var targets []value.Value
	for _, v := range in.Select(c.On) {
		if c.Skip.IsSet() && c.Skip.matches(v.Text) {
			continue
		}
		if !c.Pick.IsSet() {
			targets = append(targets, v)
		} else if text, ok := c.Pick.find(v.Text); ok {
			targets = append(targets, v.With(text))
		}
	}
	if targets == nil {
		targets = in.Select(c.Default)
	}
	if targets == nil && in.OpenInput && !c.Pick.IsSet() && (c.On.Has("$stdin") || c.Default.Has("$stdin")) {
		return []value.Value{value.From()}
	}
	return targets
}

// Select returns the words that the selectors stand for.
func (in *Invocation) Select(selectors Words) []value.Value {
	var selected []value.Value
	for _, selector := range selectors {
		if words, ok := in.positional(selector); ok {
			selected = append(selected, words...)
		} else {
			selected = in.appendNamed(selected, selector)
		}
	}
	return selected
}

func (in *Invocation) appendNamed(selected []value.Value, selector string) []value.Value {
	spelling := in.path[len(in.path)-1].spelling
	variable, isVariable := strings.CutPrefix(selector, "env:")
	switch {
	case selector == "--":
		if in.dashes >= 0 {
			selected = append(selected, value.Of(selector))
		}
	case selector[0] == '-' || spelling.isOption(selector):
		name := spelling.fold(selector)
		for _, o := range in.options {
			if o.name == name || o.name == selector {
				selected = append(selected, o.value)
			}
		}
	case isVariable:
		for name, v := range in.Env {
			if matched, _ := path.Match(variable, name); matched && v.Text != "" {
				selected = append(selected, v)
			}
		}
	case strings.HasSuffix(selector, "="):
		for _, operand := range in.Operands {
			if text, ok := strings.CutPrefix(operand.Text, selector); ok {
				selected = append(selected, operand.With(text))
			}
		}
	default:
		selected = append(selected, value.Value{Text: selector, Glob: strings.Contains(selector, "*")})
	}
	return selected
}

// positional answers the selectors that begin with a dollar sign.
func (in *Invocation) positional(selector string) ([]value.Value, bool) {
	name, ok := strings.CutPrefix(selector, "$")
	if !ok {
		return nil, false
	}
	all := in.Operands
	last := max(len(all)-1, 0)
	switch name {
	case "*":
		return all, true
	case "last":
		return all[last:], true
	case "init":
		return all[:last], true
	case "args":
		return in.Args, true
	case "rest":
		return in.rest, true
	case "before":
		return all[:max(in.dashes, 0)], true
	case "after":
		if in.dashes < 0 {
			return nil, true
		}
		return all[in.dashes:], true
	case "stdin", "data":
		if in.Stdin == nil || name == "data" && in.Stdin.Known() && len(in.Stdin.Sources) == 0 {
			return nil, true
		}
		return []value.Value{*in.Stdin}, true
	}
	number, onwards := strings.CutSuffix(name, "..")
	n, err := strconv.Atoi(number)
	switch {
	case err != nil || n < 1:
		return nil, false
	case n > len(all):
		return nil, true
	case onwards:
		return all[n-1:], true
	default:
		return all[n-1 : n], true
	}
}

// Nested returns the words from the first one that the clause picks. An unlisted program's is sought only before "--".
func (in *Invocation) Nested(c *Clause) []value.Value {
	at := slices.IndexFunc(in.Args, func(word value.Value) bool { return c.Pick.IsSet() && c.Pick.matches(word.Text) })
	if at < 0 || in.Listing == Unlisted && slices.ContainsFunc(in.Args[:at], func(word value.Value) bool { return word.Text == "--" }) {
		return nil
	}
	return in.Args[at:]
}
