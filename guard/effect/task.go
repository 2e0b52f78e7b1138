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
	var found, unread bool
	first, steps := len(r.Effects), r.stepsOf(c, r.in.Targets(c))
	if steps == nil && c.As != "turbo" && c.As != "nx" {
		found = r.runTasks(c, c.As, r.in.Select(c.To), words, args)
	}
	for _, step := range steps {
		found, unread = r.runStep(c, step, args) || found, unread || step.Unread && step.Asked
	}
	if (!found || unread) && len(words) > 0 && !slices.ContainsFunc(texts(args), program.IsHelpOption) {
		r.emit(Effect{Kind: "operate", System: "task", Name: r.commandName(r.in.Names), Words: words})
	}
	if !found || slices.ContainsFunc(steps, func(step tasks.Step) bool { return step.Unread }) {
		r.opaque()
	} else { // the runner may do more than its file shows, as Make does by its built-in rules
		r.emit(Effect{Kind: "change", System: "project", Name: r.commandName(words)})
	}
	if steps == nil || !found {
		r.connectsByName(words, first)
	}
}

// runStep reports whether the package has the task.
func (r *run) runStep(c *program.Clause, step tasks.Step, args []value.Value) (found bool) {
	defer func(dir string) { r.cmd.Dir = dir }(r.cmd.Dir)
	if r.cmd.Dir = step.Dir; !step.Asked {
		args = nil
	}
	first := len(r.Effects)
	if step.Script != "" {
		found = r.runTasks(c, "package", []value.Value{value.Of(step.Dir + "/package.json")}, []string{step.Script}, args)
	} else if found = step.Code != nil; found {
		r.runPieces(c, step.Dir+"\x00"+step.Task, step.Dir, shell.Script{}, step.Code, nil)
	}
	if found || step.Unread && step.Asked {
		r.connectsByName([]string{step.Task}, first)
	}
	return found
}

// runTasks reports whether the first of the files that is there has the tasks.
func (r *run) runTasks(c *program.Clause, format string, files []value.Value, words []string, args []value.Value) bool {
	file, content := r.taskFile(files, format != "make")
	if file == nil {
		return false
	}
	dir, pieces := r.cmd.Dir, r.piecesOf(format, content.Text, words, len(args) > 0)
	if format != "make" {
		dir = path.Dir(file.Written)
	}
	r.runPieces(c, strings.Join(append([]string{file.Resolved}, words...), "\x00"), dir, shell.Script{Code: content, File: file.Resolved}, pieces, args)
	return pieces != nil
}

// runPieces runs each in a shell of its own, unless the task that the key stands for is running already.
func (r *run) runPieces(c *program.Clause, key, dir string, from shell.Script, pieces []string, args []value.Value) {
	if slices.Contains(r.stack, key) {
		return
	}
	from.Dialect, from.Args = shell.Bash, append([]value.Value{value.Of("sh")}, args...)
	for _, piece := range pieces {
		r.nested(c, func() value.Value {
			r.stack, r.cmd.Dir, from.Code.Text = append(slices.Clip(r.stack), key), dir, piece
			return r.cmd.Script(from)
		})
	}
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
