package undo

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/sayso-guard/sayso/internal/git"
)

// repositoryState tells, without starting git, whether a repository's refs or index may have changed.
type repositoryState struct {
	// git's folders; empty when the tree is no repository
	Private string `json:"private,omitempty"`
	Shared  string `json:"shared,omitempty"`
	Stamps  files  `json:"stamps,omitempty"` // nil when git must be asked

	IsNested bool `json:"nested,omitempty"` // it lies within a workspace
}

// stamp looks at each file and folder that git replaces something in when it changes a ref or the index.
func (r *repositoryState) stamp(root string) {
	names := []string{root + "/.git"}
	if r.Private != "" {
		names = append(names, r.Private, r.Shared, r.Shared+"/refs", r.Shared+"/logs/refs", r.Shared+"/reftable", r.Private+"/reftable")
		for _, refs := range []string{"/refs/heads", "/refs/tags"} {
			_ = filepath.WalkDir(r.Shared+refs, func(name string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					names = append(names, name)
				}
				return nil
			})
		}
	}
	r.Stamps = files{}
	for _, name := range names {
		s := lstat(name)
		if s.Racy = s.Exists() && isRecent(s.Changed); s.Exists() || name == names[0] {
			r.Stamps[Name(name)] = s
		}
	}
}

func (r *repositoryState) isCurrent() bool {
	for name, s := range r.Stamps {
		if !s.untouched(lstat(string(name))) {
			return false
		}
	}
	return r.Stamps != nil
}

// readRepository notes the changes to refs and the index, and returns the files in which the new base differs from the old.
func (s *scan) readRepository(ctx context.Context) (differing []string, err error) {
	state := &s.tree.repository
	if state.isCurrent() {
		return nil, nil
	}
	if was, now := state.Stamps[s.tree.Root+"/.git"], lstat(s.root+"/.git"); !now.Exists() {
		state.Private, state.Shared = "", ""
	} else if state.Private == "" || was.Inode != now.Inode || now.Type != Folder && !was.untouched(now) {
		// What git cannot open is kept like any other folder.
		if state.Private, state.Shared, err = s.git.Folders(ctx); err != nil && ctx.Err() != nil {
			return nil, noTime
		}
	}
	state.stamp(s.root)
	s.entry.Repository = *state
	if state.Private == "" {
		s.old = s.commit("")
		s.new = s.old
		s.noteRefs(map[string]string{}, nil)
		s.noteGitsFiles(ctx)
		return nil, nil
	}

	refs, err := s.git.Refs(ctx)
	if err != nil {
		return nil, err
	}
	base := refs.CheckedOut
	if base != s.old.id {
		s.new = s.commit(base)
		if s.old.id != "" {
			if differing, err = s.git.Differences(ctx, s.old.id, base); err != nil && ctx.Err() == nil {
				s.old, err = s.commit(""), nil // it is gone, and what only it held with it
			}
		}
	}
	staged, stagedErr := s.git.Staged(ctx, base)
	if err = errors.Join(err, stagedErr); err != nil {
		return nil, err
	}
	s.noteRefs(refs.Values, refs.Elsewhere)
	s.noteGitsFiles(ctx)
	err = s.noteIndex(ctx, staged, differing)
	s.noteCheckedOut(refs.Values)
	return differing, err
}

// noteCheckedOut lists the current branch beside any change to a ref or the index, which fits only that commit.
func (s *scan) noteCheckedOut(refs map[string]string) {
	current := Item{Path: s.tree.Root, Ref: git.Head}
	if branch := refs[git.Head]; refs[branch] != "" {
		current.Ref = Name(branch)
	}
	isListed := func(c Change) bool { return c.Item == current }
	if slices.ContainsFunc(s.entry.Changes, func(c Change) bool { return !c.IsFile() }) && !slices.ContainsFunc(s.entry.Changes, isListed) {
		state := State{Text: Name(refs[string(current.Ref)])}
		s.entry.Changes = append(s.entry.Changes, Change{Item: current, Before: state, After: state})
	}
}

func (s *scan) noteRefs(refs map[string]string, elsewhere map[string]bool) {
	for item := range s.tree.known {
		if _, listed := refs[string(item.Ref)]; item.Ref != "" && !listed {
			refs[string(item.Ref)] = ""
		}
	}
	for name, value := range refs {
		item := Item{Path: s.tree.Root, Ref: Name(name)}
		before, after := s.tree.known[item], State{Text: Name(value)}
		// A repository cannot be without HEAD, and another worktree's branch is that worktree's business.
		if name == git.Head && !before.Exists() || elsewhere[name] {
			before = after
		}
		s.note(item, before, after, value == "")
	}
}

func (s *scan) noteIndex(ctx context.Context, staged git.Staged, differing []string) error {
	names := slices.AppendSeq(slices.Clone(differing), maps.Keys(staged))
	for item := range s.tree.known {
		if item.Staged != "" {
			names = append(names, string(item.Staged))
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		was, known := s.tree.known[Item{Path: s.tree.Root, Staged: Name(name)}]
		now, differs := staged[name]
		return known && differs && string(was.Text) == now
	})
	if err := errors.Join(s.old.load(ctx, names), s.new.load(ctx, names)); err != nil {
		return err
	}
	for _, name := range names {
		item := Item{Path: s.tree.Root, Staged: Name(name)}
		before, known := s.tree.known[item]
		if !known {
			before.Text = s.old.indexEntry(name)
		}
		now, differs := staged[name]
		if !differs {
			now = string(s.new.indexEntry(name))
		}
		s.note(item, before, State{Text: Name(now)}, !differs)
	}
	return nil
}

// commit is what has been asked about one commit. With no id it holds nothing.
type commit struct {
	git     git.Repository
	id      string
	entries map[string]git.Entry
	loaded  map[string]bool // with all beneath; "." is everything
}

func (s *scan) commit(id string) *commit {
	return &commit{s.git, id, map[string]git.Entry{}, map[string]bool{".": id == ""}}
}

// load readies the paths, the folders above them and all beneath them.
func (c *commit) load(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), c.isLoaded)
	if len(names) == 0 {
		return nil
	}
	entries, all, err := c.git.Lookup(ctx, c.id, names)
	for _, entry := range entries {
		c.entries[entry.Path] = entry
	}
	for _, name := range names {
		c.loaded[name] = true
	}
	c.loaded["."] = all
	return err
}

func (c *commit) isLoaded(name string) bool {
	return c.loaded[name] || name != "." && c.isLoaded(path.Dir(name))
}

// has reports whether it is known what the commit holds at the path.
func (c *commit) has(name string) bool { return c.entries[name].Mode != "" || c.isLoaded(name) }

func (c *commit) state(name string) State {
	entry, root := c.entries[name], Name(c.git.Dir)
	switch entry.Mode {
	case "":
		return State{}
	case git.Tree, git.Submodule:
		return State{Type: Folder, Commit: root}
	case git.Link:
		return State{Type: Link, ID: entry.Object, Commit: root}
	case git.Executable:
		return State{Type: File, Mode: 0o755, ID: entry.Object, Commit: root}
	default:
		return State{Type: File, Mode: 0o644, ID: entry.Object, Commit: root}
	}
}

func (c *commit) indexEntry(name string) Name {
	if entry := c.entries[name]; entry.Mode != "" && entry.Mode != git.Tree {
		return Name(entry.Mode + " " + entry.Object + " 0")
	}
	return ""
}
