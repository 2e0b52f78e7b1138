package undo

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// unfinishedWork is what git keeps of a merge, rebase or cherry-pick that has stopped half-way.
var unfinishedWork = []string{
	"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "rebase-merge", "rebase-apply", "sequencer",
}

// The workspace's own history is kept only while that is cheap, since each commit has it listed again.
const maxOwnEntries, maxOwnSize = 4000, 32 << 20

// noteGitsFiles keeps what lies in git's own folder: unfinished work, and all of it for a repository
// whose commits no remote has, since a call can remove that like any other folder.
func (s *scan) noteGitsFiles(ctx context.Context) {
	found, private := files{}, s.tree.repository.Private
	list := func(name string) files {
		return s.writer.list(ctx, Target{Path: Name(name), Deep: true}, s.folders, func(Name) bool { return true })
	}
	entries, size := maxOwnEntries, int64(maxOwnSize)
	if s.tree.repository.IsNested {
		entries, size = maxEntries, largeFile
	}
	if private == s.root+"/.git" && (s.tree.hasHistory() || s.git.HasUnpushed(ctx)) && holdsAtMost(private, entries, size) {
		if found = list(private); found[Name(private)].NotKept != "" {
			clear(found)
		}
	}
	for i := 0; i < len(unfinishedWork) && private != ""; i++ {
		maps.Copy(found, list(private+"/"+unfinishedWork[i]))
	}
	for item := range s.tree.known {
		if _, listed := found[item.Path]; listed || !item.IsFile() || !s.isGits(item.Path) {
			continue
		} else if lstat(string(item.Path)).Exists() {
			s.entry.Clean = append(s.entry.Clean, item)
		} else {
			found[item.Path] = State{}
		}
	}
	for name, state := range found {
		if before := s.tree.known[Item{Path: name}]; !before.untouched(state) || before.NotKept.isPassing() {
			s.note(Item{Path: name}, before, s.writer.keep(ctx, string(name), state, before), !state.Exists())
		}
	}
}

func holdsAtMost(folder string, entries int, size int64) bool {
	_ = filepath.WalkDir(folder, func(name string, _ fs.DirEntry, _ error) error {
		if entries, size = entries-1, size-lstat(name).Size; entries < 0 || size < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return entries >= 0 && size >= 0
}

func (t *tree) hasHistory() bool { return t.known[Item{Path: t.Root + "/.git"}].Exists() }

// isGits reports whether a known path is in git's own folder, and so not in the worktree.
func (s *scan) isGits(name Name) bool {
	return !strings.HasPrefix(string(name), s.root+"/") || strings.HasPrefix(string(name)+"/", s.root+"/.git/")
}

// repositoryOf returns the repository in whose own folder a file lies, if any.
func repositoryOf(name Name) (root Name, ok bool) {
	before, _, ok := strings.Cut(string(name)+"/", "/.git/")
	return Name(before), ok
}

// isWholeRepository reports whether git's own folder came or went, or another took its place.
func (c Change) isWholeRepository(start time.Time) bool {
	if !c.IsFile() || path.Base(string(c.Path)) != ".git" || c.Before.NotKept != "" {
		return false
	} else if !c.Before.Exists() {
		return c.Named && c.After.Exists() // a log may merely have begun to keep it
	}
	born := birth(string(c.Path))
	return !c.After.Exists() || born > start.UnixNano()-tick(born)
}

// dropRedundant has a repository go back either by its files or by its refs and index.
func dropRedundant(changes map[Item]Change, start time.Time) {
	isWhole := map[Name]bool{}
	for _, c := range changes {
		if c.isWholeRepository(start) {
			isWhole[Name(path.Dir(string(c.Path)))] = true
		}
	}
	maps.DeleteFunc(changes, func(item Item, c Change) bool {
		if !item.IsFile() {
			return isWhole[item.Path]
		}
		root, isGits := repositoryOf(item.Path)
		return isGits && !c.Named && !isWhole[root] &&
			!slices.ContainsFunc(strings.Split(string(item.Path[len(root):]), "/"), func(step string) bool { return slices.Contains(unfinishedWork, step) })
	})
}

// checkOutMissing brings back the clean files of each repository that a log has restored, for which its commits stood.
func (p *Plan) checkOutMissing(ctx context.Context, steps []*Step) {
	for _, step := range steps {
		if root, isIndex := strings.CutSuffix(string(step.Path), "/.git/index"); isIndex && !step.isNamed && step.Wanted.Exists() && step.Problem == "" {
			step.attempt(p.git(Name(root)).CheckOutMissing(ctx))
		}
	}
}
