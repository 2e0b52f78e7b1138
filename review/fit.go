package review

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/advice/words"
)

// stopWords are not keywords of a requirement.
const stopWords = " a an and any are as at be by can for from i in into is it me my need needs of on or plugin" +
	" please some that the this to tool want we with "

// Coverage returns the share of a requirement's keywords that a text has, and those that it lacks.
func Coverage(requirement, text string) (share float64, missing []string) {
	keywords := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(words.Split(requirement)))), func(word string) bool {
		return strings.Contains(stopWords, " "+word+" ")
	})
	index := words.NewIndex([]string{text})
	for _, keyword := range keywords {
		if len(index.Matches(keyword, 1)) == 0 {
			missing = append(missing, keyword)
		}
	}
	return float64(len(keywords)-len(missing)) / float64(max(len(keywords), 1)), missing
}

// selfDescription is the text in which a package says what it is for.
func selfDescription(tree *Tree, m Manifest) string {
	parts := []string{m.Name, m.Description}
	for _, file := range tree.Files {
		parts = append(parts, strings.TrimSuffix(file.Path, path.Ext(file.Path)))
		if file.Path == skillFile || strings.HasPrefix(strings.ToLower(file.Path), "readme") {
			parts = append(parts, file.text())
		}
	}
	return strings.Join(parts, "\n")
}
