package undo

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// details has only the later of the times of creation and of the last write to go by.
func details(info fs.FileInfo) (changed int64, inode uint64, names int) {
	return max(info.ModTime().UnixNano(), info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()), 0, 0
}

func birth(name string) int64 {
	info, err := os.Lstat(name)
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
}

func clone(_, _ string) bool { return false }

func diskSpace(dir string) (free, total int64, err error) {
	var available, size uint64
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &available, &size, nil)
	}
	return int64(available), int64(size), err
}
