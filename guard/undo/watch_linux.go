//go:build !nowatch

package undo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

const canWatch = true

// watcher reads inotify's queue when it is asked to. The kernel has queued an event by
// the time the change returns, so none that came before the question is missed. A
// library that delivers events on a channel could not promise that.
type watcher struct {
	fd      int
	root    string
	folders map[int32]string // by watch
	device  uint64
	inode   uint64
}

// The user's editors and dev servers need watches too, so this process takes a quarter at most.
var (
	watches    atomic.Int64
	maxWatches = sync.OnceValue(func() int64 {
		text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches") // no limit known, no watching
		limit, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
		return limit / 4
	})
)

// newWatcher returns nil when the folder cannot be watched.
func newWatcher(root string) *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	w := &watcher{fd: fd, root: root, folders: map[int32]string{}}
	if w.device, w.inode = identity(root); !w.add("") {
		w.close()
		return nil
	}
	return w
}

func identity(name string) (device, inode uint64) {
	var stat unix.Stat_t
	_ = unix.Lstat(name, &stat)       // zeros match no folder
	return uint64(stat.Dev), stat.Ino //nolint:unconvert // it is narrower on some processors
}

// add reports false when changes in the folder would be missed.
func (w *watcher) add(relative string) bool {
	const mask = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
		unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
	folder := path.Join(w.root, relative)
	if watches.Load() >= maxWatches() {
		return false
	}
	watch, err := unix.InotifyAddWatch(w.fd, folder, mask)
	if err != nil {
		return relative != "" && (errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES))
	}
	if _, known := w.folders[int32(watch)]; !known {
		watches.Add(1)
	}
	w.folders[int32(watch)] = relative
	return isLocal(folder)
}

// drain returns what has happened since it was last called.
func (w *watcher) drain() (found events) {
	if device, inode := identity(w.root); device != w.device || inode != w.inode {
		return events{overflowed: true}
	}
	var buffer [8 << 10]byte
	for {
		n, err := unix.Read(w.fd, buffer[:])
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			found.overflowed = found.overflowed || !errors.Is(err, unix.EAGAIN)
			return found
		}
		for rest := buffer[:n]; len(rest) > 0; {
			watch, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
			w.handle(&found, watch, mask, string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00")))
			rest = rest[end:]
		}
	}
}

func (w *watcher) handle(found *events, watch int32, mask uint32, name string) {
	folder, watched := w.folders[watch]
	switch isFolder := mask&unix.IN_ISDIR != 0; {
	case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0:
		found.overflowed = true
	case !watched, isFolder && mask&unix.IN_ATTRIB != 0:
	case mask&unix.IN_IGNORED != 0:
		found.overflowed = found.overflowed || folder == ""
		w.forget(watch)
	case name != "":
		name = path.Join(folder, name)
		if found.add(name); isFolder && mask&unix.IN_MOVED_FROM != 0 {
			for other, below := range w.folders { // they would go on reporting under their old names
				if below == name || strings.HasPrefix(below, name+"/") {
					_, _ = unix.InotifyRmWatch(w.fd, uint32(other))
					w.forget(other)
				}
			}
		}
	}
}

func (w *watcher) forget(watch int32) {
	delete(w.folders, watch)
	watches.Add(-1)
}

func (w *watcher) close() {
	watches.Add(-int64(len(w.folders)))
	go unix.Close(w.fd) // the kernel takes milliseconds to let go of it
}
