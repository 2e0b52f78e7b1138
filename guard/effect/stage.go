package effect

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// traitUnlisted is for a file that git ignores, or of which it says nothing.
const traitUnlisted = "unlisted"

// staging is one repository's way to its next commit. Git is asked once a call.
type staging struct {
	git.Repository
	pending  []git.Change
	isNew    bool // the call makes the repository
	asked    bool
	whole    bool
	settled  map[string]bool // the files that the call has staged already
	unstaged []leak.Pathspecs
	removed  []leak.Pathspecs // from the index, so that the next commit deletes them
	commits  bool             // the call has made a commit

	live      []string // the values in the secret files, once liveKnown
	liveKnown bool
}

// stages emits an effect for each file that holds a new secret, or is named like one, on its way into a commit.
func (r *run) stages(c *program.Clause) {
	traits, names := program.Words(r.in.Traits(c)), r.in.Select(c.Args)
	var words []string
	for _, name := range names {
		words = append(words, strings.NewReplacer(value.Unknown, "*", value.Name, "*").Replace(name.Text))
	}
	specs := r.pathspecs(words)
	if c.As == "undo" && slices.Equal(words, []string{"HEAD"}) {
		specs.Words = nil
	}
	var s *staging
	if _, ok := r.repositoryBy(specs.Dir); ok && r.where == "" && !value.HasHole(specs.Dir) && !traits.Has("redirected") {
		s = r.stagingOf(specs.Top)
	}
	switch {
	case c.As == "undo":
		if s != nil {
			s.unstaged = append(s.unstaged, specs)
			if traits.Has("remove") {
				s.removed = append(s.removed, specs)
			}
		}
		return
	case s != nil:
		r.stageChanges(s, specs, c.As == "commit", traits)
	}
	for _, name := range names {
		file := r.resolve(name, place.Unlinking)
		if !leak.IsSecret(file.Labels) || file.Folder || strings.HasPrefix(name.Text, ":") || s != nil && (file.Pattern || s.knows(file.Resolved)) {
			continue
		}
		r.emit(Effect{Kind: "commit", Path: file, Traits: []string{traitUnlisted}})
	}
}

func (s *staging) knows(file string) bool {
	return s.settled[file] || slices.ContainsFunc(s.pending, func(c git.Change) bool { return s.Dir+"/"+c.Name == file })
}

func (r *run) stagingOf(top string) *staging {
	if r.staging == nil {
		r.staging = map[string]*staging{}
	}
	if r.staging[top] == nil {
		onDisk, _ := r.places.Repository(top)
		r.staging[top] = &staging{Repository: git.Repository{Dir: top, Home: r.home}, isNew: onDisk != top, settled: map[string]bool{}}
	}
	return r.staging[top]
}

func (r *run) stageChanges(s *staging, specs leak.Pathspecs, commits bool, traits program.Words) {
	r.ask(s)
	ignored, reach := r.ignoredIn(s.Dir, selection{ignores: true}), leak.Reach{}
	// Git has weighed the ignore files as they are now.
	rulesChange := s.isNew || !s.whole || r.changesRules()
	// A commit takes what is staged, unless it names files. Of the worktree it takes only tracked ones.
	takesIndex := commits && (specs.Words == nil || traits.Has("append"))
	takesWorktree := !commits || specs.Words != nil || traits.Has("everything")
	takesNew := !commits && !traits.Has("tracked")
	whole := s.whole
	s.commits = s.commits || commits
	changes := r.withWrites(s)
	switch {
	case !takesNew || s.isNew:
	case traits.Has("force"):
		changes = append(changes, r.ignoredFiles(specs.Dir, []string{"--exclude-standard"}, specs.Words)...)
	case rulesChange && s.whole:
		changes = append(changes, r.uncovered(s, ignored)...)
	}
	for _, change := range changes {
		file := s.Dir + "/" + change.Name
		dropped := slices.ContainsFunc(s.unstaged, func(p leak.Pathspecs) bool { return p.Match(file) })
		isNew := change.Untracked || dropped && r.written[file] == nil && !change.Unstaged
		fromDisk := takesWorktree && specs.Match(file) && !change.Deleted && !r.isDeleted(file) && (takesNew || !isNew)
		if fromDisk && !traits.Has("force") && (change.Untracked && (rulesChange || r.written[file] != nil) || dropped) {
			fromDisk = reach.Opens(change.Name, ignored)
		}
		if s.settled[file] || !fromDisk && (!takesIndex || !change.Staged || dropped) {
			continue
		}
		s.settled[file] = true
		forced := traits.Has("force") && change.Untracked
		whole = r.stageFile(s, change, fromDisk || !change.Unstaged, func() bool { return forced && !reach.Opens(change.Name, ignored) }) && whole
	}
	if takesWorktree && r.hasUnstashed() && !r.hasRun("git stash") {
		whole = r.stageStash(s, specs) && whole
	}
	if !whole {
		r.emit(Effect{Kind: "opaque", Name: r.name})
	}
}

