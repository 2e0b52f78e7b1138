package tasks

import (
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// Files is the disk, by absolute paths. What cannot be read is empty.
type Files interface {
	Text(file string) string
	Folders(dir string) []string // by their names, without those that a tool has filled
}

// Workspace is a JavaScript project and its packages.
type Workspace struct {
	Root     *Member
	Packages []*Member // without Root

	files Files
}

// Member is a package of a workspace, or a project of Nx's.
type Member struct {
	Name, Dir string

	manifest, project gjson.Result // its package.json and project.json
}

// FindWorkspace returns the nearest one at or above dir; failing that, the nearest package as one without members; or nil.
func FindWorkspace(files Files, dir string) (alone *Workspace) {
	for ; ; dir = path.Dir(dir) {
		w := &Workspace{files: files}
		w.Root = w.member(dir)
		if patterns := w.patterns(); patterns != nil {
			w.gather(patterns)
			return w
		}
		if alone == nil && w.Root.manifest.Exists() {
			alone = w
		}
		if dir == path.Dir(dir) {
			return alone
		}
	}
}

func (w *Workspace) json(file string) gjson.Result {
	text := clean(w.files.Text(file))
	if !gjson.Valid(text) && strings.Count(text, "[")+strings.Count(text, "{") < maxBrackets {
		plain, _ := hujson.Standardize([]byte(text)) // turbo and Nx allow comments
		text = string(plain)
	}
	return gjson.Parse(text)
}

// maxBrackets keeps a parser that recurses far from the end of the stack.
const maxBrackets = 10_000

func (w *Workspace) member(dir string) *Member {
	m := &Member{Dir: dir, manifest: w.json(dir + "/package.json")}
	m.Name = m.manifest.Get("name").Str
	return m
}

// patterns are those of the members' folders.
func (w *Workspace) patterns() []string {
	var pnpm struct{ Packages []string }
	_ = yaml.Unmarshal([]byte(w.files.Text(w.Root.Dir+"/pnpm-workspace.yaml")), &pnpm) // pnpm would run nothing
	if pnpm.Packages != nil {
		return pnpm.Packages
	}
	listed := w.Root.manifest.Get("workspaces")
	if listed.IsObject() {
		listed = listed.Get("packages")
	}
	if !listed.Exists() {
		listed = w.json(w.Root.Dir + "/lerna.json").Get("packages")
	}
	return strs(listed)
}

func strs(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.Str)
	}
	return all
}

func (w *Workspace) gather(patterns []string) {
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		if pattern = path.Join(w.Root.Dir, pattern); excludes {
			w.Packages = slices.DeleteFunc(w.Packages, func(m *Member) bool { return matchesPath(pattern, m.Dir) })
			continue
		}
		known := setOf(w.Packages, func(m *Member) string { return m.Dir })
		for _, dir := range w.matching(w.Root.Dir, strings.Split(strings.TrimPrefix(pattern, w.Root.Dir+"/"), "/")) {
			if m := w.member(dir); m.manifest.Exists() && dir != w.Root.Dir && !known[dir] {
				w.Packages, known[dir] = append(w.Packages, m), true
			}
		}
	}
}

func setOf[T any, K comparable](items []T, key func(T) K) map[K]bool {
	set := map[K]bool{}
	for _, item := range items {
		set[key(item)] = true
	}
	return set
}

// matching lists the folders that the steps of a pattern lead to from dir. It does not search a package's own sources.
func (w *Workspace) matching(dir string, steps []string) (found []string) {
	switch {
	case len(steps) == 0:
		return []string{dir}
	case !strings.ContainsAny(steps[0], "*?[{"):
		return w.matching(path.Join(dir, steps[0]), steps[1:])
	case steps[0] == "**":
		found = w.matching(dir, steps[1:])
	}
	for _, name := range w.files.Folders(dir) {
		switch {
		case name[0] == '.':
		case steps[0] != "**":
			if matchesPath(steps[0], name) {
				found = append(found, w.matching(dir+"/"+name, steps[1:])...)
			}
		case name != "src" || dir == w.Root.Dir || w.files.Text(dir+"/package.json")+w.files.Text(dir+"/project.json") == "":
			found = append(found, w.matching(dir+"/"+name, steps)...)
		}
	}
	return found
}

func (w *Workspace) all() []*Member { return append([]*Member{w.Root}, w.Packages...) }

// At returns the member that holds dir.
func (w *Workspace) At(dir string) *Member {
	at := w.Root
	for _, m := range w.Packages {
		if strings.HasPrefix(dir+"/", m.Dir+"/") && len(m.Dir) > len(at.Dir) {
			at = m
		}
	}
	return at
}

// needs lists the names of the packages that m depends on.
func (m *Member) needs() (names []string) {
	for _, kind := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"} {
		for name := range m.manifest.Get(kind).ForEach {
			names = append(names, name.Str)
		}
	}
	return names
}

// graph has each member's dependencies among the others.
func (w *Workspace) graph() map[*Member][]*Member {
	byName, edges := map[string]*Member{}, map[*Member][]*Member{}
	for _, m := range w.Packages {
		byName[m.Name] = m
	}
	for _, m := range w.all() {
		for _, name := range m.needs() {
			if needed := byName[name]; needed != nil {
				edges[m] = append(edges[m], needed)
			}
		}
	}
	return edges
}
