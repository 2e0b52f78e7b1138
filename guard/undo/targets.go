package undo

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// Target is a path that a call names, with its links followed.
type Target struct {
	Path    Name `json:"path"`
	Pattern Name `json:"pattern,omitempty"` // if set, the call reaches what this matches within Path
	Follow  bool `json:"follow,omitempty"`  // and the files to which links among those lead
	Deep    bool `json:"deep,omitempty"`    // and all that lies in those folders

	Stake Stake `json:"stake,omitempty"`
	// Repository holds the target, and outlives the call. It may be empty.
	Repository string `json:"repository,omitempty"`
}

// Stake is how much of a file's content a call may destroy. It decides how large a file is worth copying.
type Stake int

// The stakes.
const (
	All Stake = iota
	Part
	Little // it appends
	Nothing
)

func (s Stake) maxSize() int64 { return [...]int64{math.MaxInt64, largeFile, smallFile, -1}[s] }

// maxEntries bounds the files of one folder that are kept.
const maxEntries = 100_000

// files are states by path.
type files map[Name]State

// list returns the state of all that the target reaches, without reading any content.
// It enters a folder with a generated name only if isSource says so.
func (s Store) list(ctx context.Context, t Target, folders realFolders, isSource func(Name) bool) files {
	found := files{}
	var visit func(name, relative string) bool
	visit = func(name, relative string) bool {
		state := folders.lstat(name)
		if !state.Exists() {
			return true
		}
		if state.Type == Link && t.Follow {
			if behind, err := filepath.EvalSymlinks(name); err == nil {
				found[Name(filepath.ToSlash(behind))] = lstat(behind)
			}
		}
		var names []string
		if state.Type == Folder && relative != "" && s.Origin(relative, true) == Generated && !strings.Contains(name, "/.git/") && !isSource(Name(name)) {
			state.NotKept = generated
		} else if state.Type == Folder && t.Deep {
			var err error
			if names, err = namesIn(name); err != nil {
				state.NotKept = unreadable
			}
		}
		found[Name(name)] = state
		return len(found) <= maxEntries && ctx.Err() == nil &&
			!slices.ContainsFunc(names, func(child string) bool { return !visit(path.Join(name, child), path.Join(relative, child)) })
	}

	top, whole := string(t.Path), true
	if t.Pattern != "" {
		whole = doublestar.GlobWalk(os.DirFS(top), string(t.Pattern), func(match string, _ fs.DirEntry) error {
			if !visit(path.Join(top, match), "") {
				return context.Canceled
			}
			return nil
		}, doublestar.WithNoFollow()) == nil
	} else {
		for _, suffix := range databaseSuffixes {
			whole = whole && visit(string(databaseOf(t.Path))+suffix, "")
		}
	}
	if !whole { // part of a list would make the rest look new afterwards
		state := folders.lstat(top)
		state.NotKept = tooMany
		return files{t.Path: state}
	}
	return found
}

// keepTarget adds the target's files to those that are kept, and returns their paths.
func (w *writer) keepTarget(ctx context.Context, t Target, kept files, folders realFolders) []Name {
	committed := sync.OnceValue(func() files { return w.committed(ctx, t) })
	found := w.list(ctx, t, folders, func(name Name) bool { return committed()[name].ID != "" })
	// The small ones first, so that one large file cannot use up the time and room of many.
	names := slices.SortedFunc(maps.Keys(found), func(a, b Name) int { return cmp.Compare(found[a].Size, found[b].Size) })
	var size int64
	for _, state := range found {
		size += max(state.Size, leastCopied)
	}
	for _, name := range names {
		state := found[name]
		if earlier, seen := kept[name]; seen && earlier.NotKept == "" {
			continue
		}
		switch {
		case state.Type != File:
		case w.earlier[name].untouched(state) && !w.earlier[name].NotKept.isPassing():
			state = w.earlier[name]
		case state.Size > t.Stake.maxSize() && t.Stake == Part:
			state.NotKept = tooLarge
		case state.Size > t.Stake.maxSize():
			state.NotKept = notNeeded
		case size > worthAskingGit || state.Size > smallFile:
			state = w.keep(ctx, string(name), state, committed()[name])
		default:
			if state = w.keep(ctx, string(name), state); state.NotKept != "" {
				state = w.keep(ctx, string(name), state, committed()[name])
			}
		}
		kept[name] = state
	}
	return names
}

// Copying less than worthAskingGit bytes is quicker than starting git. A file costs as much as leastCopied at least.
const (
	worthAskingGit = 256 << 10
	leastCopied    = 1 << 10
)

// committed returns the target's files as the last commit has them.
func (s Store) committed(ctx context.Context, t Target) files {
	ids := files{}
	if t.Repository == "" || !paths.Within(string(t.Path), t.Repository) {
		return ids
	}
	relative := cmp.Or(strings.TrimPrefix(string(t.Path)[len(t.Repository):], "/"), ".")
	entries, _, _ := git.Repository{Dir: t.Repository, Home: s.Home}.Lookup(ctx, git.Head, []string{relative}) // then they are copied
	for _, entry := range entries {
		ids[Name(t.Repository+"/"+entry.Path)] = State{ID: entry.Object, Commit: Name(t.Repository)}
	}
	return ids
}

// compareTargets returns what has become of the files that a call named.
func (s Store) compareTargets(ctx context.Context, targets []Target, before files) (changes []Change) {
	now, folders := files{}, realFolders{}
	for _, t := range targets {
		if before[t.Path].NotKept == tooMany {
			t.Deep, t.Pattern = false, ""
		}
		maps.Copy(now, s.list(ctx, t, folders, func(name Name) bool { return before[name].Exists() && before[name].NotKept == "" }))
	}
	for name := range before {
		if _, listed := now[name]; !listed {
			now[name] = folders.lstat(string(name))
		}
	}
	for name, after := range now {
		switch was := before[name]; {
		case was.untouched(after):
			after = was
		case was.ID != "" && was.Size == after.Size, after.Size <= largeFile && (was.ID != "" || was.Type != File):
			after = identify(ctx, string(name), after)
		}
		changes = append(changes, Change{Item: Item{Path: name}, Before: before[name], After: after, Named: true})
	}
	return changes
}
