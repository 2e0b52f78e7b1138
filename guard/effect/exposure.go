package effect

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// The origins whose secrets are told line by line, besides files.
const (
	patch      value.SourceKind = "patch"      // what git prints of changes and commits
	unexamined value.SourceKind = "unexamined" // files that were not looked at
)

// The steps that follow secrets through filters.
const (
	stepSecrets = "secrets" // the positions of the lines with a secret that still go on
	stepNamed   = "named"   // a search has put this name before each line
)

const traitUnexamined = "unexamined"

// exposure is what a call has found out about the secrets within its reach.
type exposure struct {
	texts    map[string]func() *leak.Text // by a source's name; one gives nil if it cannot be read
	listed   map[string]*selection        // by the pattern that find or git ls-files printed
	listings map[string]func() []reached
	handedOn map[string]bool     // the files that one command came upon, and named to another
	staging  map[string]*staging // by the top of the repository
	patches  map[string]string   // the folder of each, by its name

	patchesRead int
	examined    int   // bytes
	unsorted    int64 // more of them, of secret files that were past that allowance
}

func (m *machine) setText(name string, read func() *leak.Text) {
	if m.texts == nil {
		m.texts = map[string]func() *leak.Text{}
	}
	m.texts[name] = sync.OnceValue(read)
}

// textOf returns nil unless the source may hold a secret, and its content can be had.
func (m *machine) textOf(source value.Source) *leak.Text {
	if file := m.sources[source.Name]; source.Kind == value.File {
		// What lies under /proc describes this process.
		if file == nil || !file.IsGuarded() || !file.Exists || file.Folder || m.written[source.Name] != nil || strings.HasPrefix(source.Name, "/proc/") {
			return nil
		}
		if m.texts[source.Name] == nil {
			m.setText(source.Name, func() *leak.Text { return m.readText(file) })
		}
	} else if source.Kind != patch && source.Kind != unexamined {
		return nil
	}
	return m.texts[source.Name]()
}

func (m *machine) readText(file *place.Path) *leak.Text {
	name := strings.TrimPrefix(file.Resolved, m.places.WorkspaceRoot()+"/")
	if content, ok := m.examine(file.Resolved); ok {
		return leak.Read(name, content, file.Labels)
	} else if !leak.IsSecret(file.Labels) {
		return nil
	}
	opened, info, err := textfile.Open(file.Resolved)
	if err != nil {
		return nil
	}
	defer opened.Close()
	const enoughToTellBinary = 8 << 10
	start, _ := io.ReadAll(io.LimitReader(opened, enoughToTellBinary))
	if bytes.IndexByte(start, 0) >= 0 { // such as a Keynote presentation
		return leak.Unknown(name).AsBinary()
	}
	if m.unsorted += info.Size(); m.unsorted > maxExaminedBytes {
		return leak.Unknown(name)
	}
	rest, err := io.ReadAll(io.LimitReader(opened, info.Size()))
	if err != nil {
		return leak.Unknown(name)
	}
	return leak.Unsorted(name, string(start)+string(rest))
}

// examine reads a file in order to look for secrets, within the call's allowance. What is no regular file holds none.
func (m *machine) examine(name string) (content string, ok bool) {
	if m.examined > maxExaminedBytes {
		return "", false
	}
	content, err := textfile.Read(name, maxExaminedFile)
	m.examined += len(content) + wordCost
	return content, err == nil || errors.Is(err, textfile.ErrNotRegular) || errors.Is(err, fs.ErrNotExist)
}

// remaining returns the positions that the last filter to be tried has let through, if any has been.
func remaining(source value.Source) (positions []int, tried bool) {
	for _, step := range slices.Backward(source.Through) {
		if step[0] == stepSecrets {
			for _, word := range step[1:] {
				n, _ := strconv.Atoi(word)
				positions = append(positions, n)
			}
			return positions, true
		}
	}
	return nil, false
}

func withSecrets(source value.Source, positions []int) value.Source {
	step := []string{stepSecrets}
	for _, at := range positions {
		step = append(step, strconv.Itoa(at))
	}
	source.Through = append(slices.Clip(source.Through), step)
	return source
}

// narrow tries a filter on each part of the input that is still as it was read, and notes which secrets get through.
func (r *run) narrow(filter func(text *leak.Text, source value.Source, positions []int) []int) {
	for i := range r.input {
		sources := slices.Clone(r.input[i].Sources)
		for j, source := range sources {
			if !isIntact(source) {
				continue
			}
			text := r.textOf(source)
			if text == nil {
				continue
			}
			positions, tried := remaining(source)
			if !tried && source.Kind == value.File && leak.IsSecret(r.sources[source.Name].Labels) && !r.cameUpon[source.Name] && !r.handedOn[source.Name] {
				if !text.HasSettings() { // nothing tells which of its lines are harmless
					continue
				}
				text.Strictly()
			}
			if !tried {
				positions = text.Secrets()
			}
			sources[j] = withSecrets(source, filter(text, source, positions))
		}
		r.input[i].Sources = sources
	}
}

// isIntact reports whether the lines that go on from a source are still as they were. A route that is too long no longer tells.
func isIntact(source value.Source) bool {
	const longest = 14
	steps := source.Through
	if source.Kind == patch && len(steps) > 0 {
		steps = steps[1:] // git's own
	}
	return len(steps) < longest && !slices.ContainsFunc(steps, func(step []string) bool { return step[0] == "program" })
}

// shown completes the effect of showing a source with the places of its secrets. It reports
// false for a source that only its content could make a secret, if that holds none.
func (m *machine) shown(e *Effect) bool {
	origin := &e.Carries[0]
	byContent := origin.Kind == patch || origin.Kind == unexamined || origin.Path != nil && origin.Path.Is(leak.ConfigurationLabel) && !leak.IsSecret(origin.Path.Labels)
	positions, tried := remaining(origin.Source)
	if !byContent && len(positions) == 0 {
		return true
	}
	if written := m.written[origin.Name]; written != nil && byContent { // what was there before may still be
		m.setText(origin.Name, func() *leak.Text { return m.readText(origin.Path) })
	}
	m.textOf(origin.Source)
	read := m.texts[origin.Name]
	if read == nil {
		return true
	}
	text := read()
	if text == nil {
		m.add(Effect{Kind: "read", Site: e.Site, Path: origin.Path, Traits: []string{traitUnexamined}})
		return true
	}
	if !tried {
		positions = text.Secrets()
		origin.Source = withSecrets(origin.Source, positions)
	}
	if origin.Kind != unexamined && len(positions) > 0 {
		e.Facts = &Facts{Secret: text.Where(positions)}
	}
	return len(positions) > 0
}
