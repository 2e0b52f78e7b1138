package undo

import (
	"os"
	"syscall"
)

// block is the unit in which a disk holds files.
const block = 4096

// usageFile has a byte for each block in the store. Any process can add to it
// in one write and read it with one stat, so the count needs no lock.
const usageFile = "usage"

func onDisk(size int64) int64 { return (size + block - 1) / block * block }

func (s Store) usage() int64 { return lstat(s.path(usageFile)).Size * block }

// count adds to the usage. Pruning corrects what it fails to.
func (s Store) count(size int64) {
	if size == 0 {
		return
	}
	if file, err := os.OpenFile(s.path(usageFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600); err == nil {
		_, _ = file.Write(make([]byte, onDisk(size)/block))
		file.Close()
	}
}

// capacity is how large the store may be: its cap, or less where that would take the disk's last free space.
func (s Store) capacity() int64 {
	free, total, err := diskSpace(s.Dir)
	if err != nil {
		return s.maxSize()
	}
	return min(s.maxSize(), s.usage()+free-min(1<<30, total/20))
}

func (w *writer) hasRoom(size int64) bool {
	if !w.measured {
		w.room, w.measured = w.capacity()-w.usage(), true
	}
	if size > w.room {
		w.refused += size
	}
	return size <= w.room
}

func (w *writer) reserve(size int64) bool {
	if !w.hasRoom(size) {
		return false
	}
	w.room, w.added = w.room-size, w.added+size
	return true
}

func (w *writer) close() {
	w.pack.close()
	w.count(w.added)
	w.release()
}
