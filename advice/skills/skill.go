// Package skills finds the SKILL.md files of a user and a project, and picks
// the one, if any, that a request calls for.
package skills

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	maxFileBytes        = 1 << 20
	maxNameChars        = 100
	maxDescriptionChars = 1024
)

// Skill is what a SKILL.md says about itself.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`
	Project     bool   `json:"project"` // it came with the repository
	manual      bool   // only the user may invoke it
}

// Read returns the skill in a file, and its instructions.
func Read(path string) (Skill, string, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return Skill{}, "", err
	}
	return Parse(path, text)
}

// Parse is [Read] for a text in memory. The name defaults to the folder's, and
// the description to the first paragraph.
func Parse(path, text string) (Skill, string, error) {
	front, body, err := CutFrontMatter(text)
	if err != nil {
		return Skill{}, "", err
	}
	body = strings.TrimSpace(body)
	paragraph, _, _ := strings.Cut(body, "\n\n")
	skill := Skill{
		Name:        cmp.Or(oneLine(front.text("name"), maxNameChars), oneLine(filepath.Base(filepath.Dir(path)), maxNameChars)),
		Description: oneLine(cmp.Or(front.text("description"), paragraph), maxDescriptionChars),
		Path:        path,
	}
	switch strings.ToLower(front.text("disable-model-invocation")) {
	case "true", "yes", "on":
		skill.manual = true
	}
	if skill.Description == "" {
		return Skill{}, "", errors.New("it is empty")
	}
	return skill, body, nil
}

// oneLine replaces line breaks and control characters by spaces, and clips the text.
func oneLine(text string, limit int) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0xa0 })
	return advisor.Clip(strings.Join(parts, " "), limit)
}
