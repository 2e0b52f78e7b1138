package skills

import (
	"errors"
	"maps"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxFrontMatterBytes = 16 << 10

// FrontMatter is the YAML block at the start of a Markdown file, by top-level key.
// An entry that is not valid YAML is kept as plain text: people write
// "description: Use when: ...", and hosts accept it.
type FrontMatter map[string]yaml.Node

// CutFrontMatter splits a Markdown text into its front matter, which may be empty, and its body.
func CutFrontMatter(text string) (front FrontMatter, body string, err error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.TrimSpace(first) != "---" {
		return nil, text, nil
	}
	end := 0
	for line := range strings.Lines(rest) {
		if strings.TrimRight(line, " \t\n") == "---" {
			return parseFrontMatter(rest[:end]), rest[end+len(line):], nil
		}
		if end += len(line); end > maxFrontMatterBytes {
			return nil, "", errors.New("its front matter is over 16 KiB")
		}
	}
	return nil, "", errors.New("its front matter has no closing ---")
}

func parseFrontMatter(text string) FrontMatter {
	front := FrontMatter{}
	if yaml.Unmarshal([]byte(text), &front) == nil {
		return front
	}
	for _, entry := range topLevelEntries(text) {
		var parsed FrontMatter
		if yaml.Unmarshal([]byte(entry), &parsed) == nil {
			maps.Copy(front, parsed)
		} else if key, value, found := strings.Cut(entry, ":"); found {
			front[strings.Trim(key, ` "'`)] = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.Trim(value, " \t\n\"'")}
		}
	}
	return front
}

// topLevelEntries splits YAML before each line that starts with a key.
func topLevelEntries(text string) []string {
	entries := []string{""}
	for line := range strings.Lines(text) {
		if !strings.ContainsAny(line[:1], " \t\n#-]}") {
			entries = append(entries, "")
		}
		entries[len(entries)-1] += line
	}
	return entries
}

// text returns the scalar under a key in any letter case, or "".
func (f FrontMatter) text(key string) string {
	node, found := f[key]
	for other, value := range f {
		if !found && strings.EqualFold(other, key) {
			node = value
		}
	}
	return strings.TrimSpace(node.Value)
}
