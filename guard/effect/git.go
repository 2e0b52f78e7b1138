package effect

import (
	"path"
	"slices"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// committed is the origin of a file as git has stored it.
const committed value.SourceKind = "committed"

// restores adds the discard that a write is when it puts a stored version in a file's place.
func (r *run) restores(write Effect) {
	at := slices.IndexFunc(write.Carries, func(origin Origin) bool { return origin.Kind == committed })
	if at < 0 || !write.Path.Exists || write.Has(traitAppend) || write.Path.Is("sink") {
		return
	}
	e := Effect{Kind: "discard", Path: write.Path, Traits: []string{"routine", "unstaged"}}
	// Under any other name, an untracked file is most likely an earlier copy.
	if top, _ := r.places.Repository(r.cmd.Dir); !write.Path.Folder && write.Path.Resolved == path.Join(top, write.Carries[at].Name) {
		e.Traits = append(e.Traits, "untracked")
	}
	r.emit(e)
}

// printsBranch asks git for the branch that is checked out, unless the call may have changed it by then.
func (r *run) printsBranch(c *program.Clause) {
	branch := ""
	switched := slices.ContainsFunc(r.Effects, func(e Effect) bool { return e.Has("switch") || e.Has("repository") || e.Kind == "opaque" })
	if !switched && r.where == "" && !value.HasHole(r.cmd.Dir) && !slices.Contains(r.in.Traits(c), "redirected") {
		branch, _ = git.Repository{Dir: r.cmd.Dir, Home: r.home}.Run(r.ctx, "branch", "--show-current")
	}
	if branch == "" {
		branch = value.Name
	}
	r.printed = []value.Value{value.Of(branch)}
}
