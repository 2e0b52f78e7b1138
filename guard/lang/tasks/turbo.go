package tasks

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Step is one task of one package.
type Step struct {
	Dir    string
	Task   string
	Asked  bool     // the command names it, so it gets the command's arguments
	Script string   // the package's script that runs, if one does
	Code   []string // or else the shell code
	Unread bool     // or else a plugin knows what it does
}

// schedule gathers tasks, each once and after those that it depends on.
type schedule struct {
	*Workspace
	steps []Step
	seen  map[[2]string]bool
}

func (s *schedule) isNew(m *Member, task string) bool {
	key := [2]string{m.Dir, task}
	if s.seen == nil {
		s.seen = map[[2]string]bool{}
	}
	defer func() { s.seen[key] = true }()
	return !s.seen[key]
}

type turbo struct {
	schedule
	tasks map[string]gjson.Result // of the top turbo.json
	needs map[*Member][]*Member
}

// Turbo returns what "turbo run" would. Nil packages are those that it takes in dir without a filter.
func (w *Workspace) Turbo(tasks []string, packages []*Member, dir string) []Step {
	t := turbo{schedule: schedule{Workspace: w}, tasks: w.turboTasks(w.Root), needs: w.graph()}
	if packages == nil {
		if packages = []*Member{w.At(dir)}; packages[0] == w.Root {
			packages = w.all()
		}
	}
	for _, task := range tasks {
		for _, m := range packages {
			// The top package's scripts usually call turbo, so it runs only those that turbo.json lists as its own.
			if m != w.Root || len(w.Packages) == 0 || t.tasks[RootFilter+"#"+task].Exists() || strings.Contains(task, "#") {
				t.add(m, task, true)
			}
		}
	}
	return t.steps
}

func (w *Workspace) turboTasks(m *Member) map[string]gjson.Result {
	file := w.json(m.Dir + "/turbo.json")
	if !file.Exists() {
		file = w.json(m.Dir + "/turbo.jsonc")
	}
	if tasks := file.Get("tasks"); tasks.Exists() {
		return members(tasks)
	}
	return members(file.Get("pipeline"))
}

// add takes "task", "package#task", or "^task" for that of m's dependencies.
func (t *turbo) add(m *Member, task string, asked bool) {
	if rest, ok := strings.CutPrefix(task, "^"); ok {
		for _, needed := range t.needs[m] {
			t.add(needed, rest, false)
		}
		return
	}
	if name, rest, ok := strings.Cut(task, "#"); ok {
		for _, other := range t.named(name, t.Root.Dir) {
			t.add(other, rest, asked)
		}
		return
	}
	if !t.isNew(m, task) {
		return
	}
	name := m.Name
	if m == t.Root {
		name = RootFilter
	}
	shared, isOwn := t.tasks[name+"#"+task]
	if !isOwn {
		shared = t.tasks[task]
	}
	for _, definition := range []gjson.Result{shared, t.turboTasks(m)[task]} {
		for _, other := range slices.Concat(strs(definition.Get("dependsOn")), strs(definition.Get("with"))) {
			t.add(m, other, false)
		}
	}
	t.steps = append(t.steps, Step{Dir: m.Dir, Task: task, Asked: asked, Script: task})
}
