package program

import (
	"path"
	"slices"
	"strings"
)

// Next returns the names that the table lists after the words of a command: with none, its programs. A name may hold "*".
func (t *Table) Next(words []string) (names []string) {
	if len(words) == 0 {
		for name := range t.programs.byName {
			names = append(names, name)
		}
	} else if found := t.find(words[0]); found != nil {
		for _, s := range found.sections {
			if header := strings.Fields(s.header); len(header) > len(words) && slices.EqualFunc(header[1:len(words)], words[1:], isAmong) {
				names = append(names, strings.Split(header[len(words)], "|")...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isAmong(choices, word string) bool {
	return slices.ContainsFunc(strings.Split(choices, "|"), func(pattern string) bool {
		matched, _ := path.Match(pattern, word)
		return matched
	})
}
