// Package skills finds the SKILL.md files of a user and a project, and picks
// the one, if any, that a request calls for.
package skills

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	maxFileBytes        = 1 << 20
	maxFrontMatterBytes = 16 << 10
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

// Parse is [Read] for a text at hand. Without a name the folder's counts, and
// without a description the first paragraph.
func Parse(path, text string) (Skill, string, error) {
	front, body, err := splitFrontMatter(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
	if err != nil {
		return Skill{}, "", err
	}
	fields := readFields(front)
	body = strings.TrimSpace(body)
	paragraph, _, _ := strings.Cut(body, "\n\n")
	skill := Skill{
		Name:        cmp.Or(oneLine(fields["name"], maxNameChars), oneLine(filepath.Base(filepath.Dir(path)), maxNameChars)),
		Description: oneLine(cmp.Or(fields["description"], paragraph), maxDescriptionChars),
		Path:        path,
	}
	switch strings.ToLower(fields["disable-model-invocation"]) {
	case "true", "yes", "on":
		skill.manual = true
	}
	if skill.Description == "" {
		return Skill{}, "", errors.New("it is empty")
	}
	return skill, body, nil
}

func splitFrontMatter(text string) (front, body string, err error) {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", text, nil
	}
	end := 0
	for line := range strings.Lines(rest) {
		if strings.TrimRight(line, " \t\n") == "---" {
			return rest[:end], rest[end+len(line):], nil
		}
		if end += len(line); end > maxFrontMatterBytes {
			return "", "", errors.New("its front matter is over 16 KiB")
		}
	}
	return "", "", errors.New("its front matter has no closing ---")
}

// readFields returns the front matter's texts under lower-case keys.
func readFields(front string) map[string]string {
	fields := map[string]string{}
	var nodes map[string]yaml.Node
	if yaml.Unmarshal([]byte(front), &nodes) == nil {
		for key, node := range nodes {
			fields[strings.ToLower(key)] = strings.TrimSpace(node.Value)
		}
		return fields
	}
	// "description: Use when: ..." is not YAML, but people write it and hosts accept it.
	for line := range strings.Lines(strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(front)) {
		if key, value, found := strings.Cut(line, ":"); found {
			fields[strings.ToLower(key)] = strings.Trim(strings.TrimLeft(value, " >|-"), " \t\n\"'")
		}
	}
	return fields
}

// oneLine leaves nothing that could move a terminal's cursor.
func oneLine(text string, limit int) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0xa0 })
	return advisor.Clip(strings.Join(parts, " "), limit)
}
