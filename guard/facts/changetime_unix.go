//go:build unix

package facts

import (
	"time"

	"golang.org/x/sys/unix"
)

// changeTime is when a file was last written, moved or unpacked. Unlike the time of modification, no program can set it.
func changeTime(name string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Lstat(name, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
