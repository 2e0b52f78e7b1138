package git

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	// maxAge bounds the life of an answer that rests on something unwatched, such as a git that is installed elsewhere.
	maxAge = time.Minute
	// maxWatched is how many files take about as long to look at as git takes to answer.
	maxWatched = 2000
)

var memories = sync.OnceValue(func() *lru.Cache[string, memory] {
	cache, _ := lru.New[string, memory](64) // fails only for a size below 1
	return cache
})

type memory struct {
	answer any
	basis  func() *basis
}

// recall returns the last answer to a question while the settings, and the files that its watch named, are as they were.
// Otherwise it calls find, which returns a nil watch for an answer that must not be kept. No caller may change an answer.
func recall[T any](r Repository, question string, find func() (answer T, watch func(*basis))) T {
	key := fmt.Sprintf("%q %s", r, question)
	if m, ok := memories().Get(key); ok && m.basis().holds() {
		return m.answer.(T)
	}
	b := &basis{asked: time.Now()}
	answer, watch := find()
	if watch == nil || r.Environ != nil { // variables can move any of git's files
		memories().Remove(key)
		return answer
	}
	gather := sync.OnceValue(func() *basis {
		b.locate(r.Dir)
		b.watchSettings(r.Home)
		watch(b)
		return b
	})
	memories().Add(key, memory{answer, gather})
	go gather() // the call does not wait for it
	return answer
}

// basis is the files on which an answer rests.
type basis struct {
	files   textfile.Watcher
	asked   time.Time
	watched int
	unsure  bool // not all are known, or one changed while git was at work

	top, private, shared string // as for [Repository.Folders]
}

func (b *basis) holds() bool { return !b.unsure && time.Since(b.asked) < maxAge && !b.files.Changed() }

func (b *basis) watch(names ...string) {
	const clockTick = 20 * time.Millisecond
	for _, name := range names {
		if b.watched++; b.unsure {
			return
		}
		info, err := b.files.Stat(name)
		b.unsure = b.watched > maxWatched || err == nil && info.ModTime().After(b.asked.Add(-clockTick))
	}
}

func (b *basis) read(name string) string {
	if b.watch(name); b.unsure {
		return ""
	}
	text, err := textfile.Read(name, 1<<20)
	b.unsure = err != nil && !os.IsNotExist(err)
	return text
}

// locate finds git's folders as git does.
func (b *basis) locate(dir string) {
	dir, err := filepath.EvalSymlinks(dir)
	for b.top = filepath.ToSlash(dir); err == nil && !b.files.Exists(b.top+"/.git"); b.top = path.Dir(b.top) {
		if b.top == path.Dir(b.top) {
			err = os.ErrNotExist
		}
	}
	b.unsure, b.private = err != nil, b.top+"/.git"
	if info, err := os.Stat(b.private); err == nil && !info.IsDir() {
		b.private = from(b.top, strings.TrimPrefix(b.read(b.private), "gitdir:"))
	}
	b.shared = from(b.private, b.read(b.private+"/commondir"))
}

func from(folder, name string) string {
	if name = strings.TrimSpace(name); filepath.IsAbs(name) {
		return name
	}
	return path.Join(folder, name)
}

// watchSettings takes in the files that settings name, whether or not the condition for including one holds.
func (b *basis) watchSettings(home string) {
	b.watch(b.private+"/HEAD", b.shared+"/info/exclude", b.shared+"/info/attributes", home+"/.config/git/ignore", home+"/.config/git/attributes")
	files := []string{"/etc/gitconfig", home + "/.gitconfig", home + "/.config/git/config", b.shared + "/config", b.private + "/config.worktree"}
	for ; len(files) > 0 && !b.unsure; files = files[1:] {
		for line := range strings.Lines(b.read(files[0])) {
			key, name, _ := strings.Cut(line, "=")
			key = strings.ToLower(strings.TrimSpace(key[strings.LastIndexByte(key, ']')+1:]))
			if key != "path" && key != "excludesfile" && key != "attributesfile" && key != "worktree" {
				continue
			}
			name = paths.ExpandHome(strings.TrimSpace(name), home)
			if b.unsure = b.unsure || key == "worktree" || strings.ContainsAny(name, `"\#;%~`); key == "path" {
				files = append(files, from(path.Dir(files[0]), name))
			} else {
				b.watch(from(b.top, name))
			}
		}
	}
}

// watchHistory covers the refs and the index. Git puts a new version in each one's place, which changes its folder.
func (b *basis) watchHistory() {
	b.watch(b.private, b.private+"/index", b.private+"/FETCH_HEAD", b.private+"/reftable", b.shared, b.shared+"/reftable", b.shared+"/logs/refs", b.top+"/.gitattributes")
	b.watchTree(b.shared+"/refs", func(_ string, isFolder bool) bool { return isFolder })
}

// watchTree covers a folder, and what matters beneath it.
func (b *basis) watchTree(folder string, matters func(name string, isFolder bool) bool) {
	if b.watch(folder); b.unsure {
		return
	}
	entries, _ := os.ReadDir(folder) // git cannot list it either
	for _, entry := range entries {
		switch name := folder + "/" + entry.Name(); {
		case entry.Name() == ".git" || !matters(name, entry.IsDir()):
		case entry.IsDir():
			b.watchTree(name, matters)
		default:
			b.watch(name)
		}
	}
}
