package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/rules"
)

// ConfigFile is the name of a layer's settings.
const ConfigFile = "config.toml"

const (
	maxConfig  = 64 << 10
	maxFile    = 256 << 10 // of Rego or programs
	maxEntries = 500       // in a layer's folder and those under it
	maxLayer   = 4 << 20   // of all its files together, which a resident keeps
	maxBundle  = 16 << 20
)

// Scope says whose a layer is.
type Scope int

// The scopes, in the order in which they apply.
const (
	System Scope = iota
	User
	Project
)

func (s Scope) String() string { return [...]string{"system", "user", "project"}[s] }

// Layer is a folder of config.toml, Rego files and programs/*.toml.
type Layer struct {
	Scope Scope
	Dir   string
	// Files holds their text by slashed path under Dir. They are read once, so
	// what was trusted is what is used.
	Files map[string]string
	// Trusted is false for a project's layer until the human trusts these very Files.
	Trusted bool

	hasLapsed bool // the human trusted other content here
	home      string
	entries   int
	size      int
	problems  []error
}

// readLayer returns nil when the folder holds nothing of a layer.
func readLayer(files *textfile.Watcher, scope Scope, dir, home string) *Layer {
	l := &Layer{Scope: scope, Dir: dir, Files: map[string]string{}, Trusted: scope != Project, home: home}
	info, err := files.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	case err != nil:
		l.problems = append(l.problems, err)
	case !info.IsDir():
		l.problems = append(l.problems, fmt.Errorf("%s is not a folder", dir))
	default:
		l.readFolder(files, ".")
	}
	if l.entries > maxEntries {
		l.problems = append(l.problems, fmt.Errorf("%s holds over %d files", dir, maxEntries))
	}
	if l.size > maxLayer {
		l.problems = append(l.problems, fmt.Errorf("%s holds over %d MB", dir, maxLayer>>20))
	}
	if len(l.Files) == 0 && len(l.problems) == 0 {
		return nil
	}
	return l
}

// readFolder follows links, as people who keep their settings in a repository
// expect. The count of entries ends a loop of them.
func (l *Layer) readFolder(files *textfile.Watcher, folder string) {
	entries, err := os.ReadDir(l.Path(folder))
	if err != nil {
		l.problems = append(l.problems, err)
	}
	for _, entry := range entries {
		if l.entries++; l.entries > maxEntries || l.size > maxLayer {
			return
		}
		name := path.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case strings.EqualFold(name, ConfigFile):
			l.readFile(files, name, ConfigFile, maxConfig)
		case isRego(name), isProgramTable(name):
			l.readFile(files, name, name, maxFile)
		case !entry.Type().IsRegular():
			if info, err := files.Stat(l.Path(name)); err == nil && info.IsDir() {
				l.readFolder(files, name)
			}
		}
	}
}

func (l *Layer) readFile(files *textfile.Watcher, name, as string, limit int64) {
	if text, err := readText(files, l.Path(name), limit); err != nil {
		l.problems = append(l.problems, err)
	} else {
		l.Files[as] = text
		l.size += len(text)
	}
}

func readText(files *textfile.Watcher, path string, limit int64) (string, error) {
	data, err := files.Read(path, limit)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// Path is where one of the layer's Files lies.
func (l *Layer) Path(name string) string { return filepath.Join(l.Dir, filepath.FromSlash(name)) }

func isRego(name string) bool { return strings.EqualFold(path.Ext(name), ".rego") }

func isProgramTable(name string) bool {
	return path.Dir(name) == "programs" && path.Ext(name) == ".toml"
}

// Rego is the layer's own rules and their tests.
func (l *Layer) Rego() rules.Layer {
	rego := rules.Layer{Name: l.Scope.String(), Modules: map[string]string{}}
	for name, text := range l.Files {
		if isRego(name) {
			rego.Modules[l.Path(name)] = text
		}
	}
	return rego
}

func (l *Layer) readBundle(files *textfile.Watcher, c config) (rules.Layer, error) {
	pem, err := readText(files, l.file(c.Bundle.PublicKey), maxConfig)
	if err != nil {
		return rules.Layer{}, err
	}
	archive, err := files.Read(l.file(c.Bundle.Path), maxBundle)
	if err != nil {
		return rules.Layer{}, err
	}
	rego, err := rules.ReadBundle(archive, pem, cmp.Or(c.Bundle.Algorithm, "RS256"))
	rego.Name = l.Scope.String()
	return rego, err
}

// projectFolders lists dir and those above it as far as its repository's top,
// outermost first. Outside a repository it is dir alone.
func projectFolders(files *textfile.Watcher, dir string) []string {
	for above := []string{dir}; ; {
		top := above[0]
		if files.Exists(filepath.Join(top, ".git")) {
			return above
		}
		if filepath.Dir(top) == top {
			return []string{dir}
		}
		above = slices.Insert(above, 0, filepath.Dir(top))
	}
}
