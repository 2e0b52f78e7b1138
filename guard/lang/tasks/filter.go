package tasks

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/guard/value"
)

// RootFilter selects the top package, as it does in turbo.
const RootFilter = "//"

// Select returns the members that the filters choose from dir; with none, all but the top one.
//
// The filters are pnpm's, of which the other tools' are a part: a name or a pattern for one, a folder, "{folder}", "...a" and "a..."
// with or without "^", and "!" before any of those. "[commit]" and a filter that is not known may stand for every package.
func (w *Workspace) Select(filters []string, dir string) []*Member {
	chosen, excluded, includes := map[*Member]bool{}, map[*Member]bool{}, false
	for _, filter := range filters {
		into := chosen
		filter, excludes := strings.CutPrefix(filter, "!")
		if includes = includes || !excludes; excludes {
			if into = excluded; value.HasHole(filter) || strings.HasSuffix(strings.TrimRight(filter, "^."), "]") {
				continue
			}
		}
		for _, m := range w.related(filter, dir) {
			into[m] = true
		}
	}
	return slices.DeleteFunc(w.all(), func(m *Member) bool { return excluded[m] || includes && !chosen[m] || !includes && m == w.Root })
}

// related follows a filter's dots to the dependents and the dependencies.
func (w *Workspace) related(filter, dir string) []*Member {
	filter, dependents := strings.CutPrefix(filter, "...")
	filter, dependencies := strings.CutSuffix(filter, "...")
	named := w.named(strings.Trim(filter, "^"), dir)
	found := named
	if strings.Trim(filter, "^") != filter {
		found = nil
	}
	if dependents {
		reversed := map[*Member][]*Member{}
		for m, needed := range w.graph() {
			for _, other := range needed {
				reversed[other] = append(reversed[other], m)
			}
		}
		users := reached(reversed, named)
		found, named = slices.Concat(found, users), slices.Concat(named, users)
	}
	if dependencies {
		found = slices.Concat(found, reached(w.graph(), named))
	}
	return found
}

func reached(edges map[*Member][]*Member, from []*Member) (found []*Member) {
	seen := map[*Member]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if !seen[next] {
				seen[next], found, queue = true, append(found, next), append(queue, next)
			}
		}
	}
	return found
}

func (w *Workspace) named(filter, dir string) []*Member {
	if at := strings.LastIndexByte(filter, '['); at >= 0 && strings.HasSuffix(filter, "]") {
		filter = strings.TrimSuffix(filter[:at], "...")
	}
	where := func(holds func(*Member) bool) []*Member {
		return slices.DeleteFunc(w.all(), func(m *Member) bool { return !holds(m) })
	}
	inFolder := func(pattern string, m *Member) bool {
		return matchesPath(path.Join(dir, pattern), m.Dir) || matchesPath(path.Join(w.Root.Dir, pattern), m.Dir)
	}
	name, folder, hasFolder := strings.Cut(strings.TrimSuffix(filter, "}"), "{")
	switch {
	case filter == RootFilter:
		return []*Member{w.Root}
	case filter == "" || value.HasHole(filter):
		return w.all()
	case strings.HasPrefix(filter, "tag:"):
		return where(func(m *Member) bool {
			return slices.ContainsFunc(strs(m.nx("tags")), func(tag string) bool { return matchesName(filter[len("tag:"):], tag) })
		})
	case hasFolder && !strings.Contains(folder, ","):
		return where(func(m *Member) bool { return inFolder(folder, m) && (name == "" || matchesName(name, m.Name)) })
	}
	// The tools differ in which of these they take, and each is tried only when those before it find nothing.
	for _, holds := range []func(*Member) bool{
		func(m *Member) bool { return matchesName(filter, m.Name) },
		func(m *Member) bool { return matchesName("@*/"+filter, m.Name) },
		func(m *Member) bool { return inFolder(filter, m) },
		func(m *Member) bool { return inFolder(filter+"/*", m) },
	} {
		if found := where(holds); len(found) > 0 {
			return found
		}
	}
	if m := w.member(path.Join(dir, filter)); m.manifest.Exists() && m.Dir != w.Root.Dir && w.Packages == nil { // pnpm needs no list of them
		w.Packages = append(w.Packages, m)
	}
	return where(func(m *Member) bool { return inFolder(filter, m) })
}

func matchesPath(pattern, name string) bool {
	matched, _ := doublestar.Match(pattern, name)
	return matched || pattern == name
}

// matchesName lets a star stand for a scope's slash too.
func matchesName(pattern, name string) bool {
	return name != "" && matchesPath(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(name, "/", " "))
}
