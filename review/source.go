package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const fetchTimeout = 2 * time.Minute

// Source is a folder, or with a Revision a git repository.
type Source struct {
	Location string `json:"location"`
	Revision string `json:"revision,omitempty"` // a whole commit hash, a tag or a branch
}

func (s Source) String() string {
	if s.Revision == "" {
		return s.Location
	}
	return s.Location + "@" + s.Revision
}

// ParseSource reads PATH or GIT-URL@COMMIT. A path that exists wins.
func ParseSource(text string) (Source, error) {
	if _, err := os.Stat(text); err == nil {
		dir, err := filepath.Abs(text)
		return Source{Location: dir}, err
	}
	// In git@host:repo and https://user@host/repo, the "@" is part of the URL.
	at := strings.LastIndex(text, "@")
	if at < 1 || at == len(text)-1 || strings.Contains(text[at:], ":") || strings.Contains(text[:at], "//") && strings.Count(text[:at], "/") < 3 {
		return Source{}, fmt.Errorf("%s is neither a folder nor GIT-URL@COMMIT", text)
	}
	source := Source{text[:at], text[at+1:]}
	if _, err := os.Stat(source.Location); err != nil {
		return source, nil //nolint:nilerr // then it is a URL
	}
	var err error
	source.Location, err = filepath.Abs(source.Location)
	return source, err
}

// Read returns the source's files as they are now.
func (r Reviewer) Read(ctx context.Context, source Source) (*Tree, error) {
	tree := &Tree{}
	var err error
	if source.Revision == "" {
		err = tree.readFolder(source.Location)
	} else {
		err = r.readCommit(ctx, tree, source)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", source, err)
	}
	tree.resolveLinks()
	return tree, nil
}

func (t *Tree) readFolder(dir string) error {
	if info, err := os.Stat(dir); err != nil {
		return err
	} else if !info.IsDir() {
		return errors.New("it is a file; name the folder that holds the plugin or skill")
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			t.skip(name, err.Error())
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case name == ".git" || entry.IsDir():
		case t.overFileLimit(name):
			return fs.SkipAll
		default:
			if err := t.readEntry(filepath.Join(dir, name), name); err != nil {
				t.skip(name, errors.Unwrap(err).Error())
			}
		}
		return nil
	})
}

// readEntry fails only with an [fs.PathError].
func (t *Tree) readEntry(file, name string) error {
	info, err := os.Lstat(file)
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(file)
		t.links = append(t.links, link{name, target})
		return err
	}
	if !t.accept(name, info.Size()) {
		return nil
	}
	data, err := textfile.ReadBytes(file, info.Size())
	if err == nil {
		t.add(name, data, info.Mode()&0o100 != 0)
	}
	return err
}

func (r Reviewer) readCommit(ctx context.Context, t *Tree, source Source) error {
	if strings.ContainsAny(source.Revision, ":* \n") || strings.IndexAny(source.Revision, "+^-") == 0 {
		return errors.New("the revision is not a commit, tag or branch")
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	dir, err := os.MkdirTemp("", "sayso-fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	repository := git.Repository{Dir: dir, Home: r.Home}
	if t.Commit, err = repository.Fetch(ctx, source.Location, source.Revision, r.Environ); err != nil {
		return fmt.Errorf("%w (a commit's hash must be whole)", err)
	}

	var admitted []git.Entry
	err = repository.Entries(ctx, t.Commit, func(entry git.Entry) bool {
		switch {
		case t.overFileLimit(entry.Path):
			return false
		case entry.Mode == git.Submodule:
			t.skip(entry.Path, "it is a submodule")
		case t.accept(entry.Path, entry.Size):
			admitted = append(admitted, entry)
		}
		return true
	})
	if err != nil {
		return err
	}
	contents, err := repository.Contents(ctx, admitted)
	for i, data := range contents {
		if entry := admitted[i]; entry.Mode == git.Link {
			t.links = append(t.links, link{entry.Path, string(data)})
		} else {
			t.add(entry.Path, data, entry.Mode == git.Executable)
		}
	}
	return err
}
