package undo

import (
	"crypto/rand"
	"errors"
	"os"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

// entry is one line of a workspace's log: what one scan found changed.
type entry struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Base    string    `json:"base,omitempty"`  // the commit that holds every item which the log does not name
	Since   int64     `json:"since,omitempty"` // every change from before this time is in the log
	Inode   uint64    `json:"inode,omitempty"` // of the root, since the files of one that is moved into its place keep their times
	Changes []Change  `json:"changes,omitempty"`
	Clean   []Item    `json:"clean,omitempty"` // as Base has them

	Repository repositoryState `json:"repository,omitzero"` // when git was asked
}

// position is how far a workspace's log had got.
type position struct {
	Root   Name   `json:"root"`
	Log    string `json:"log"`
	Offset int64  `json:"offset"`
}

// treeLog is a workspace as its log tells it. The file trees/KEY holds the
// log's name, which is new whenever the log starts again, so that no old position fits.
type treeLog struct {
	position
	base  string
	since int64
	inode uint64
	known map[Item]State // what differs from base, and every ref

	repository repositoryState
}

func (l *treeLog) apply(e entry) {
	l.base, l.since, l.inode = e.Base, e.Since, e.Inode
	if e.Repository.Stamps != nil {
		l.repository = e.Repository
	}
	for _, c := range e.Changes {
		l.known[c.Item] = c.After
	}
	for _, item := range e.Clean {
		delete(l.known, item)
	}
}

func (s Store) logPointer(root Name) string { return s.path(treesDir, keyOf(string(root))) }

const logSuffix = ".jsonl"

// readOn reads what other processes have added to the log. It reports false when it had to start from nothing.
func (s Store) readOn(l *treeLog) (continues bool, err error) {
	if l.Log != "" && lstat(s.path(treesDir, l.Log)).Size == l.Offset {
		return true, nil
	}
	name, _ := os.ReadFile(s.logPointer(l.Root)) // no pointer, no log
	continues = string(name) == l.Log && lstat(s.path(treesDir, l.Log)).Size > l.Offset && l.Log != ""
	if !continues {
		*l = treeLog{position: position{Root: l.Root, Log: string(name)}, known: map[Item]State{}}
	}
	if l.Log == "" || !lstat(s.path(treesDir, l.Log)).Exists() {
		l.Log = ""
		return false, nil
	}
	l.Offset, err = journal.Read(s.path(treesDir, l.Log), l.Offset, l.apply)
	return continues, err
}

// extend adds an entry, and starts the log if there is none.
func (s Store) extend(l *treeLog, e entry) error {
	e.Version, e.Time = version, time.Now()
	line, err := journal.Encode(e)
	if err != nil {
		return err
	}
	name := l.Log
	if name == "" {
		name = rand.Text() + logSuffix
	}
	if _, err = journal.Append(s.path(treesDir, name), line); err == nil && l.Log == "" {
		checkpoint()
		_ = os.Remove(s.logPointer(l.Root))
		err = writeNew(s.logPointer(l.Root), []byte(name))
	}
	if err != nil {
		return err
	}
	s.count(onDisk(l.Offset+int64(len(line))) - onDisk(l.Offset))
	l.apply(e)
	l.Log, l.Offset = name, lstat(s.path(treesDir, name)).Size
	checkpoint()
	return nil
}

var errLogGone = errors.New("the workspace's log is gone")

// replay passes on the changes after a position, as far as the first entry from the time until.
func (s Store) replay(p position, until time.Time, use func(Change)) error {
	name := s.path(treesDir, p.Log)
	switch size := lstat(name).Size; {
	case size < p.Offset:
		return errLogGone
	case size == p.Offset:
		return nil
	}
	done := false
	_, err := journal.Read(name, p.Offset, func(e entry) {
		for i := 0; i < len(e.Changes) && !done; i++ {
			use(e.Changes[i])
		}
		done = done || !e.Time.Before(until)
	})
	return err
}
