package undo

import (
	"io/fs"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sayso-guard/sayso/internal/textfile"
)

func details(info fs.FileInfo) (changed int64, inode uint64, names int) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), stat.Ino, int(stat.Nlink)
}

// birth returns when a file was made, or zero.
func birth(name string) int64 {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).UnixNano()
}

// clone makes a copy that shares its blocks, if the file system can.
func clone(from, to string) bool {
	source, _, err := textfile.Open(from)
	if err != nil {
		return false
	}
	defer source.Close()
	target, err := create(to)
	if err != nil {
		return false
	}
	defer target.Close()
	return unix.IoctlFileClone(int(target.Fd()), int(source.Fd())) == nil
}

func diskSpace(dir string) (free, total int64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return int64(stat.Bavail) * stat.Frsize, int64(stat.Blocks) * stat.Frsize, err
}

// localSystems are the file systems on which every change passes through this kernel.
var localSystems = []int64{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
	unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, 0x2fc12fc1, // ZFS
}

func isLocal(folder string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(folder, &stat) == nil && slices.Contains(localSystems, int64(stat.Type)) //nolint:unconvert // it is narrower on some processors
}
