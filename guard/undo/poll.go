package undo

import (
	"context"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// listing is what the times in one folder tell.
type listing struct {
	folders, changed []string // by name
	isChanged        bool     // something was added to it or taken from it
	isRepository     bool
	isForeign        bool // its times come from another machine's clock
}

// poll finds what has changed since the last scan by the time of each file's last change, which no
// program can set back. That takes half as long as git's search. It reports false where times prove nothing.
func (s *scan) poll(ctx context.Context) (changed map[string]bool, ok bool, _ error) {
	if s.entry.Since < s.tree.since { // the clock was put back
		return nil, false, nil
	}
	changed = map[string]bool{}
	var relisted []string
	for level := []string{"."}; len(level) > 0; {
		listings := make([]listing, len(level))
		var listers errgroup.Group
		listers.SetLimit(min(runtime.NumCPU(), 8))
		for i, folder := range level {
			listers.Go(func() error {
				listings[i] = listSince(path.Join(s.root, folder), s.tree.since)
				return ctx.Err()
			})
		}
		if err := listers.Wait(); err != nil {
			return nil, false, err
		}

		var next []string
		doubtful := map[string]State{}
		for i, folder := range level {
			found := listings[i]
			switch {
			case found.isForeign || slices.Contains(found.changed, ".gitignore"):
				return nil, false, nil
			case found.isRepository && folder != ".":
				s.tree.nested[folder] = true
				continue
			case found.isChanged:
				relisted = append(relisted, folder)
			}
			for _, name := range found.changed {
				changed[path.Join(folder, name)] = true
			}
			for _, name := range found.folders {
				name = path.Join(folder, name)
				if was, known := s.known(name); !known && s.writer.Origin(name, true) != Source {
					doubtful[name] = State{Type: Folder}
				} else if was.NotKept != tooMany {
					next = append(next, name)
				}
			}
		}
		source, err := s.sourceAmong(ctx, doubtful)
		if level = slices.Concat(next, source); err != nil {
			return nil, false, err
		}
	}
	ok, err := s.addMissing(ctx, relisted, changed)
	return changed, ok, err
}

// addMissing adds what the folders held and hold no longer. It reports false when one of the
// commit's folders may have been replaced, since git can tell that without reading every file in it.
func (s *scan) addMissing(ctx context.Context, folders []string, changed map[string]bool) (ok bool, err error) {
	var held, contents []string
	for _, folder := range folders {
		contents = append(contents, folder+"/")
	}
	if s.old.id != "" && contents != nil {
		held, err = s.git.Holds(ctx, s.old.id, contents)
	}
	s.eachKnown(func(name string, _ State) { held = append(held, name) })
	isListed := map[string]bool{}
	for _, folder := range folders {
		isListed[folder] = true
	}
	for _, name := range held {
		was, known := s.known(name)
		if !isListed[path.Dir(name)] || known && !was.Exists() {
			continue
		}
		switch now := s.folders.lstat(s.root + "/" + name); {
		case !now.Exists():
			changed[name] = true
		case now.Type == Folder && changed[name] && !known:
			return false, err
		}
	}
	return true, err
}
