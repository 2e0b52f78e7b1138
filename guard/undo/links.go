package undo

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/sayso-guard/sayso/internal/paths"
)

// maxLinked bounds how many files outside a tree are kept because its links lead to them.
const maxLinked = 256

func leadsOut(root, name string, s State) bool {
	target := filepath.ToSlash(string(s.Text))
	if !filepath.IsAbs(string(s.Text)) {
		target = path.Join(path.Dir(name), target)
	}
	return s.Type == Link && !paths.Within(path.Clean(target), root)
}

// linkedFiles are the files behind links. Whatever writes to a file of the workspace writes to those.
func linkedFiles(links []string) (targets []Target) {
	for _, link := range links {
		if behind, err := filepath.EvalSymlinks(link); err == nil && len(targets) < maxLinked && lstat(behind).Type == File {
			targets = append(targets, Target{Path: Name(filepath.ToSlash(behind)), Stake: Little})
		}
	}
	return targets
}

// sharedThatChanged lists the files with other names that have changed. A watcher hears only of the name that was used.
func (t *tree) sharedThatChanged() (names []string) {
	for _, name := range t.shared {
		if !t.known[fileAt(name)].untouched(lstat(name)) {
			names = append(names, name[len(t.Root)+1:])
		}
	}
	return names
}

// lookAtOtherNames is for a file that has just been given a second name, of which no event tells the first.
func (s *scan) lookAtOtherNames() {
	inodes := map[uint64]bool{}
	for _, state := range s.found {
		if state.Shared {
			inodes[state.Inode] = true
		}
	}
	if len(inodes) == 0 {
		return
	}
	s.eachKnown(func(name string, state State) {
		if _, seen := s.found[name]; !seen && state.Type == File && inodes[state.Inode] {
			s.found[name] = s.folders.lstat(s.root + "/" + name)
		}
	})
}

// isWrittenThrough reports whether the file's other names have the wrong content too, which a rename would leave them with.
func (s Step) isWrittenThrough() bool {
	return s.Now.Shared && s.Wanted.Shared && s.Now.Inode == s.Wanted.Inode
}

// overwrite gives a file a draft's content and mode, under all its names.
func overwrite(name, draft string, wanted State) error {
	if err := errors.Join(os.Chmod(draft, 0o600), os.Chmod(name, wanted.Mode|0o600)); err != nil {
		return err
	}
	from, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Truncate(wanted.Size), to.Sync(), to.Close(), os.Chmod(name, wanted.Mode))
}
