package transcript

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Under lists the transcripts at any depth in a folder, in order of name. A missing folder has none.
func Under(dir string) []string { return Matching(dir, "**/*.jsonl") }

// Matching lists the files in a folder that match a pattern, in order of name.
func Matching(dir, pattern string) []string {
	names, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	slices.Sort(names)
	return names
}
