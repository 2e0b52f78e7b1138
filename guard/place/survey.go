package place

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// Survey looks into a tree that is to be deleted, when only its name says that a tool made it.
// It sets Reached, Tracked and Unignored, and adds the irreplaceable things that it finds to Holds.
func (r *Resolver) Survey(ctx context.Context, p *Path) {
	if p.Place != Workspace || !p.Is(ambiguousLabel) && !p.Is(outputLabel) {
		return
	}
	var whole bool
	p.Reached, whole = r.reach(ctx, p)
	p.Tracked = !whole

	byRepository := map[string][]string{}
	for _, name := range p.Reached {
		if top := r.repository(r.system.split(path.Dir(name))); top != nil {
			byRepository[top.String()] = append(byRepository[top.String()], name)
		} else {
			p.Unignored = p.Unignored || holdsSource(name)
		}
	}
	for top, names := range byRepository {
		r.askGit(ctx, git.Repository{Dir: top, Home: r.folders.Home}, names, p)
	}
	searched := r.labels.walk(ctx, p.Reached, maxSurveyed, func(found Found) bool {
		if found.Irreplaceable != "" {
			p.Holds = include(p.Holds, found.Irreplaceable)
		}
		return true
	})
	p.Truncated = p.Truncated || !whole || !searched
}

// holdsSource stands in for git outside a repository. A build may copy or generate such files, but not at the top of its folder.
func holdsSource(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !strings.HasSuffix(entry.Name(), ".d.ts") && slices.Contains([]string{
			".go", ".rs", ".py", ".rb", ".java", ".kt", ".swift", ".cs", ".ts", ".tsx", ".jsx", ".vue", ".ipynb", ".docx", ".xlsx", ".pptx",
		}, path.Ext(entry.Name()))
	})
}

// HoldsIrreplaceable reports whether a survey has found a secret, a database or a repository, or has not got to the end.
func (p *Path) HoldsIrreplaceable() bool {
	return p.Truncated || slices.ContainsFunc(p.Holds, func(label string) bool { return slices.Contains(irreplaceableLabels, label) })
}

// IsOutput reports whether p has a name that only a tool gives, or is a tree in which a survey found no work.
func (p *Path) IsOutput() bool {
	if p.Is(ambiguousLabel) {
		return p.Reached != nil && !p.Tracked && !p.Unignored && !p.HoldsIrreplaceable()
	}
	return p.Is(generatedLabel)
}

// reach lists the folder that p names, or what it may match, and reports whether that is all.
func (r *Resolver) reach(ctx context.Context, p *Path) (names []string, whole bool) {
	named := strings.NewReplacer(value.Unknown, "*", value.Name, "*").Replace(p.Named())
	pattern := &Path{Resolved: named, Pattern: p.Partial || p.Pattern && hasWildcard(named)}
	switch {
	case !pattern.Pattern && p.Folder:
		return []string{named}, true
	case !pattern.Pattern:
		return nil, true
	case strings.Contains(named, "/**/"):
		whole = r.labels.walk(ctx, []string{pattern.Extent()}, maxSurveyed, func(found Found) bool {
			matches := Covers(named, found.Name)
			if matches {
				names = append(names, found.Name)
			}
			return !matches
		})
		return names, whole
	}
	matches, truncated := r.Matches(pattern)
	for _, match := range matches {
		names = append(names, r.follow(r.system.split(match), false).String())
	}
	return names, !truncated
}

// askGit needs one run of git, which reads no file's content.
func (r *Resolver) askGit(ctx context.Context, repository git.Repository, names []string, p *Path) {
	isIgnored := func(work git.Work) bool { return work == git.Work{Ignored: work.Ignored} }
	if len(names) == 1 && r.folders.Watched.Shows(ctx, names[0], isIgnored) {
		return
	}
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--"}
	for _, name := range names {
		args = append(args, ":(literal)"+name)
	}
	listed, err := repository.Run(ctx, args...)
	p.Tracked = p.Tracked || err != nil
	for line := range strings.SplitSeq(listed, "\x00") {
		switch tag, name, _ := strings.Cut(line, " "); {
		case name == "" || slices.Contains([]string{".gitkeep", ".keep", ".gitignore"}, path.Base(name)): // they only hold a folder's place
		case tag == "?":
			p.Unignored = p.Unignored || !slices.ContainsFunc(strings.Split(name, "/"), r.labels.IsGenerated)
		default:
			p.Tracked = true
		}
	}
}

// Covers reports whether a file is at or beneath a path, or beneath what that matches as a pattern.
func Covers(pattern, name string) bool {
	split := ThisSystem.fold(ThisSystem.split(pattern))
	file := ThisSystem.fold(ThisSystem.split(name))
	compiled := make([]patternStep, 0, len(split)+1)
	for _, step := range append(slices.Clip(split), "**") {
		compiled = append(compiled, newStep(step))
	}
	return ThisSystem.startsWith(file, split) || relate(compiled, file, false) == same
}

// How many entries one walk looks at. A survey takes less time than the deletion that follows it, so it goes further.
const (
	maxWalked   = 10_000
	maxSurveyed = 500_000
)

// irreplaceableLabels are those of what no build can make again.
var irreplaceableLabels = []string{"repository", "database", "credential", "secret"}

// Found is a file or folder that a walk has come to.
type Found struct {
	fs.DirEntry
	Name          string // its whole path
	Irreplaceable string // the label that makes it so, if any
}

// Walk visits what lies in the folders, the shallowest first, and enters a folder if visit says so.
// It enters no repository's own folder, and none that a tool has plainly filled. It reports whether it got to the end.
func (l *Labels) Walk(ctx context.Context, folders []string, visit func(Found) (enter bool)) (whole bool) {
	return l.walk(ctx, folders, maxWalked, visit)
}

func (l *Labels) walk(ctx context.Context, folders []string, left int, visit func(Found) (enter bool)) (whole bool) {
	type pending struct {
		name  string
		local steps // from the name of the folder in which the walk began
	}
	var queue []pending
	for _, folder := range folders {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			queue = append(queue, pending{folder, steps{path.Base(folder)}})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0].name) // what cannot be listed cannot be deleted
		isCache := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "CACHEDIR.TAG" })
		for _, entry := range entries {
			if left--; left < 0 || ctx.Err() != nil {
				return false
			}
			local := append(slices.Clip(queue[0].local), entry.Name())
			found := Found{entry, queue[0].name + "/" + entry.Name(), l.irreplaceable(local)}
			if visit(found) && entry.IsDir() && !isCache && found.Irreplaceable == "" && !l.IsGenerated(entry.Name()) && !l.has(fetchedLabel, local) {
				queue = append(queue, pending{found.Name, local})
			}
		}
	}
	return true
}

func (l *Labels) irreplaceable(local steps) string {
	for _, label := range irreplaceableLabels {
		if l.has(label, local[len(local)-1:]) && l.has(label, local) { // the name alone rules most out cheaply
			return label
		}
	}
	return ""
}

// IsGenerated reports whether a name is one that only a tool gives to a file or folder.
func (l *Labels) IsGenerated(name string) bool {
	return l.has(generatedLabel, steps{name}) && !l.has(ambiguousLabel, steps{name})
}

// has goes by the patterns that match at any depth.
func (l *Labels) has(name string, local steps) bool {
	i := slices.IndexFunc(l.all, func(l label) bool { return l.name == name })
	s := subject{local: local, floatsOnly: true}
	return i >= 0 && (s.relation(l.all[i].paths) == same && s.relation(l.all[i].except) != same || s.relation(l.all[i].added) == same)
}
