//go:build !linux && !darwin && !windows

package undo

import (
	"errors"
	"io/fs"
)

func details(info fs.FileInfo) (changed int64, inode uint64, names int) {
	return info.ModTime().UnixNano(), 0, 0
}

func birth(string) int64 { return 0 }

func clone(_, _ string) bool { return false }

func diskSpace(string) (free, total int64, err error) { return 0, 0, errors.ErrUnsupported }
