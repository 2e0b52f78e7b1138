package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/rules"
)

// stakes are what a call's effects could destroy, as undo must be told.
type stakes struct {
	Inspection
	targets []undo.Target
	folders []string

	// Which target or folder stands for all that an effect changes, by the effect's index.
	targetOf, folderOf map[int]int
}

func stakesOf(inspection Inspection) *stakes {
	s := &stakes{Inspection: inspection, targetOf: map[int]int{}, folderOf: map[int]int{}}
	for i, e := range s.Effects {
		if e.Where != "" || slices.Contains(e.Marks, rules.ReadOnly) || e.Path != nil && e.Path.Place == place.Scratch {
			continue
		}
		switch e.Kind {
		case "write", "delete", "move", "permit":
			if s.addPath(i, e); e.Has("staged") {
				s.addWorkspace(e)
			}
		case "discard":
			s.addDiscard(i, e)
		case "opaque", "run", "change", "operate", "tool":
			s.addWorkspace(e)
		}
	}
	// A commit stands in for a file only while its repository lasts.
	lasts := map[string]bool{}
	for i, t := range s.targets {
		if _, known := lasts[t.Repository]; !known {
			lasts[t.Repository] = !slices.ContainsFunc(s.targets, func(other undo.Target) bool {
				return other.Deep && paths.Within(t.Repository+"/.git/objects", string(other.Path))
			})
		}
		if !lasts[t.Repository] {
			s.targets[i].Repository = ""
		}
	}
	return s
}

func (s *stakes) addFolder(folder string) int {
	if at := slices.Index(s.folders, folder); at >= 0 {
		return at
	}
	s.folders = append(s.folders, folder)
	return len(s.folders) - 1
}

// repositoryOf returns the worktree that holds a folder, unless that is scratch or all of the user's home.
func (s *stakes) repositoryOf(folder string) (string, bool) {
	top, ok := s.places.Repository(folder)
	if !ok || top == s.places.WorkspaceRoot() {
		return top, ok
	}
	found := s.places.Resolve("", value.Of(top), place.Reading)
	return top, found.Place != place.Scratch && !found.Is("vital")
}

// addWorkspace is for an effect that may change any file, where it runs or in the workspace.
func (s *stakes) addWorkspace(e effect.Effect) {
	root := s.places.WorkspaceRoot()
	if root != "" {
		s.addFolder(root)
	}
	if root != "" && paths.Within(e.Site.Dir, root) || value.HasHole(e.Site.Dir) || e.Site.Dir == "" {
		return
	}
	if top, ok := s.repositoryOf(e.Site.Dir); ok {
		s.addFolder(top)
	} else if dir := s.places.Resolve("", value.Of(e.Site.Dir), place.Reading); dir.Place == place.Workspace && dir.Folder {
		s.addFolder(dir.Resolved)
	}
}

func (s *stakes) addDiscard(i int, e effect.Effect) {
	if e.Has("worktree") {
		s.addTarget(undo.Target{Path: undo.Name(e.Path.Resolved), Deep: true})
		return
	}
	top, ok := s.repositoryOf(e.Site.Dir)
	if !ok || e.Path.Partial {
		s.addWorkspace(e)
	} else if at := s.addFolder(top); !e.Has("history") && !e.Has("redirected") {
		s.folderOf[i] = at
	}
}

