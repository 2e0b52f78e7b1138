//go:build linux || darwin

package undo

import (
	"os"

	"golang.org/x/sys/unix"
)

// listSince looks at each file in a folder.
func listSince(folder string, since int64) (found listing) {
	isNewer := func(stamp unix.Timespec) bool { return stamp.Nano() >= since-tick(stamp.Nano()) }
	fd, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return found // the call cannot list it either
	}
	dir := os.NewFile(uintptr(fd), folder)
	defer dir.Close()
	var stat unix.Stat_t
	found.isForeign, found.isChanged = !isLocal(folder), unix.Fstat(fd, &stat) != nil || isNewer(stat.Ctim)
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if name == ".git" {
			found.isRepository = true
			continue
		}
		if unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
			continue // it has just gone, which the folder's time shows
		}
		isFolder := stat.Mode&unix.S_IFMT == unix.S_IFDIR
		if isFolder {
			found.folders = append(found.folders, name)
		}
		// A folder whose files came and went is listed by itself. One that was made or moved here must be walked whole.
		if isNewer(stat.Ctim) && (!isFolder || found.isChanged) {
			found.changed = append(found.changed, name)
		}
	}
	return found
}
