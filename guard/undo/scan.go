package undo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/internal/git"
)

// scan finds how a tree differs from what its log says. Its paths are relative to the tree's root.
//
// It starts from the paths that may have changed, which the watcher knows, or
// else the files' times (poll.go), or else git. It looks at those and into the new folders among them (walk.go),
// and compares each with the log, or with the commit where the log is silent.
type scan struct {
	writer  *writer
	tree    *tree
	root    string
	git     git.Repository
	folders realFolders

	old, new *commit // the log's base, and what is checked out now

	found map[string]State // what lies at each path that was looked at
	entry entry
}

func newScan(w *writer, t *tree, began time.Time) *scan {
	s := &scan{writer: w, tree: t, root: string(t.Root), folders: realFolders{}, found: map[string]State{}}
	s.entry = entry{Since: began.UnixNano(), Inode: lstat(s.root).Inode}
	s.git = git.Repository{Dir: s.root, Home: w.Home}
	s.old = s.commit(t.base)
	s.new = s.old
	return s
}

func (s *scan) run(ctx context.Context, events events) (entry, error) {
	differing, err := s.readRepository(ctx)
	if err != nil {
		return entry{}, err
	}
	changed := events.paths
	if s.tree.watcher == nil || s.hasLostBase() || slices.ContainsFunc(differing, s.wasGenerated) {
		changed, err = s.search(ctx)
	}
	if err != nil {
		return entry{}, err
	}
	if changed == nil {
		changed = map[string]bool{}
	}
	for _, name := range append(differing, s.tree.sharedThatChanged()...) {
		changed[name] = true
	}
	if s.tree.gap.Why.isPassing() {
		s.eachKnown(func(name string, state State) {
			if state.Type == File && state.NotKept != "" {
				changed[name] = true
			}
		})
	}
	if err := s.look(ctx, slices.Collect(maps.Keys(changed))); err != nil {
		return entry{}, err
	}
	s.compare(ctx)
	s.entry.Base = s.new.id
	return s.entry, nil
}

// hasLostBase reports whether a repository has come or gone, or no longer has the commit that the log went by.
func (s *scan) hasLostBase() bool { return s.old.id == "" && s.new.id+s.tree.base != "" }

// wasGenerated reports whether a path is, or lies in, something that is not watched. git may have come to track it.
func (s *scan) wasGenerated(name string) bool {
	return s.tree.generated[name] || name != "." && s.wasGenerated(path.Dir(name))
}

// search is for when no watcher knows what has changed. It starts one for next time.
func (s *scan) search(ctx context.Context) (map[string]bool, error) {
	defer s.writer.Workspaces.busy()()
	s.tree.unwatch()
	s.tree.nested, s.tree.generated = map[string]bool{}, map[string]bool{}
	if s.tree.mayWatch {
		if err := s.startWatching(ctx); err != nil {
			return nil, err
		}
	}
	// A new watcher must learn of every generated file, which the times do not tell.
	if s.tree.watcher == nil && s.tree.since != 0 && !s.hasLostBase() && s.tree.inode == s.entry.Inode {
		if changed, ok, err := s.poll(ctx); ok || err != nil {
			return changed, err
		}
	}
	return s.everythingUncommitted(ctx)
}

// everythingUncommitted needs no earlier scan, and no clock.
func (s *scan) everythingUncommitted(ctx context.Context) (map[string]bool, error) {
	var names, unchecked, links []string
	var err error
	if s.new.id == "" {
		names, _ = namesIn(s.root) // the call may have removed it
	} else {
		names, unchecked, links, err = s.git.Uncommitted(ctx, s.new.id)
	}
	changed := map[string]bool{}
	for _, name := range names {
		changed[strings.TrimSuffix(name, "/")] = true
	}
	for _, name := range unchecked {
		if lstat(s.root + "/" + name).Exists() { // a sparse checkout leaves most out
			changed[name] = true
		}
	}
	for _, name := range links {
		if leadsOut(s.root, s.root+"/"+name, lstat(s.root+"/"+name)) {
			changed[name] = true
		}
	}
	if lstat(s.root + "/.gitmodules").Exists() {
		for _, name := range s.git.Submodules(ctx) {
			s.isNested(path.Clean("/" + name)[1:])
		}
	}
	s.eachKnown(func(name string, _ State) {
		if !changed[name] {
			s.found[name] = s.folders.lstat(s.root + "/" + name)
		}
	})
	delete(changed, ".git")
	return changed, err
}

func (s *scan) eachKnown(use func(name string, state State)) {
	for item, state := range s.tree.known {
		if item.IsFile() && !s.isGits(item.Path) {
			use(string(item.Path)[len(s.root)+1:], state)
		}
	}
}

func (s *scan) known(name string) (State, bool) {
	state, known := s.tree.known[fileAt(s.root+"/"+name)]
	return state, known
}

// before is a path's state at the last scan. Unless the log has it, the old commit must have loaded it.
func (s *scan) before(name string) State {
	if state, known := s.known(name); known {
		return state
	}
	return s.old.state(name)
}

