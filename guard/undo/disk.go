package undo

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"
	"time"
)

// keptMode is the part of a mode that is restored.
const keptMode = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// lstat returns a path's state, but for a file's content.
func lstat(name string) State {
	info, err := os.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return State{}
	case err != nil:
		return State{Type: Special, NotKept: unreadable}
	}
	s := State{Mode: info.Mode() & keptMode, Modified: info.ModTime().UnixNano()}
	var names int
	s.Changed, s.Inode, names = details(info)
	switch info.Mode().Type() {
	case 0:
		s.Type, s.Size, s.Racy, s.Shared = File, info.Size(), isRecent(s.Changed), names > 1
	case fs.ModeDir:
		s.Type = Folder
	case fs.ModeSymlink:
		target, _ := os.Readlink(name) // it was there just now
		s.Type, s.Text, s.ID = Link, Name(target), idOf([]byte(target))
	default:
		s.Type, s.NotKept = Special, irregular
	}
	return s
}

func isRecent(stamp int64) bool { return time.Now().UnixNano()-stamp < tick(stamp) }

// realFolders remembers which paths are folders with no link on the way to them.
type realFolders map[string]bool

// lstat takes nothing to lie behind a link that has taken a folder's place.
func (known realFolders) lstat(name string) State {
	if !known.has(path.Dir(name)) {
		return State{}
	}
	s := lstat(name)
	if s.Type == Folder {
		known[name] = true
	}
	return s
}

func (known realFolders) has(folder string) bool {
	is, seen := known[folder]
	if parent := path.Dir(folder); !seen {
		if is = parent == folder || parent == "."; !is {
			s := known.lstat(folder)
			is = s.Type == Folder || s.NotKept == unreadable
		}
		known[folder] = is
	}
	return is
}

// namesIn lists a folder, in no order.
func namesIn(folder string) ([]string, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}
