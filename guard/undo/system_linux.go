package undo

import (
	"io/fs"
	"slices"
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

// localSystems are the file systems on which every change passes through this kernel.
var localSystems = []int64{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
	unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, 0x2fc12fc1, // ZFS
}

func isLocal(folder string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(folder, &stat) == nil && slices.Contains(localSystems, int64(stat.Type)) //nolint:unconvert // it is narrower on some processors
}
