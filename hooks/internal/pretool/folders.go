package pretool

import (
	"os"
	"slices"
)

// Without returns the folders that are not the given one, under any name.
func Without(dirs []string, unwanted string) []string {
	target, _ := os.Stat(unwanted) // a missing folder has only the one name
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		info, _ := os.Stat(dir)
		return dir == unwanted || os.SameFile(info, target)
	})
}
