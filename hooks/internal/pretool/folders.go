package pretool

import (
	"os"
	"slices"

	"github.com/sayso-guard/sayso/internal/paths"
)

// Without returns the folders that are not the given one, under any name.
func Without(dirs []string, unwanted string) []string {
	target, _ := os.Stat(unwanted) // a missing folder has only the one name
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		info, _ := os.Stat(dir)
		return dir == unwanted || os.SameFile(info, target)
	})
}

// Included lists the folders that the user's settings for Gemini CLI or Qwen Code add to the workspace.
// A relative one is left out, since it means another folder in each project.
func Included(settings, home string) (dirs []string) {
	for _, dir := range Settings(settings).Get("context.includeDirectories").Array() {
		if dir := paths.Absolute(paths.ExpandHome(dir.Str, home)); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
