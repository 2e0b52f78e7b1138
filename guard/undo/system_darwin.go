package undo

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func details(info fs.FileInfo) (changed int64, inode uint64, names int) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctimespec.Nano(), stat.Ino, int(stat.Nlink)
}

func birth(name string) int64 {
	var stat unix.Stat_t
	_ = unix.Lstat(name, &stat) // zero says that it is not known
	return stat.Btim.Nano()
}

// clone makes a copy that shares its blocks, if the file system can.
func clone(from, to string) bool {
	return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil && os.Chmod(to, 0o600) == nil
}

func diskSpace(dir string) (free, total int64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return int64(stat.Bavail) * int64(stat.Bsize), int64(stat.Blocks) * int64(stat.Bsize), err
}

func isLocal(folder string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(folder, &stat) == nil && unix.ByteSliceToString(stat.Fstypename[:]) == "apfs"
}
