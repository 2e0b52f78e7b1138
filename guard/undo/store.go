package undo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// The limits of a [Store] that states none.
const (
	DefaultMaxSize = 2 << 30
	DefaultDays    = 7
)

// Store is one user's undo store. It is safe for concurrent use.
type Store struct {
	Dir     string // it is made when first needed
	Home    string // for git's settings
	MaxSize int64
	Days    int

	// Origin says what the name of a path within a workspace tells of it.
	Origin func(relative string, isFolder bool) Origin

	// Workspaces lets a long-lived process learn of changes without looking at every file. It may be nil.
	Workspaces *Workspaces
}

// Origin is whether something was made by a tool, which can make it again.
type Origin int

// Whatever git tracks counts as source.
const (
	Source             Origin = iota
	GeneratedIfIgnored        // by a repository; outside one, if a tool has tagged it
	Generated
)

// The store's folders.
const objectsDir, treesDir, openDir, callsDir, scratchDir = "objects", "trees", "open", "calls", "tmp"

func (s Store) path(names ...string) string {
	return filepath.Join(s.Dir, filepath.Join(names...))
}

func (s Store) maxSize() int64 { return cmp.Or(s.MaxSize, DefaultMaxSize) }

func (s Store) maxAge() time.Duration {
	return time.Duration(cmp.Or(s.Days, DefaultDays)) * 24 * time.Hour
}

// checkpoint follows each step that leaves something on disk. Tests kill the process there.
var checkpoint = func() {}

const lockRetry = 2 * time.Millisecond

// pruningLock is shared by all who write to the store, and held alone by one who prunes it.
const pruningLock = "lock"

func (s Store) lock(name string) *flock.Flock {
	// With O_NONBLOCK, opening takes four system calls fewer.
	return flock.New(s.path(name), flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
}

// share holds off pruning until release is called, and makes the store if need be.
func (s Store) share(ctx context.Context) (release func(), err error) {
	lock := s.lock(pruningLock)
	if _, err = lock.TryRLockContext(ctx, lockRetry); errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(s.Dir, 0o700); err == nil {
			s.markPruned()
			_, err = lock.TryRLockContext(ctx, lockRetry)
		}
	}
	return func() { _ = lock.Close() }, err
}

// create makes a new private file, and its folder if need be.
func create(name string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(name, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(name), 0o700); err == nil {
			file, err = os.OpenFile(name, flags, 0o600)
		}
	}
	return file, err
}

// writeNew does not wait for the disk. Whoever reads the file can tell when it is torn.
func writeNew(name string, data []byte) error {
	file, err := create(name)
	if err != nil {
		return err
	}
	checkpoint()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(name)
	}
	checkpoint()
	return err
}
