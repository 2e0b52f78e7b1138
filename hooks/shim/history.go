package shim

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/internal/textfile"
)

// maxInstructions is the size of the largest instruction file that is read.
const maxInstructions = 1 << 20

// SkillFiles returns the files that an expanded skill says it came from. A
// skill's body can add to them, but cannot hide the true one.
func SkillFiles(expansion string) []string {
	var files []string
	for line := range strings.Lines(expansion) {
		if dir, ok := strings.CutPrefix(line, "Base directory for this skill: "); ok {
			files = append(files, filepath.Join(strings.TrimSpace(dir), "SKILL.md"))
		}
	}
	return files
}

// Instructions returns the instruction file in the host's own folder, and that
// of each folder from the root down to the project.
func Instructions(hostDir, project string) []string {
	var texts []string
	for _, dir := range slices.Backward(append(Ancestors(project), hostDir)) {
		for _, name := range []string{"AGENTS.override.md", "AGENTS.md", "CLAUDE.md"} {
			if text, err := textfile.Read(filepath.Join(dir, name), maxInstructions); err == nil {
				texts = append(texts, text)
				break
			}
		}
	}
	return texts
}

// Ancestors returns a folder and each one above it.
func Ancestors(dir string) []string {
	var dirs []string
	for ; dir != "" && (dirs == nil || dir != dirs[len(dirs)-1]); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// Texts returns the strings in a JSON list.
func Texts(list gjson.Result) []string {
	var texts []string
	for _, item := range list.Array() {
		if item.Type == gjson.String {
			texts = append(texts, item.Str)
		}
	}
	return texts
}
