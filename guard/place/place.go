// Package place resolves a path and says what sort of place it is: in the
// workspace, in scratch or outside, and with which labels ("secret", "guard",
// "generated" and the others of policies/places.toml).
//
// Paths are written with slashes on every system, and may hold the holes of
// package value and the wildcards of a shell pattern.
package place

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// The places in which a path can lie.
const (
	Workspace = "workspace"
	Scratch   = "scratch"
	Outside   = "outside"
	Unknown   = "unknown"   // its beginning is not known
	Elsewhere = "elsewhere" // on another machine or in a container
)

// Path is a file, a folder or a pattern, with what is known of it.
type Path struct {
	Written  string // absolute and clean, with links left as they are
	Resolved string // with links followed
	Place    string

	Labels []string // what it is, by either name
	Holds  []string // what lies beneath it; "workspace" among the labels

	Exists, Folder bool

	Top      bool // it is, or may be, the whole of its place
	Contents bool // a pattern for everything in a folder; the other fields describe the folder
	Deep     bool // a pattern that reaches any depth
	Pattern  bool // it has wildcards
	Partial  bool // it has holes

	Truncated bool // it has more matches than were looked at

	// Only [Resolver.Survey] sets these.
	Reached   []string // the folder, or the pattern's matches
	Tracked   bool     // git tracks files there, or cannot tell
	Unignored bool     // there are files that git neither tracks nor ignores
}

// Is reports whether p has the label.
func (p *Path) Is(label string) bool { return slices.Contains(p.Labels, label) }

// Named is the resolved path, or for all that is in a folder, the folder.
func (p *Path) Named() string {
	if !p.Contents {
		return p.Resolved
	}
	return System{}.split(p.Resolved).withoutWildcardTail().String()
}

// Extent is the resolved path, or for a pattern the folder that holds all its matches.
func (p *Path) Extent() string {
	path := System{}.split(p.Resolved)
	if wild := slices.IndexFunc(path, hasWildcard); p.Pattern && wild >= 0 {
		return path[:wild].String()
	}
	return p.Resolved
}

// Folders are the folders that a call knows of.
type Folders struct {
	Home    string
	Project string   // where the conversation started
	Added   []string // further workspace folders
	Scratch []string // further scratch folders

	Moved map[string]string // from a folder's usual name within Home to where it is

	Watched git.Watched
}

// Resolver resolves the paths of one call. It remembers what it saw on disk.
type Resolver struct {
	labels  *Labels
	system  System
	folders Folders
	away    bool // the paths are another machine's

	home, realHome steps
	roots          *roots
	aliases        map[string][]steps
	moves          []move
	seen           map[string]entry
	effort         effort
}

// entry is what lies at a path whose folder has no links in it.
type entry struct {
	exists, folder bool
	link           string
}

// NewResolver returns a resolver for paths on this machine.
func NewResolver(labels *Labels, system System, folders Folders) *Resolver {
	r := &Resolver{labels: labels, system: system, folders: folders, seen: map[string]entry{}}
	if folders.Home != "" {
		r.home = system.split(folders.Home).clean()
		r.realHome = r.follow(r.home, true)
	}
	return r
}

// Labels are those that the resolver gives.
func (r *Resolver) Labels() *Labels { return r.labels }

// Away returns a resolver for another machine, of which only the names are known.
func (r *Resolver) Away() *Resolver {
	return &Resolver{labels: r.labels, folders: r.folders, away: true, home: r.home, realHome: r.home}
}

// Use is what is done with a path, which decides how far links are followed.
type Use int

// Removing or renaming a link leaves what it points to alone.
const (
	Reading Use = iota
	Writing
	Unlinking
)