func (s *stakes) addPath(i int, e effect.Effect) {
	p := e.Path
	if p.Is("sink") || p.Is("disk") || s.isGeneratedFolder(i, e) {
		return
	}
	// What is put into a folder, or found anywhere beneath it, is cheaper to learn from the workspace than by copying the folder.
	fills := e.Kind == "write" && p.Folder && !p.Pattern && (!e.Has("folder") || e.Has("cloned"))
	if p.Place == place.Unknown || p.Place == place.Workspace && (p.Deep || p.Partial || fills) {
		e.Site.Dir = p.Extent()
		s.addWorkspace(e)
		if root := s.places.WorkspaceRoot(); paths.Within(e.Site.Dir, root) && !p.Partial {
			s.folderOf[i] = s.addFolder(root)
		}
		return
	}

	t := undo.Target{Path: undo.Name(p.Resolved), Deep: !p.Folder || fills || e.Kind == "move" || e.Has("recursive") || p.Deep}
	if p.Pattern || p.Partial {
		t.Path, t.Pattern = splitPattern(p.Resolved)
		t.Follow = e.Kind == "write" || e.Kind == "permit"
		t.Deep = e.Kind != "delete" && e.Kind != "permit" || e.Has("recursive")
	}
	switch {
	case e.Kind == "permit":
		t.Stake = undo.Nothing
	case e.Has("append"):
		t.Stake = undo.Little
	case e.Kind == "move", fills, p.Is("generated") && !p.Folder:
		t.Stake = undo.Part
	}
	if outermost, creates := s.places.FirstMissing(p, false); creates && e.Kind == "write" {
		for above := path.Dir(p.Resolved); paths.Within(above, outermost); above = path.Dir(above) {
			s.targets = append(s.targets, undo.Target{Path: undo.Name(above)})
		}
	}
	s.targetOf[i] = s.addTarget(t)
	if e.Has("repository") && !t.Deep {
		if top, _ := s.places.Repository(p.Resolved); top != p.Resolved {
			s.targets = append(s.targets, undo.Target{Path: t.Path + "/.git", Deep: true})
		}
	}
	// Some programs write through a link, and others put a file in its place.
	if e.Kind == "write" && p.Written != p.Resolved && t.Pattern == "" {
		s.targets = append(s.targets, undo.Target{Path: undo.Name(s.places.Resolve("", value.Of(p.Written), place.Unlinking).Resolved)})
	}
}

func (s *stakes) addTarget(t undo.Target) int {
	folder := string(t.Path)
	if t.Pattern == "" {
		folder = path.Dir(folder)
	}
	t.Repository, _ = s.places.Repository(folder)
	s.targets = append(s.targets, t)
	return len(s.targets) - 1
}

// isGeneratedFolder reports whether the rules let an effect on a folder pass because a tool can make that again.
func (s *stakes) isGeneratedFolder(i int, e effect.Effect) bool {
	p := e.Path
	if _, inRepository := s.places.Repository(path.Dir(p.Extent())); p.Is("ambiguous") && !inRepository {
		return false // only git can tell a build's output from source of that name
	}
	isFolder := p.Folder || !p.Exists && e.Has("recursive")
	byName := p.Is("generated") || p.Is("disposable") && !p.Is("temporary") || e.Facts != nil && e.Facts.Ignored
	return isFolder && byName && e.Kind != "move" && s.results[i].Level() < rules.Broad && (e.Facts == nil || !e.Facts.NothingLost || e.Facts.Ignored)
}

var holesAsWildcards = strings.NewReplacer(value.Unknown, "*", value.Name, "*", "{", `\{`)

// splitPattern returns the folder that holds all of a pattern's matches, and the rest.
func splitPattern(pattern string) (folder, rest undo.Name) {
	wild := strings.IndexAny(pattern, "*?["+value.Unknown+value.Name)
	slash := strings.LastIndexByte(pattern[:max(wild, 0)], '/')
	steps := strings.Split(holesAsWildcards.Replace(pattern[slash+1:]), "/")
	for i, step := range steps {
		if strings.Contains(step, "[:") || strings.Contains(step, "(") { // a class, or one of the shell's own forms
			steps[i] = "*"
		}
	}
	return undo.Name(cmp.Or(pattern[:max(slash, 0)], "/")), undo.Name(strings.Join(steps, "/"))
}

// originOf says what the labels of a path within a workspace tell undo.
func (in *Inspector) originOf(relative string, isFolder bool) undo.Origin {
	labels := in.analyzer.Labels.OfRelative(relative)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(wanted, func(label string) bool { return slices.Contains(labels, label) })
	}
	switch {
	case isFolder && has("generated") && !has("ambiguous"):
		return undo.Generated
	case isFolder && has("temporary"), !isFolder && has("secret", "credential", "database"):
		return undo.Source
	case has("generated"):
		return undo.GeneratedIfIgnored
	case !isFolder && slices.Contains(in.analyzer.Labels.OfRelative(path.Dir(relative)), "temporary"):
		return undo.Source
	case has("disposable", "output"):
		return undo.GeneratedIfIgnored
	default:
		return undo.Source
	}
}
