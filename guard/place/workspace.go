package place

import (
	"os"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// The labels of places.toml that this package acts on.
const (
	ambiguousLabel = "ambiguous"
	fetchedLabel   = "fetched"
	generatedLabel = "generated"
	outputLabel    = "output"
	scratchLabel   = "scratch"
	vitalLabel     = "vital"
)

// roots are the folders at the top of the workspace.
type roots struct {
	main      steps   // the repository or folder in which the conversation started
	others    []steps // worktrees and added folders, found when first needed
	hasOthers bool
}

// WorkspaceRoot is the repository, or else the folder, in which the conversation
// started. It is empty when that is home or a system tree.
func (r *Resolver) WorkspaceRoot() string {
	if root := r.workspaceRoot(); root != nil {
		return root.String()
	}
	return ""
}

// Repository is the top of the git worktree that holds dir.
func (r *Resolver) Repository(dir string) (string, bool) {
	top := r.repository(r.follow(r.system.split(dir), true))
	return top.String(), top != nil
}

// Branch is the branch that is checked out in dir. It is empty when the files of git's do not say.
func (r *Resolver) Branch(dir string) string {
	top, ok := r.Repository(dir)
	if !ok {
		return ""
	}
	private, linked := r.pointer(top + "/.git")
	if !linked {
		private = top + "/.git"
	}
	head, _ := textfile.Read(private+"/HEAD", 4096)
	if branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); ok && branch != ".invalid" { // as reftable leaves it
		return branch
	}
	return ""
}

func (r *Resolver) repository(dir steps) steps {
	for ; len(dir) > 0; dir = dir[:len(dir)-1] {
		if r.lookAt(append(slices.Clip(dir), ".git")).exists {
			return dir
		}
	}
	return nil
}

func (r *Resolver) workspaceRoot() steps {
	if r.roots == nil {
		r.roots = &roots{}
		if project := r.follow(r.system.split(r.folders.Project), true); !r.away && r.mayBeWorkspace(project) {
			r.roots.main = project
			if top := r.repository(project); len(top) < len(project) && r.mayBeWorkspace(top) {
				r.roots.main = top
			}
		}
	}
	return r.roots.main
}

func (r *Resolver) mayBeWorkspace(dir steps) bool {
	if len(dir) == 0 {
		return false
	}
	s := r.subject(dir, nil, false)
	return s.relation(r.labels.named(vitalLabel)) == apart && s.relation(r.labels.named(scratchLabel)) != same
}

func (l *Labels) named(name string) []pattern {
	if i := slices.IndexFunc(l.all, func(l label) bool { return l.name == name }); i >= 0 {
		return l.all[i].paths
	}
	return nil
}

func (r *Resolver) otherRoots() []steps {
	if !r.roots.hasOthers {
		r.roots.hasOthers = true
		for _, name := range slices.Concat(r.worktrees(), r.folders.Added) {
			if dir := r.follow(r.system.split(name), true); r.mayBeWorkspace(dir) {
				r.roots.others = append(r.roots.others, dir)
			}
		}
	}
	return r.roots.others
}

// surroundsWorkspace reports whether any of the workspace's folders lies beneath path.
func (r *Resolver) surroundsWorkspace(path steps) bool {
	beneath := func(root steps) bool { return len(path) < len(root) && r.system.startsWith(root, path) }
	return beneath(r.workspaceRoot()) || slices.ContainsFunc(r.otherRoots(), beneath)
}

// worktrees lists the checkouts that share the workspace's repository.
func (r *Resolver) worktrees() []string {
	if r.roots.main == nil {
		return nil
	}
	common := r.roots.main.String() + "/.git"
	var found []string
	if private, linked := r.pointer(common); linked {
		shared, _ := r.pointer(private + "/commondir")
		common = shared
		if top, ok := strings.CutSuffix(common, "/.git"); ok {
			found = append(found, top)
		}
	}
	entries, _ := os.ReadDir(common + "/worktrees")
	for _, entry := range entries {
		private := common + "/worktrees/" + entry.Name()
		dotGit, _ := r.pointer(private + "/gitdir")
		// A folder counts only if it points back, or one written file would widen the workspace.
		if back, _ := r.pointer(dotGit); back == private {
			found = append(found, strings.TrimSuffix(dotGit, "/.git"))
		}
	}
	return found
}

// pointer reads one of git's files that hold a single path.
func (r *Resolver) pointer(file string) (string, bool) {
	text, err := textfile.Read(file, 4096)
	if err != nil {
		return "", false
	}
	target := strings.TrimSpace(strings.TrimPrefix(text, "gitdir:"))
	return r.follow(r.system.split(r.Join(file+"/..", target)), true).String(), true
}

// locate sets p's place, and returns the workspace folder that it lies in.
func (r *Resolver) locate(p *Path, path steps) steps {
	switch {
	case r.away:
		p.Place = Elsewhere
		return nil
	case path.startsUnknown():
		p.Place = Unknown
		return nil
	}
	enter := func(place string, root steps) bool {
		if len(root) == 0 || !r.system.startsWith(path, root) {
			return false
		}
		p.Place = place
		p.Top = len(path) == len(root) || strings.Trim(path[len(root)], value.Unknown+"*") == "" && len(path) == len(root)+1
		return true
	}
	if enter(Workspace, r.workspaceRoot()) {
		return r.roots.main
	}
	for _, root := range r.otherRoots() {
		if enter(Workspace, root) {
			return root
		}
	}
	for _, name := range r.folders.Scratch {
		if enter(Scratch, r.follow(r.system.split(name), true)) {
			return nil
		}
	}
	p.Place = Outside
	// Home, or a host's folder, may itself lie in a temporary one, and is no scratch for that.
	from := 1
	if len(r.realHome) > 0 && r.system.startsWith(path, r.realHome) {
		from = len(r.realHome) + 1
	}
	for _, m := range r.moved() {
		if r.system.startsWith(path, m.actual) {
			from = max(from, len(m.actual)+1)
		}
	}
	for n := from; n <= len(path); n++ {
		if s := r.subject(path[:n], nil, false); s.relation(r.labels.named(scratchLabel)) == same {
			enter(Scratch, path[:n])
			break
		}
	}
	return nil
}
