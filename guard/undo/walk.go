package undo

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// walker goes through folders, and stops at each name that may be generated, so that git is asked about many at once.
type walker struct {
	*scan
	foldersOnly bool // it only sets up the watcher

	found    map[string]State
	doubtful map[string]State
}

// walk looks at the paths and into the folders among them, but for what is generated.
func (s *scan) walk(ctx context.Context, names []string, foldersOnly bool) error {
	for vetted := false; len(names) > 0; vetted = true {
		doubtful := map[string]State{}
		for _, name := range names {
			if _, seen := s.found[name]; seen && !vetted && s.found[name].Type != Folder {
				continue
			}
			w := walker{s, foldersOnly, map[string]State{}, map[string]State{}}
			if !w.visit(ctx, name, vetted) {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				// Part of a list would make the rest look new later.
				folder := lstat(s.root + "/" + name)
				folder.NotKept = tooMany
				w.found, w.doubtful = map[string]State{name: folder}, nil
			}
			if maps.Copy(doubtful, w.doubtful); !foldersOnly {
				maps.Copy(s.found, w.found)
			}
		}
		var err error
		if names, err = s.sourceAmong(ctx, doubtful); err != nil {
			return err
		}
	}
	return nil
}

// visit reports false when there is too much to look at.
func (w *walker) visit(ctx context.Context, name string, vetted bool) bool {
	state := w.folders.lstat(w.root + "/" + name)
	was, known := w.known(name)
	if !vetted && !known && state.Exists() && w.originOf(name, state) != Source {
		w.doubtful[name] = state
		return true
	}
	if state.Type != Folder {
		delete(w.tree.nested, name)
	}
	if was.NotKept == tooMany && state.Type == Folder {
		state.NotKept = tooMany
	}
	if w.found[name] = state; state.Type != Folder || state.NotKept != "" || w.isNested(name) {
		return true
	}
	if w.tree.watcher != nil && !w.tree.watcher.add(name) {
		w.tree.unwatch()
		w.tree.mayWatch = false
	}
	entries, _ := os.ReadDir(w.root + "/" + name) // the call cannot list it either
	return len(w.found)+len(w.doubtful) <= maxEntries && ctx.Err() == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return (entry.IsDir() || !w.foldersOnly) && !w.visit(ctx, name+"/"+entry.Name(), false)
	})
}

// largeProgram is the size from which an ignored executable is taken for a build's output.
const largeProgram = 512 << 10

func (s *scan) originOf(name string, state State) Origin {
	origin := s.writer.Origin(name, state.Type == Folder)
	if origin == Source && state.Type == File && state.Mode&0o100 != 0 && state.Size > largeProgram && path.Ext(name) == "" {
		return GeneratedIfIgnored
	}
	return origin
}

// isNested reports whether a folder is a repository of its own, which has a log of its own.
func (s *scan) isNested(name string) bool {
	if name != "" && s.folders.lstat(s.root+"/"+name+"/.git").Exists() {
		s.tree.nested[name] = true
	} else {
		delete(s.tree.nested, name)
	}
	return s.tree.nested[name]
}

// sourceAmong asks git about paths whose names say that they may be generated, and returns those that are not.
func (s *scan) sourceAmong(ctx context.Context, doubtful map[string]State) (source []string, err error) {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(doubtful)), func(name string) bool { return s.tree.generated[name] })
	if err := s.new.load(ctx, names); err != nil {
		return nil, err
	}
	var undecided []string
	for _, name := range names {
		switch {
		case s.new.state(name).Exists(), s.old.state(name).Exists():
			source = append(source, name)
		case s.originOf(name, doubtful[name]) == Generated, s.new.id == "" && lstat(s.root+"/"+name+"/CACHEDIR.TAG").Exists():
			s.tree.generated[name] = true
		case s.new.id == "":
			source = append(source, name)
		default:
			undecided = append(undecided, name)
		}
	}
	if undecided == nil {
		return source, nil
	}
	ignored, err := s.git.Ignored(ctx, undecided)
	for _, name := range undecided {
		if s.tree.generated[name] = ignored[name]; !ignored[name] {
			source = append(source, name)
		}
	}
	return source, err
}

// startWatching watches every folder that is not generated. Where the system cannot, each scan asks git.
func (s *scan) startWatching(ctx context.Context) error {
	if s.tree.watcher = newWatcher(s.root); s.tree.watcher == nil {
		s.tree.mayWatch = !lstat(s.root).Exists()
		return nil
	}
	entries, err := os.ReadDir(s.root)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != ".git" {
			names = append(names, entry.Name())
		}
	}
	return s.walk(ctx, names, true)
}

// events are the paths at which something has happened.
type events struct {
	paths      map[string]bool
	overflowed bool // there were others
}

func (e events) isEmpty() bool { return len(e.paths) == 0 && !e.overflowed }

func (e *events) add(name string) {
	// A new ignore rule or repository changes what is kept.
	if base := path.Base(name); base == ".gitignore" || base == ".git" && strings.Contains(name, "/") {
		e.overflowed = true
	}
	if e.paths == nil {
		e.paths = map[string]bool{}
	}
	if name != ".git" {
		e.paths[name] = true
	}
}
