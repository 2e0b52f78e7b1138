package undo

import (
	"io/fs"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Name is a path or other text that survives JSON even when it is not UTF-8.
type Name string

// MarshalText implements [encoding.TextMarshaler].
func (n Name) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(n)) || strings.HasPrefix(string(n), `"`) {
		return strconv.AppendQuote(nil, string(n)), nil
	}
	return []byte(n), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Name) UnmarshalText(data []byte) (err error) {
	text := string(data)
	if strings.HasPrefix(text, `"`) {
		text, err = strconv.Unquote(text)
	}
	*n = Name(text)
	return err
}

// Item is something that a call can change: the file at Path, or else a ref or
// an entry of the index in the repository at Path.
type Item struct {
	Path   Name `json:"path"`
	Ref    Name `json:"ref,omitempty"`
	Staged Name `json:"staged,omitempty"`
}

func fileAt(path string) Item { return Item{Path: Name(path)} }

// IsFile reports whether the item is a file, link or folder.
func (i Item) IsFile() bool { return i.Ref == "" && i.Staged == "" }

// Type is what lies at a path.
type Type string

// The types. A ref or an entry of the index has none.
const (
	File    Type = "file"
	Folder  Type = "folder"
	Link    Type = "link"
	Special Type = "special" // a device, socket or pipe, or what cannot be looked at
)

// State is an item at one time. The zero value is one that does not exist.
type State struct {
	Type Type        `json:"type,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	Size int64       `json:"size,omitempty"`
	ID   string      `json:"id,omitempty"`   // of the content; empty when it was not read
	Text Name        `json:"text,omitempty"` // a link's target, a ref's value, an entry of the index

	// Pack names the object that holds the content at Offset, when it has none of its own.
	Pack   string `json:"pack,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Commit names the repository whose commit holds the content, when the store does not.
	Commit Name `json:"commit,omitempty"`
	// NotKept says why neither holds it.
	NotKept Reason `json:"not_kept,omitempty"`

	// What the file system says. It is zero when all that is known is what git knows.
	Modified int64  `json:"modified,omitempty"`
	Changed  int64  `json:"changed,omitempty"`
	Inode    uint64 `json:"inode,omitempty"`
	Shared   bool   `json:"shared,omitempty"` // the file has other hard links
	// Racy says that the file was read within a tick of its last change, so the next may leave its times as they are.
	Racy bool `json:"racy,omitempty"`
}

// Exists reports whether there is such an item.
func (s State) Exists() bool { return s.Type != "" || s.Text != "" }

func (s State) withMode(mode fs.FileMode) State {
	s.Mode = mode
	return s
}

// stored is how many bytes of the store the content takes.
func (s State) stored() int64 {
	if s.Commit != "" || s.NotKept != "" {
		return 0
	}
	return s.Size
}

func (s State) fromGit() bool { return s.Commit != "" && s.Changed == 0 }

// same reports whether restoring one in place of the other would change nothing.
func (s State) same(other State) bool {
	if s.fromGit() || other.fromGit() { // git knows one bit of a mode
		return s.sameContent(other) && (s.Type != File || s.Mode&0o100 == other.Mode&0o100)
	}
	return s.sameContent(other) && (s.Type == Link || s.Mode == other.Mode)
}

func (s State) sameContent(other State) bool {
	switch {
	case s.Type != other.Type:
		return false
	case s.ID != "" && other.ID != "":
		return s.ID == other.ID
	case s.Type == File:
		return s.Size == other.Size && s.Modified == other.Modified && s.Inode == other.Inode
	default:
		return s.Text == other.Text
	}
}

// untouched reports whether the file is sure not to have changed since it was s.
func (s State) untouched(now State) bool {
	return !s.Racy && s.Type == now.Type && s.Mode == now.Mode && s.Size == now.Size &&
		s.Modified == now.Modified && s.Changed == now.Changed && s.Inode == now.Inode
}

// tick is more than the step of the clock that stamped a file with this time.
func tick(stamp int64) int64 {
	if stamp%int64(time.Second) == 0 {
		return int64(2 * time.Second)
	}
	return int64(20 * time.Millisecond)
}

// Change is an item before and after a call.
type Change struct {
	Item
	Before State `json:"before,omitzero"`
	After  State `json:"after,omitzero"`

	// Named says that the call named the item, so no other call of the same time made the change.
	Named bool `json:"named,omitempty"`
	// Unsure says that the change may have been made before the call began, or after it ended.
	Unsure bool `json:"unsure,omitempty"`
	// MovedIn says that the file is older than the call, and came from where nothing was kept.
	MovedIn bool `json:"moved_in,omitempty"`
}

// IsReal is false for an unchanged item that is listed because another of its group did change.
func (c Change) IsReal() bool { return !c.Before.same(c.After) }

// SQLite keeps these beside a database, and one state of them fits only one state of it.
var databaseSuffixes = []string{"", "-wal", "-shm", "-journal"}

// databaseOf returns the file to which a path would belong, if that is a database.
func databaseOf(path Name) Name {
	for _, suffix := range databaseSuffixes[1:] {
		if base, ok := strings.CutSuffix(string(path), suffix); ok {
			return Name(base)
		}
	}
	return path
}

// group names the items that are restored together or not at all: a database's files, or a repository's refs and index.
func (i Item) group() Item {
	if i.IsFile() {
		return Item{Path: databaseOf(i.Path)}
	}
	return Item{Path: i.Path, Ref: "*"}
}

// realChanges leaves out the items that are as they were, unless others of their group are not.
func realChanges(all []Change) (changes []Change) {
	changed := map[Item]bool{}
	for _, c := range all {
		changed[c.group()] = changed[c.group()] || c.IsReal()
	}
	for _, c := range all {
		if c.IsReal() || changed[c.group()] && (c.Before.Type == File || c.Ref != "" && c.Before.Exists()) {
			changes = append(changes, c)
		}
	}
	return changes
}