// look fills in found for the paths, and for all that came or went with them.
func (s *scan) look(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool { return s.tree.generated[name] })
	unknown := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		state, known := s.known(name)
		return known && s.new == s.old && (state.Type != Folder || lstat(s.root+"/"+name).Type == Folder)
	})
	if err := errors.Join(s.old.load(ctx, unknown), s.new.load(ctx, unknown)); err != nil {
		return err
	}
	if err := s.walk(ctx, names, false); err != nil {
		return err
	}

	s.lookBeneath(names)
	s.lookAtOtherNames()
	return s.lookAbove(ctx)
}

// lookBeneath is for a folder that has moved away. It took its files with it, and no event tells of those.
func (s *scan) lookBeneath(names []string) {
	folders := map[string]bool{}
	for _, name := range names {
		if s.before(name).Type == Folder {
			folders[name] = true
		}
	}
	if len(folders) == 0 {
		return
	}
	candidates := slices.Collect(maps.Keys(s.old.entries))
	s.eachKnown(func(name string, _ State) { candidates = append(candidates, name) })
	for _, name := range candidates {
		_, seen := s.found[name]
		for above := path.Dir(name); !seen && above != "."; above = path.Dir(above) {
			if seen = folders[above]; seen {
				s.found[name] = s.folders.lstat(s.root + "/" + name)
			}
		}
	}
}

// lookAbove is for the folders that came or went with the files, which git does not list.
func (s *scan) lookAbove(ctx context.Context) error {
	var gone []string
	for _, name := range slices.Collect(maps.Keys(s.found)) {
		for above := path.Dir(name); above != "."; above = path.Dir(above) {
			if _, seen := s.found[above]; seen {
				break
			}
			if state := s.folders.lstat(s.root + "/" + above); state.Type != Folder {
				s.found[above], gone = state, append(gone, above)
			} else if _, known := s.known(above); known || s.old.has(name) {
				s.found[above] = state
			}
		}
	}
	return errors.Join(s.old.load(ctx, gone), s.new.load(ctx, gone))
}

// compare notes each path that differs from what it was, and keeps its content.
func (s *scan) compare(ctx context.Context) {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(s.found)), func(name string) bool {
		was, known := s.known(name)
		now := s.found[name]
		unchanged := was.untouched(now) && !was.NotKept.isPassing() || was.Type == Folder && was.same(now)
		return known && unchanged && (s.new == s.old || !s.new.state(name).Exists() && !s.old.state(name).Exists())
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(s.found[a].Size, s.found[b].Size) })
	var waiting []string
	used, isNamed := int64(0), map[string]bool{}
	for _, name := range names {
		isNamed[name] = true
	}
	s.eachKnown(func(name string, state State) {
		if used += state.stored(); state.NotKept == overShare && !isNamed[name] {
			waiting = append(waiting, name)
		}
	})
	keep := func(name string, now State) {
		committed, before := s.new.state(name), s.before(name)
		if used -= before.stored(); s.fits(now, used) || committed.Exists() {
			now = s.writer.keep(ctx, s.root+"/"+name, now, committed, before)
		} else {
			now.NotKept = overShare
		}
		used += now.stored()
		isClean := s.new.has(name) && now.same(committed) && now.NotKept == "" && !leadsOut(s.root, s.root+"/"+name, now)
		s.note(fileAt(s.root+"/"+name), before, now, isClean)
	}
	for _, name := range names {
		keep(name, s.found[name])
	}
	for _, name := range waiting {
		if s.fits(s.before(name), used) {
			keep(name, lstat(s.root+"/"+name))
		}
	}
	s.noteDatabases()
}

// fits holds a tree to its share of the store, or a folder of data would push out all else, call after call.
// Large files leave room for small ones.
func (s *scan) fits(file State, used int64) bool {
	share := s.writer.maxSize() / 2
	if file.Size <= smallFile {
		share += share / 2
	}
	return file.Size <= max(share-used, 0)
}

// noteDatabases lists the unchanged files of a database of which one has changed.
func (s *scan) noteDatabases() {
	noted := map[Name]bool{}
	for _, c := range s.entry.Changes {
		noted[c.Path] = true
	}
	for name := range maps.Clone(noted) {
		for _, suffix := range databaseSuffixes {
			other := Item{Path: databaseOf(name) + Name(suffix)}
			if state := s.tree.known[other]; state.Type == File && !noted[other.Path] {
				noted[other.Path] = true
				s.entry.Changes = append(s.entry.Changes, Change{Item: other, Before: state, After: state})
			}
		}
	}
}

// note adds to the entry what the log must learn of an item. A clean one is as the base has it.
func (s *scan) note(item Item, before, after State, isClean bool) {
	was, known := s.tree.known[item]
	if isClean && (known || !before.same(after)) {
		s.entry.Clean = append(s.entry.Clean, item)
	}
	if !before.same(after) || !isClean && (!known || was != after) {
		s.entry.Changes = append(s.entry.Changes, Change{Item: item, Before: before, After: after})
	}
}
