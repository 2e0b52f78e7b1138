// Package program reads the table of what programs do, and takes a command's
// words apart by it. policies/programs/README.md describes the table.
package program

import (
	"path"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Table finds what is said about a program. Parsing every section would take
// longer than a call may, so a command's are parsed on first use. It is safe
// for concurrent use.
type Table struct {
	programs index[*listing]
	unlisted *listing
}

// listing is all that the table says about one name.
type listing struct {
	name     string
	sections []*section

	once  sync.Once
	root  *node
	fault error // of a section that was left out
}

// Unlisted names the entry for every program that has none.
const Unlisted = "*"

// NewTable joins the sections of several folders. Those about one command add up.
func NewTable(folders ...Sections) *Table {
	return newTable(slices.DeleteFunc(slices.Concat(folders...), (*section).onlyMasks))
}

func newTable(sections Sections) *Table {
	table := &Table{unlisted: &listing{name: Unlisted}}
	count := 0
	for _, s := range sections {
		programs, _, _ := strings.Cut(s.header, " ")
		count += 1 + strings.Count(programs, "|")
	}
	table.programs.byName = make(map[string]*listing, count)
	// Every process builds this, and there are thousands of names, so none gets an allocation of its own.
	listings := make([]listing, 0, count)
	for i, s := range sections {
		for name := range s.programs() {
			found := table.unlisted
			if name != Unlisted {
				found = table.programs.add(name, func() *listing {
					listings = append(listings, listing{name: name})
					return &listings[len(listings)-1]
				})
			}
			if found.sections == nil {
				found.sections = sections[i : i+1 : i+1]
			} else {
				found.sections = append(found.sections, s)
			}
		}
	}
	return table
}

// Lists reports whether the table has an entry for the program.
func (t *Table) Lists(name string) bool { return t.find(name) != nil }

// ListsWithin reports whether the table has an entry for a call in the module, which is given as "LANGUAGE:NAME".
func (t *Table) ListsWithin(module string) bool {
	module = strings.ToLower(module)
	for name := range t.programs.byName {
		if rest, found := strings.CutPrefix(name, module); found && strings.IndexAny(rest, ".*(") == 0 {
			return true
		}
	}
	return false
}

func (t *Table) find(name string) *listing { return t.programs.find(name) }

// Listings returns every name and pattern that the table lists, with the first file that does.
func (t *Table) Listings() map[string]string {
	files := map[string]string{}
	for name, found := range t.programs.byName {
		files[name] = found.sections[0].file
	}
	return files
}

// index holds things under names in lower case, which may be patterns.
type index[T comparable] struct {
	byName   map[string]T
	patterns []string // the longest, and so the most particular, first
}

// add returns what is under the name, which it makes if need be.
func (x *index[T]) add(name string, create func() T) T {
	if found, ok := x.byName[name]; ok {
		return found
	}
	if x.byName == nil {
		x.byName = map[string]T{}
	}
	if strings.Contains(name, "*") {
		at := sort.Search(len(x.patterns), func(i int) bool { return len(x.patterns[i]) < len(name) })
		x.patterns = slices.Insert(x.patterns, at, name)
	}
	made := create()
	x.byName[name] = made
	return made
}

func (x *index[T]) find(name string) (found T) {
	name = strings.ToLower(name)
	if found, ok := x.byName[name]; ok {
		return found
	}
	for _, pattern := range x.patterns {
		if matched, _ := path.Match(pattern, name); matched {
			return x.byName[pattern]
		}
	}
	return found
}
