package call

import (
	"encoding/json"
	"fmt"
)

// Action is one thing a tool would do. The types in this file are all there are.
//
// Paths are as the tool takes them: absolute, or relative to [Call.Dir].
// A host whose tools expand "~" does so before it builds the action.
type Action interface {
	fmt.Stringer
	action()
}

// Shell runs a command line in Bash or zsh.
type Shell struct {
	Command string
	// Dialect is "bash" or "zsh" when the host is sure to use that shell. Without it, the worse of the two counts.
	Dialect string
	// OpenInput says that the agent can later type into the process unseen.
	OpenInput bool
}

// GoString is what a stored grant's digest is made of. The targets in that digest already show what the dialect decides.
func (a Shell) GoString() string {
	return fmt.Sprintf("call.Shell{Command:%#v, OpenInput:%#v}", a.Command, a.OpenInput)
}

// Code runs a program in another language that the guard reads, such as
// "javascript" or "powershell".
type Code struct {
	Language, Source string
	OpenInput        bool // as in [Shell]
}

// GoString is what a stored grant's digest is made of.
func (a Code) GoString() string {
	return fmt.Sprintf("call.Code{Language:%#v, Source:%#v}", a.Language, a.Source)
}

// Read shows the agent a file.
type Read struct{ Path string }

// Search shows the agent the lines that match Pattern under Path, in the files
// that match Glob when it is set. A search that yields only names is no action.
type Search struct {
	Path, Pattern, Glob string

	Type        string // ripgrep's name for a sort of file
	Around      int    // how many lines it may show before and after a match
	Multiline   bool
	SkipsHidden bool
}

// Write creates or replaces a file.
type Write struct{ Path, Content string }

// Edit changes part of a file. With no Replacements its result is unknown.
type Edit struct {
	Path         string
	Replacements []Replacement
}

// Replacement puts New in the place of the first Old, or of every one.
type Replacement struct {
	Old, New string
	All      bool
}

// Delete removes a file.
type Delete struct{ Path string }

// Move renames a file.
type Move struct{ From, To string }

// Fetch reads a URL.
type Fetch struct{ URL string }

// Tool calls an MCP tool, or a plugin's tool (no Server) that the adapter does
// not know. It is judged by what its name and arguments say.
type Tool struct {
	Server, Name string
	Arguments    json.RawMessage
}

func (a Shell) String() string  { return a.Command }
func (a Code) String() string   { return a.Source }
func (a Read) String() string   { return "read " + a.Path }
func (a Search) String() string { return fmt.Sprintf("search %s for %q", a.Path, a.Pattern) }
func (a Write) String() string  { return "write " + a.Path }
func (a Edit) String() string   { return "edit " + a.Path }
func (a Delete) String() string { return "delete " + a.Path }
func (a Move) String() string   { return "move " + a.From + " to " + a.To }
func (a Fetch) String() string  { return "fetch " + a.URL }
func (a Tool) String() string   { return a.FullName() + " " + string(a.Arguments) }

// FullName is "server/name", or the bare name of a plugin's tool.
func (a Tool) FullName() string {
	if a.Server == "" {
		return a.Name
	}
	return a.Server + "/" + a.Name
}

func (Shell) action()  {}
func (Code) action()   {}
func (Read) action()   {}
func (Search) action() {}
func (Write) action()  {}
func (Edit) action()   {}
func (Delete) action() {}
func (Move) action()   {}
func (Fetch) action()  {}
func (Tool) action()   {}
