// Package effect works out what a call would do: what it reads, writes,
// deletes, sends, runs or changes, and where.
//
// What each program does is looked up in the program table. This package holds
// no list of programs and passes no judgement.
package effect

import (
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// Effect is one thing that a call would do to one target.
type Effect struct {
	Kind    string     // "delete", "send" and so on; it names the Rego package that judges it
	Site    shell.Site // the part of the call at fault
	Program string     // with its subcommand, as in "git push"; or a function's or tool's name
	Args    []string   // the words after Program
	Traits  []string   // how it is done: "recursive", "force", "elevated" and so on

	Path   *place.Path // the target, when it is a file or folder
	Host   string      // the other host, when there is one
	Name   string      // any other target: a branch, a process, a resource, an MCP tool
	System string      // what is acted on, when it is not a file: "machine", "cloud" and so on

	Identity Identity // which one of its sort the target is, where Path, Host and Name do not say

	Words []string // the leading operands, which name what a big CLI is to do
	Where string   // "remote" or "container" when the command does not run on this machine

	Carries []Origin // where the data that it sends, shows, writes or runs came from
	Content *Content // for a write to a settings file, when the result can be seen
	Facts   *Facts   // nil until gathered, which happens only for a call that would be gated

	Marks []string // what the built-in rules have proved of it: see [rules.Result]
}

// Origin is a source of data, with its place when it is a file.
type Origin struct {
	value.Source
	Path *place.Path
}

// Content is a settings file before and after a write. Each is nil when the
// file is missing or does not parse.
type Content struct{ Before, After any }

// Facts are what was found out about an effect's target.
type Facts struct {
	NothingLost bool   // there is proof that the effect loses nothing
	Loss        string // what it would lose, as in "3 files with uncommitted changes"
	Refused     string // the key of a finding that was stopped earlier, and whose loss this would bring about
	Ignored     bool   // git ignores a folder labelled "output", and tracks nothing in it

	Secret     string // where the secrets are that it shows, commits or pushes, as in "config/keys.php:3"
	Unexamined bool   // not all of a push's commits could be searched for secrets

	NotKept bool // undo could not keep a file that it names

	RootInContainer bool // the agent is root in a container, so the machine is its own

	DefaultBranch bool // a push goes to the remote's default branch

	// Of a push or an act on a forge.
	OwnRemote   bool   // it goes to one branch of a remote of the workspace's, or to the workspace's own repository
	UsualRemote bool   // that remote is the one that git takes when none is named
	Address     string // the remote's; it may hold a password
	CheckedOut  string // the branch at that point in the call, if it is known
}

// Target names what the effect acts on, resolved, for a person. It is the same for every spelling.
func (e Effect) Target() string {
	switch {
	case e.Path != nil && e.Name != "" && e.Has("branch"):
		return value.Show("branch " + e.Name + " in " + e.Path.Resolved)
	case e.Path != nil:
		return value.Show(e.Path.Resolved)
	default:
		return value.Show(e.Identity.describe(e.Host, e.Name))
	}
}

// Has reports whether the effect has the trait.
func (e Effect) Has(trait string) bool { return slices.Contains(e.Traits, trait) }

// Footprint is what calls have left behind that later ones may rely on.
type Footprint struct {
	Created []string // folders that did not exist before
	Filled  []string // paths to which something was moved or linked
	Moved   []Move
	Running []Span // when the calls ran; what changed at another time is someone else's work
}

// Move takes a file or folder, or what a pattern matches, to another path.
type Move struct{ From, To string }

// Span is a stretch of time.
type Span struct{ From, To time.Time }
