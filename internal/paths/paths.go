// Package paths says where sayso keeps its files, and has the operations on
// paths that the standard library lacks.
//
// Only the home folder decides where the files are. XDG_CONFIG_HOME and the like
// are ignored, because a project's files can set variables for a hook.
package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// IgnoreCase is true where the usual file system is case-insensitive.
const IgnoreCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// Within reports whether a clean path is the folder or lies beneath it. Nothing lies in "".
func Within(path, folder string) bool {
	if IgnoreCase {
		path, folder = strings.ToLower(filepath.ToSlash(path)), strings.ToLower(filepath.ToSlash(folder))
	}
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	return ok && folder != "" && (rest == "" || rest[0] == '/')
}

// CutHome returns what follows a leading "~" that stands for the home folder.
func CutHome(path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, "~")
	return rest, ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

// ExpandHome puts the home folder, if it is known, in the place of a leading "~".
func ExpandHome(path, home string) string {
	if rest, ok := CutHome(path); ok && home != "" {
		return home + rest
	}
	return path
}

// Resolve makes a path in a settings file absolute.
func Resolve(path, base, home string) string {
	if path = ExpandHome(path, home); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Absolute returns the path if it is absolute, else "".
func Absolute(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}
