package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tasks"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// tasks is for a task runner. The clause's "to" selects the names that its task
// file may have, and "args" what a package's script is given.
// A task that cannot be looked up is left to be judged by its name.
func (r *run) tasks(c *program.Clause) {
	words := texts(r.in.Targets(c))
	args := r.in.Select(c.Args)
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	defer r.connectsByName(words, len(r.Effects))
	file, content := r.taskFile(r.in.Select(c.To), c.As != "make")
	var pieces []string
	if file != nil {
		pieces = r.piecesOf(c.As, content.Text, words, len(args) > 0)
	}
	if pieces == nil {
		if len(words) > 0 && !slices.ContainsFunc(texts(args), program.IsHelpOption) {
			r.emit(Effect{Kind: "operate", System: "task", Name: r.commandName(r.in.Names), Words: words})
		}
		r.opaque()
		return
	}
	key := strings.Join(append([]string{file.Resolved}, words...), "\x00")
	if slices.Contains(r.stack, key) {
		return
	}
	for _, piece := range pieces {
		r.nested(c, func() value.Value {
			r.stack = append(slices.Clip(r.stack), key)
			if c.As != "make" {
				r.cmd.Dir = path.Dir(file.Written)
			}
			return r.cmd.Script(shell.Script{Dialect: shell.Bash, Code: content.With(piece), File: file.Resolved, Args: append([]value.Value{value.Of("sh")}, args...)})
		})
	}
	// The runner may do more than its file shows, as Make does by its built-in rules.
	r.emit(Effect{Kind: "change", System: "project", Name: r.commandName(words)})
}

// connectsByName looks each task up as "task:NAME", unless the effects from first on show which database it reaches.
func (r *run) connectsByName(names []string, first int) {
	if slices.ContainsFunc(r.Effects[first:], isQuery) {
		return
	}
	for _, name := range names {
		if r.programs.Lists("task:" + name) {
			in := r.programs.Call("task:"+name, nil, nil)
			in.Env, in.Name = r.cmd.Env, r.commandName([]string{name})
			r.invoke(r.cmd, in, func(*run) {})
		}
	}
}

// taskFile finds the first of the names in the working folder, or above it when the runner climbs.
func (r *run) taskFile(names []value.Value, climbs bool) (*place.Path, value.Value) {
	for dir := r.cmd.Dir; strings.Contains(dir, "/") && r.spend(r.cmd.Site, commandCost+len(dir)); dir = path.Dir(dir) {
		for _, name := range names {
			file := r.places.Resolve(dir, name, place.Reading)
			if !file.Exists && r.written[file.Resolved] == nil {
				continue
			}
			content := r.load(r.contentOf(file))
			if !content.Known() {
				r.runsUnseen("task", content)
			}
			return file, content
		}
		if !climbs || dir == path.Dir(dir) {
			break
		}
	}
	return nil, value.Value{}
}

func (r *run) piecesOf(format, content string, words []string, hasArgs bool) []string {
	switch format {
	case "make":
		variables := map[string]string{}
		targets := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			name, text, assigns := strings.Cut(word, "=")
			if assigns {
				variables[name] = text
			}
			return assigns
		})
		return tasks.Make(content, targets, variables, func(name string) string {
			return r.load(r.contentOf(r.resolve(value.Of(name), place.Reading))).Text
		})
	case "just":
		return tasks.Just(content, words)
	default:
		var pieces, args []string
		if hasArgs {
			args = []string{`"$@"`}
		}
		for _, script := range words {
			pieces = append(pieces, tasks.Package(content, script, args...)...)
		}
		return pieces
	}
}
