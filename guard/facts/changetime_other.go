//go:build !unix

package facts

import (
	"os"
	"time"
)

func changeTime(name string) (time.Time, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}