// Resolve describes name, which is relative to dir unless it is absolute.
func (r *Resolver) Resolve(dir string, name value.Value, use Use) *Path {
	given := r.system.split(r.Join(dir, name.Text))
	written := given.clean()
	throughLast := use != Unlinking || strings.HasSuffix(name.Text, "/") || strings.HasSuffix(name.Text, "/.")
	resolved := r.follow(given, throughLast)
	if r.system.IgnoresCase && use != Reading {
		resolved = r.asOnDisk(resolved)
	}

	p := &Path{Written: written.String(), Resolved: resolved.String(), Partial: value.HasHole(resolved.String())}
	if name.Glob {
		p.Pattern = slices.ContainsFunc(resolved, hasWildcard)
		p.Deep = slices.Contains(resolved, "**")
		folder := resolved.withoutWildcardTail()
		p.Contents = len(folder) < len(resolved)
		written, resolved = written.withoutWildcardTail(), folder
	}
	found := r.lookAt(resolved)
	p.Exists, p.Folder = found.exists, found.folder

	root := r.locate(p, resolved)
	p.Labels, p.Holds = r.labels.of(r.subject(resolved, root, p.Pattern))
	if use == Unlinking && p.Folder {
		p.Holds = slices.DeleteFunc(p.Holds, func(label string) bool { return r.labels.ifThere[label] && !r.holdsNow(resolved, label) })
	}
	if !slices.Equal(written, resolved) {
		r.addRiskLabels(p, r.subject(written, root, p.Pattern))
	}
	var matches []string
	matches, p.Truncated = r.Matches(p)
	for _, match := range matches {
		path := r.system.split(match)
		r.addRiskLabels(p, r.subject(path, root, false))
		if target := r.follow(path, throughLast); !slices.Equal(target, path) {
			r.addRiskLabels(p, r.subject(target, root, false))
		}
	}
	r.addUsualNames(p, resolved)
	if use != Reading {
		r.addAliases(p, resolved)
	}
	if p.Place != Workspace && r.surroundsWorkspace(resolved) {
		p.Holds = append(p.Holds, Workspace)
	}
	return p
}

// Join makes name absolute, as far as dir and its own beginning are known.
func (r *Resolver) Join(dir, name string) string {
	if r.system.Windows && hasDrive(dir) && strings.HasPrefix(name, `\`) && !strings.HasPrefix(name, `\\`) {
		return dir[:2] + name
	}
	if r.system.isAbs(name) || strings.HasPrefix(strings.TrimLeft(name, value.Name), value.Unknown) {
		return name
	}
	if dir == "" {
		dir = value.Unknown
	}
	return dir + "/" + name
}

// IsFolder reports whether the absolute path is a folder.
func (r *Resolver) IsFolder(path string) bool {
	return r.lookAt(r.follow(r.system.split(path), true)).folder
}

// Link records that the call makes a symbolic link before it goes on.
func (r *Resolver) Link(at *Path, target string) {
	if !r.away {
		r.seen[at.Resolved] = entry{exists: true, link: target}
	}
}

// FirstMissing returns the outermost folder that writing to p would have to create.
func (r *Resolver) FirstMissing(p *Path, isFolder bool) (string, bool) {
	path := r.system.split(p.Resolved)
	if !isFolder && len(path) > 0 {
		path = path[:len(path)-1]
	}
	for i := range path {
		if !r.lookAt(path[:i+1]).exists {
			return path[:i+1].String(), !r.away && !p.Partial && !p.Pattern
		}
	}
	return "", false
}

func (r *Resolver) subject(path, root steps, pattern bool) subject {
	s := subject{path: r.system.fold(path), pattern: pattern}
	s.local = s.path
	if len(root) > 0 && r.system.startsWith(path, root) {
		s.local, s.inWorkspace = s.path[len(root):], true
	}
	for _, home := range []steps{r.home, r.realHome} {
		if len(home) > 0 && (len(s.homes) == 0 || !slices.Equal(r.home, home)) {
			s.homes = append(s.homes, r.system.fold(home).usual())
		}
	}
	s.path = s.path.usual()
	return s
}

// addRiskLabels adds the labels of another name for p, except those that vouch for it.
func (r *Resolver) addRiskLabels(p *Path, other subject) {
	is, holds := r.labels.of(other)
	for _, label := range is {
		if !r.labels.vouches[label] {
			p.Labels = include(p.Labels, label)
		}
	}
	for _, label := range holds {
		p.Holds = include(p.Holds, label)
	}
}

func include(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
