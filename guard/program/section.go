package program

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/policies"
)

// Sections are those of one folder's table files.
type Sections []*section

type section struct {
	file   string
	line   int
	header string
	text   string
	fault  error // what its check found
}

// Builtin returns the default policy's sections. Its tests check them, so that no call has to.
var Builtin = sync.OnceValue(func() Sections {
	sections, _ := split(policies.Programs(), "")
	return sections
})

// Read checks the *.toml files of a folder, which its errors call dir. Besides
// the vocabulary's traits and systems, a table may use those that isOwn accepts.
//
// The sections are of use even with an error: a program that a faulty one is
// about has [Invocation.Fault] set, and so is not taken for an unlisted one.
func Read(folder fs.FS, dir string, isOwn func(word string) bool) (Sections, error) {
	sections, err := split(folder, dir)
	faults := []error{err}
	for _, s := range sections {
		s.fault = s.check(isOwn)
		faults = append(faults, s.fault)
	}
	return sections, errors.Join(faults...)
}

func split(folder fs.FS, dir string) (all Sections, _ error) {
	names, err := fs.Glob(folder, "*.toml")
	faults := []error{err}
	for _, name := range names {
		data, err := fs.ReadFile(folder, name)
		text, decodeErr := textfile.Decode(data)
		sections, splitErr := splitFile(filepath.Join(dir, name), text)
		all, faults = append(all, sections...), append(faults, err, decodeErr, splitErr)
	}
	return all, errors.Join(faults...)
}

func splitFile(file, text string) (sections Sections, err error) {
	var open *section
	start, offset, number := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		trimmed := strings.TrimSpace(line)
		if header, ok := headerOf(trimmed); ok {
			open, start = &section{file: file, line: number, header: header}, offset
			sections = append(sections, open)
		}
		offset += len(line)
		if open != nil {
			open.text = text[start:offset]
		} else if trimmed != "" && trimmed[0] != '#' && err == nil {
			err = fmt.Errorf(`%s:%d: expected a section such as ["program"]`, file, number)
		}
	}
	return sections, err
}

func headerOf(line string) (string, bool) {
	inner, opens := strings.CutPrefix(line, "[")
	inner, _, closes := strings.Cut(inner, "]")
	header := strings.Trim(inner, `"' `)
	return header, opens && closes && header != ""
}

// programs lists the names that the section is about. A prefix such as "python:" holds for the names after it too.
func (s *section) programs() iter.Seq[string] {
	return func(yield func(string) bool) {
		first, _, _ := strings.Cut(s.header, " ")
		prefix := ""
		for name := range strings.SplitSeq(strings.ToLower(first), "|") {
			if before, after, found := strings.Cut(name, ":"); found && !strings.HasPrefix(after, ":") {
				prefix, name = before+":", after
			}
			if !yield(prefix + name) {
				return
			}
		}
	}
}

func (s *section) parse() (*Entry, error) {
	var entries map[string]*Entry
	meta, err := toml.Decode(s.text, &entries)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, s.faultAt(syntax.Position.Line-1, errors.New(syntax.Message))
	} else if err != nil {
		return nil, s.faultAt(0, err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		key := unknown[0][len(unknown[0])-1]
		return nil, s.faultAt(s.lineOf(key), fmt.Errorf("unknown key %q", key))
	}
	entry := entries[s.header]
	if entry == nil {
		return nil, s.faultAt(0, fmt.Errorf("write the name in quotes: [%q]", s.header))
	}
	for i := range entry.Does {
		entry.Does[i].section, entry.Does[i].number = s, i
	}
	return entry, nil
}

// Mention reports whether any section holds the word.
func (all Sections) Mention(word string) bool {
	return slices.ContainsFunc(all, func(s *section) bool { return s.lineOf(word) > 0 })
}

// lineOf counts the lines from the header to the first that holds the word.
func (s *section) lineOf(word string) int {
	for i, line := range strings.Split(s.text, "\n") {
		isEnd := func(r rune) bool { return strings.ContainsRune(" \t\r\"'={},", r) }
		for field := range strings.FieldsFuncSeq(line, isEnd) {
			if i > 0 && field == word {
				return i
			}
		}
	}
	return 0
}

func (s *section) faultAt(offset int, err error) error {
	return fmt.Errorf("%s:%d: in [%q]: %w", s.file, s.line+offset, s.header, err)
}

// Clauses lists every clause, so that tests can tell which no case meets.
func (all Sections) Clauses() (clauses []*Clause) {
	for _, s := range all {
		if entry, err := s.parse(); err == nil {
			for i := range entry.Does {
				clauses = append(clauses, &entry.Does[i])
			}
		}
	}
	return clauses
}