// ask lists the changes. Where git cannot, the files on disk stand in: all of a new repository's, and else those named like secrets.
func (r *run) ask(s *staging) {
	if s.asked {
		return
	}
	var err error
	if s.asked = true; s.isNew {
		s.whole = r.places.Labels().Walk(r.ctx, []string{s.Dir}, func(found place.Found) bool {
			if !found.IsDir() {
				s.pending = append(s.pending, git.Change{Name: strings.TrimPrefix(found.Name, s.Dir+"/"), Untracked: true})
			}
			return true
		})
	} else if s.pending, err = s.Pending(r.ctx); err == nil {
		s.whole = true
	}
	if !s.whole {
		files, _ := r.places.FindGuarded(r.ctx, r.resolve(value.Of(s.Dir), place.Reading), &leak.Reach{ExcludeFolders: []string{".git"}})
		for _, file := range files {
			s.pending = append(s.pending, git.Change{Name: file.Relative, Untracked: true})
		}
	}
}

// withWrites adds the files that the call has written to those that git has listed.
func (r *run) withWrites(s *staging) []git.Change {
	changes := slices.Clone(s.pending)
	var written []string
	for file, draft := range r.written {
		if name, within := strings.CutPrefix(file, s.Dir+"/"); within && !draft.folder && !value.HasHole(name) && !strings.HasPrefix(name, ".git/") && !s.knows(file) {
			written = append(written, name)
		}
	}
	slices.Sort(written)
	for _, name := range written {
		_, err := os.Lstat(s.Dir + "/" + name)
		changes = append(changes, git.Change{Name: name, Untracked: err != nil || s.isNew || !(&leak.Reach{}).Opens(name, r.ignoredIn(s.Dir, selection{ignores: true}))})
	}
	return changes
}

// changesRules reports whether an earlier step has written or removed a file that says what git ignores.
func (r *run) changesRules() bool {
	isRules := func(name string) bool { return path.Base(name) == ".gitignore" || path.Base(name) == "exclude" }
	for name := range r.written {
		if isRules(name) {
			return true
		}
	}
	return slices.ContainsFunc(r.Effects, func(e Effect) bool { return (e.Kind == "delete" || e.Kind == "move") && isRules(e.Path.Resolved) })
}

// ignoredFiles lists what git ignores now, by the rules that the options name.
func (r *run) ignoredFiles(dir string, options, specs []string) (changes []git.Change) {
	names, err := git.Repository{Dir: dir, Home: r.home}.Names(r.ctx,
		slices.Concat([]string{"ls-files", "-z", "--full-name", "--others", "--ignored"}, options, []string{"--"}, specs)...)
	if err != nil {
		r.emit(Effect{Kind: "opaque", Name: r.name})
	}
	for _, name := range names {
		changes = append(changes, git.Change{Name: name, Untracked: true})
	}
	return changes
}

// uncovered lists the ignored files that new rules may let in. It enters no folder that stays ignored.
func (r *run) uncovered(s *staging, ignored func(name string, isFolder bool) leak.Answer) (changes []git.Change) {
	rules := []string{"--exclude-per-directory=.gitignore"} // the user's own rules stay as they are
	if r.written[s.Dir+"/.git/info/exclude"] != nil {
		rules = []string{"--exclude-standard"}
	}
	var folders []string
	for _, change := range r.ignoredFiles(s.Dir, append(rules, "--directory"), nil) {
		if folder, isFolder := strings.CutSuffix(change.Name, "/"); !isFolder {
			changes = append(changes, change)
		} else if ignored(folder, true) != leak.Yes {
			folders = append(folders, ":(literal)"+folder)
		}
	}
	if folders != nil {
		changes = append(changes, r.ignoredFiles(s.Dir, rules, folders)...)
	}
	return changes
}

func (r *run) isDeleted(file string) bool {
	return r.written[file] == nil && slices.ContainsFunc(r.Effects, func(e Effect) bool {
		return (e.Kind == "delete" || e.Kind == "move") && e.Where == "" && !e.Path.Pattern && paths.Within(file, e.Path.Resolved)
	})
}
