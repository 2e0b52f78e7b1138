package tasks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// FindNx returns the workspace whose nx.json is at or above dir, with the projects that only a project.json declares; or else that of the package manager.
func FindNx(files Files, dir string) *Workspace {
	for start := dir; files.Text(dir+"/nx.json") == ""; {
		if dir == path.Dir(dir) {
			return FindWorkspace(files, start)
		}
		dir = path.Dir(dir)
	}
	w := &Workspace{files: files}
	w.Root = w.member(dir)
	w.gather(w.patterns())
	for _, folder := range w.matching(dir, []string{"**"}) {
		if project := w.json(folder + "/project.json"); project.Exists() {
			m := w.At(folder)
			if m.Dir != folder {
				m = w.member(folder)
				w.Packages = append(w.Packages, m)
			}
			m.project = project
		}
	}
	for _, m := range w.all() {
		m.Name = cmp.Or(m.nx("name").Str, m.Name, path.Base(m.Dir))
	}
	return w
}

// nx is a setting of the project's, from either of its files.
func (m *Member) nx(key string) gjson.Result {
	if found := m.project.Get(key); found.Exists() {
		return found
	}
	return m.manifest.Get("nx." + key)
}

type nx struct {
	schedule
	defaults      map[string]gjson.Result
	configuration string
}

// Nx returns what it would run for the projects' targets. A target may be written "project:target:configuration".
func (w *Workspace) Nx(targets []string, projects []*Member, configuration string) []Step {
	n := nx{schedule{Workspace: w}, members(w.json(w.Root.Dir + "/nx.json").Get("targetDefaults")), configuration}
	for _, target := range targets {
		n.addNamed(projects, target, true)
	}
	return n.steps
}

func (n *nx) addNamed(projects []*Member, target string, asked bool) {
	name, rest, _ := strings.Cut(target, ":")
	if at := slices.IndexFunc(n.all(), func(m *Member) bool { return m.Name == name }); at >= 0 && rest != "" {
		projects, target = n.all()[at:at+1], strings.Trim(rest, `"`)
	}
	for _, m := range projects {
		if last := strings.LastIndexByte(target, ':'); last >= 0 && !n.has(m, target) && n.has(m, target[:last]) {
			target, n.configuration = target[:last], target[last+1:]
		}
		n.add(m, target, asked)
	}
}

func (n *nx) has(m *Member, target string) bool {
	return m.nx("targets."+gjson.Escape(target)).Exists() || m.hasScript(target)
}

func (m *Member) hasScript(name string) bool {
	return m.manifest.Get("scripts." + gjson.Escape(name)).Exists()
}

func (n *nx) add(m *Member, target string, asked bool) {
	// The top package is a project only if it says so.
	if m == n.Root && !m.project.Exists() && !m.manifest.Get("nx").Exists() || !n.isNew(m, target) {
		return
	}
	own := m.nx("targets." + gjson.Escape(target))
	setting := func(keys ...string) gjson.Result {
		for _, definition := range []gjson.Result{own, n.defaults[own.Get("executor").Str], n.defaults[target]} {
			for _, key := range keys {
				if found := definition.Get(key); found.Exists() {
					return found
				}
			}
		}
		return gjson.Result{}
	}
	chosen := "configurations." + gjson.Escape(cmp.Or(n.configuration, setting("defaultConfiguration").Str))
	option := func(key string) gjson.Result { return setting(chosen+"."+key, "options."+key, key) }
	for _, dependency := range setting("dependsOn").Array() {
		n.addDependency(m, dependency)
	}

	step := Step{Dir: m.Dir, Task: target, Asked: asked}
	fill := strings.NewReplacer("{projectRoot}", "."+strings.TrimPrefix(m.Dir, n.Root.Dir), "{workspaceRoot}", ".", "{projectName}", m.Name)
	for _, command := range slices.Concat(option("command").Array(), option("commands").Array()) {
		code := fill.Replace(cmp.Or(command.Str, command.Get("command").Str))
		step.Code = append(step.Code, nxArgument().ReplaceAllLiteralString(code, unknownVariable))
	}
	if option("command").IsArray() { // one command, in parts
		step.Code = []string{strings.Join(step.Code, " ")}
	}
	switch executor := own.Get("executor").Str; {
	case executor == "nx:run-script", m.hasScript(target) && executor == "" && !own.Get("command").Exists():
		step.Code, step.Script = nil, cmp.Or(option("script").Str, target)
	case step.Code != nil && own.Exists():
		step.Dir = path.Join(n.Root.Dir, fill.Replace(option("cwd").Str))
	default:
		step.Code, step.Unread = nil, executor != "nx:noop"
	}
	n.steps = append(n.steps, step)
}

// addDependency takes every project for one of m's dependencies, since Nx finds those in the imports.
func (n *nx) addDependency(m *Member, dependency gjson.Result) {
	target, ofDependencies := strings.CutPrefix(cmp.Or(dependency.Str, dependency.Get("target").Str), "^")
	projects := []*Member{m}
	switch named := strs(dependency.Get("projects")); {
	case ofDependencies, dependency.Get("dependencies").Bool(), slices.Equal(named, []string{"dependencies"}):
		if !n.isNew(n.Root, "^"+target) {
			return
		}
		projects = slices.DeleteFunc(slices.Clone(n.Packages), func(other *Member) bool { return other == m })
	case named != nil && named[0] != "self":
		projects = n.Select(named, n.Root.Dir)
	}
	n.addNamed(projects, target, false)
}

var nxArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{(args|options)(\.[\w.-]+)?\}`) })
