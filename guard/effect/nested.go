package effect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// nested runs do in the scope that the clause sets up, and adds its result to the output.
func (r *run) nested(c *program.Clause, do func() value.Value) {
	if r.depth == maxDepth {
		r.add(unreadable(r.cmd.Site, fmt.Sprintf("commands within commands more than %d deep", maxDepth)))
		return
	}
	outer, cmd := r.scope, r.cmd
	defer func() { r.scope, r.cmd = outer, cmd }()
	r.depth++
	r.traits = slices.Concat(r.traits, c.Traits)
	if c.System == "remote" || c.System == "container" {
		r.service = r.composeService()
		r.cmd.Dir, r.cmd.Env = value.Unknown, r.passedOn(c)
		r.outside, r.places, r.where = cmp.Or(r.outside, r.places), r.places.Away(), cmp.Or(r.where, c.System)
		if to := r.in.Select(c.To); to != nil {
			r.host, r.cmd.Dir = HostOf(to[0].Text), r.home
		}
	}
	r.printed = append(r.printed, do())
}

// passedOn returns the variables that a wrapper gives to a container: its clause's args, and those of the files that it loads.
func (r *run) passedOn(c *program.Clause) map[string]value.Value {
	if c.System != "container" || c.Do != "exec" || c.Args == nil {
		return nil
	}
	env := map[string]value.Value{loadedFiles: r.cmd.Env[loadedFiles], loadFolder: r.cmd.Env[loadFolder]}
	for _, word := range r.in.Select(c.Args) {
		if name, text, assigns := strings.Cut(word.Text, "="); assigns {
			env[name] = word.With(text)
		} else if outer, set := r.cmd.Env[name]; set {
			env[name] = outer
		}
	}
	return env
}

// execs is for a wrapper: some of its words are another command.
func (r *run) execs(c *program.Clause) {
	words := r.in.Targets(c)
	switch c.As {
	case "search":
		words = r.in.Nested(c)
	case "service":
		r.nested(c, r.runService)
	case "unset":
		for _, name := range r.in.Select(c.Args) {
			r.setVariable(shell.Unset+name.Text, "")
			delete(r.cmd.Env, name.Text)
		}
	}
	if len(words) > 0 && (r.in.Listing != program.Unlisted || !r.isPlainFile(words[0])) {
		r.nested(c, func() value.Value { return r.exec(words) })
	}
}

// exec runs words as a command, after any NAME=value words.
func (r *run) exec(words []value.Value) value.Value {
	cmd := r.cmd
	cmd.Env = maps.Clone(cmd.Env)
	for ; len(words) > 0; words = words[1:] {
		name, text, assigns := strings.Cut(words[0].Text, "=")
		if assigns && syntax.ValidName(name) {
			if cmd.Env == nil {
				cmd.Env = map[string]value.Value{}
			}
			cmd.Env[name] = words[0].With(text)
		} else if words[0].Text != "-" && words[0].Text != "--" {
			cmd.Args = words
			return r.Run(cmd)
		}
	}
	return value.From()
}

// maxItems is how many items are fed to a command one by one; the rest count as unknown.
const maxItems = 256

// feeds is for xargs and parallel, which run a command on items from their input.
// The clause's "to" selects the placeholder, and as = "shell" has the words read by a shell.
func (r *run) feeds(c *program.Clause) {
	words := r.in.Targets(c)
	placeholder := ""
	if given := r.in.Select(c.To); given != nil {
		placeholder = cmp.Or(given[0].Text, "{}")
	}
	items := itemsOf(r.same(), placeholder == "")
	if at := slices.IndexFunc(words, func(w value.Value) bool { return strings.HasPrefix(w.Text, ":::") }); at >= 0 {
		words, items = words[:at], words[at+1:]
	}
	r.nested(c, func() value.Value {
		r.cmd.Stdin = nil
		switch {
		case len(words) == 0 && c.As != shellLanguage:
			return value.Join(items, " ")
		case placeholder == "":
			return r.exec(slices.Concat(words, items))
		case len(items) > maxItems:
			items = append(items[:maxItems:maxItems], value.From())
		}
		var outputs []value.Value
		for _, item := range items {
			if c.As == shellLanguage {
				outputs = append(outputs, r.runCode(shellLanguage, shell.Script{Code: r.shellLine(words, placeholder, item)}))
			}
			// With --quote, which its settings may hold, parallel keeps each word whole.
			if c.As != shellLanguage || len(words) > 1 {
				outputs = append(outputs, r.exec(r.substitute(words, placeholder, item)))
			}
		}
		return r.join(outputs, "\n")
	})
}

func itemsOf(input value.Value, splitsWords bool) []value.Value {
	var items []value.Value
	for text := range strings.FieldsFuncSeq(input.Text, func(r rune) bool {
		return r == '\n' || r == 0 || splitsWords && (r == ' ' || r == '\t') && !input.Glob
	}) {
		items = append(items, input.With(strings.Trim(text, `"'`)))
	}
	if items == nil {
		return []value.Value{input}
	}
	return items
}

func (r *run) substitute(words []value.Value, placeholder string, item value.Value) []value.Value {
	filled := slices.Clone(words)
	for i, word := range words {
		if n := strings.Count(word.Text, placeholder); r.spend(r.cmd.Site, len(word.Text)+n*len(item.Text)) && n > 0 {
			filled[i] = value.Join([]value.Value{word, item}, "").With(strings.ReplaceAll(word.Text, placeholder, item.Text))
		}
	}
	return filled
}

// shellLine is the line that parallel would hand to a shell for one item.
func (r *run) shellLine(words []value.Value, placeholder string, item value.Value) value.Value {
	if len(words) == 0 {
		return item
	}
	if quoted, err := syntax.Quote(item.Text, syntax.LangBash); err == nil && !item.Glob && item.Known() {
		item.Text = quoted
	}
	line := value.Join(words, " ")
	if !strings.Contains(line.Text, placeholder) {
		line.Text += " " + placeholder
	}
	return r.substitute([]value.Value{line}, placeholder, item)[0]
}
