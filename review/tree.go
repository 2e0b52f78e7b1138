package review

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A file past one of these limits becomes a [Gap].
const (
	MaxFiles     = 2000
	MaxFileBytes = 4 << 20
	MaxTreeBytes = 32 << 20
)

// Tree is a package's files, held in memory so that what is hashed, examined
// and packed cannot differ.
type Tree struct {
	Commit string // empty for a folder
	Files  []File // ordered by path
	Gaps   []Gap

	loose   bool
	entries int
	bytes   int64
	links   []link
}

// File is a regular file, or a link to one in the same tree.
type File struct {
	Path       string `json:"path"` // relative, with forward slashes
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitempty"`
	Data       []byte `json:"-"`
}

// Gap is something in a tree that could not be read.
type Gap struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// Outside marks a link that leaves the tree.
	Outside bool `json:"outside"`
}

type link struct{ path, target string }

// Digest is a hash of every file's path, mode and content.
func (t *Tree) Digest() string {
	hash := sha256.New()
	for _, file := range t.Files {
		fmt.Fprintf(hash, "%q %t %s\n", file.Path, file.Executable, file.SHA256)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// File returns the file at a path, which need not be clean.
func (t *Tree) File(name string) (File, bool) {
	i, found := slices.BinarySearchFunc(t.Files, File{Path: path.Clean(name)}, byPath)
	if !found {
		return File{}, false
	}
	return t.Files[i], true
}

func (t *Tree) has(name string) bool {
	_, found := t.File(name)
	return found
}

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }

func (t *Tree) skip(name, why string) { t.Gaps = append(t.Gaps, Gap{Path: name, Why: why}) }

// overFileLimit counts an entry. Past [MaxFiles] it records a gap and returns true.
func (t *Tree) overFileLimit(name string) bool {
	if t.entries++; t.entries > MaxFiles {
		t.skip(name, fmt.Sprintf("this and all after it: the package has over %d files", MaxFiles))
	}
	return t.entries > MaxFiles
}

// accept counts a file toward the size limits, or records a gap and returns false.
func (t *Tree) accept(name string, size int64) bool {
	switch {
	case !filepath.IsLocal(name) || name != path.Clean(name) || strings.Contains(name, `\`) ||
		slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git"):
		t.skip(name, "its name is not safe to write")
	case size > MaxFileBytes:
		t.skip(name, fmt.Sprintf("it is over %d MiB", MaxFileBytes>>20))
	case t.bytes+size > MaxTreeBytes:
		t.skip(name, fmt.Sprintf("the package is over %d MiB", MaxTreeBytes>>20))
	default:
		t.bytes += size
		return true
	}
	return false
}

func (t *Tree) add(name string, data []byte, executable bool) {
	t.Files = append(t.Files, File{name, fmt.Sprintf("%x", sha256.Sum256(data)), executable, data})
}

// resolveLinks puts a copy of its target in the place of each link, so that a file
// is examined under every name by which it can be run.
func (t *Tree) resolveLinks() {
	slices.SortFunc(t.Files, byPath)
	var copies []File
	for _, l := range t.links {
		target := path.Join(path.Dir(l.path), filepath.ToSlash(l.target))
		file, found := t.File(target)
		switch {
		case path.IsAbs(l.target) || filepath.IsAbs(l.target) || !filepath.IsLocal(target):
			t.Gaps = append(t.Gaps, Gap{l.path, "it links to " + l.target, true})
		case !found:
			t.skip(l.path, "it links to something that is not a file")
		case t.accept(l.path, int64(len(file.Data))):
			file.Path = l.path
			copies = append(copies, file)
		}
	}
	t.Files = append(t.Files, copies...)
	slices.SortFunc(t.Files, byPath)

	// On a case-insensitive file system, names that differ only in case would overwrite each other.
	seen := map[string]bool{}
	t.Files = slices.DeleteFunc(t.Files, func(file File) bool {
		folded := strings.ToLower(file.Path)
		taken := seen[folded]
		if seen[folded] = true; taken {
			t.skip(file.Path, "another file has the same name but for its case")
		}
		return taken
	})
}

func (f File) mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// Write puts the files into a folder that it creates.
func (t *Tree) Write(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for _, file := range t.Files {
		name := filepath.Join(dir, file.Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file.Data, file.mode())); err != nil {
			return err
		}
	}
	return nil
}

// Pack writes the files as an npm archive. Unlike "npm pack" it runs no script.
func (t *Tree) Pack(w io.Writer) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, file := range t.Files {
		header := tar.Header{Name: "package/" + file.Path, Mode: int64(file.mode()), Size: int64(len(file.Data))}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(file.Data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

// Loose returns a tree of code that belongs to no package, given by path.
func Loose(code map[string]string) *Tree {
	tree := &Tree{loose: true}
	for name, text := range code {
		if tree.accept(name, int64(len(text))) {
			tree.add(name, []byte(text), false)
		}
	}
	tree.resolveLinks()
	return tree
}
