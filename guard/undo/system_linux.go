package undo

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func changeTimeAndInode(info fs.FileInfo) (int64, uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), stat.Ino
}

// clone leaves it to [io.Copy], which shares blocks here where the file system can.
func clone(_, _ string) bool { return false }

func diskSpace(dir string) (free, total int64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return int64(stat.Bavail) * stat.Frsize, int64(stat.Blocks) * stat.Frsize, err
}
