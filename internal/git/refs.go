package git

import (
	"context"
	"os"
	"slices"
	"strings"
)

// The names in [Refs] that are no branch or tag.
const (
	Head  = "HEAD"
	Stash = "refs/stash"
)

// Refs is a repository's branches, tags and stashes.
type Refs struct {
	// Values has the id of each branch and tag. [Head] is a branch's name or an id.
	// [Stash] is a line "ID MESSAGE" for each stash, the newest first.
	Values map[string]string
	// CheckedOut is a commit, or before the first one the empty tree.
	CheckedOut string
	// Elsewhere holds the branches that another worktree has checked out.
	Elsewhere map[string]bool
}

// Refs returns them as they are now.
func (r Repository) Refs(ctx context.Context) (refs Refs, err error) {
	const format = "--format=%(HEAD)%(objectname) %(refname) %(worktreepath)%00"
	listed, err := r.text(ctx, "for-each-ref", format, "refs/heads", "refs/tags", Stash)
	if err != nil {
		return refs, err
	}
	values := map[string]string{}
	refs.Values, refs.Elsewhere = values, map[string]bool{}
	for line := range strings.SplitSeq(listed+"\n", "\x00\n") {
		fields := strings.SplitN(line[min(1, len(line)):], " ", 3)
		if len(fields) < 3 {
			continue
		}
		id, name, worktree := fields[0], fields[1], fields[2]
		if values[name] = id; line[0] == '*' {
			values[Head], refs.CheckedOut = name, id
		} else if worktree != "" && !r.isAt(worktree) { // git reads HEAD twice, and a switch may come between
			refs.Elsewhere[name] = true
		}
	}
	if refs.CheckedOut == "" {
		if values[Head], err = r.text(ctx, "symbolic-ref", "--quiet", Head); err == nil {
			refs.CheckedOut, err = r.text(ctx, "hash-object", "-t", "tree", "--stdin")
		} else {
			refs.CheckedOut, err = r.text(ctx, "rev-parse", "--verify", Head)
			values[Head] = refs.CheckedOut
		}
	}
	if err == nil && values[Stash] != "" {
		values[Stash], err = r.text(ctx, "log", "--walk-reflogs", "--format=%H %gs", Stash, "--")
	}
	return refs, err
}

// SetRef gives a name a value as [Refs] has it. An empty value deletes it.
func (r Repository) SetRef(ctx context.Context, name, value, reason string) (err error) {
	switch {
	case value == "":
		_, err = r.fields(ctx, nil, "update-ref", "--no-deref", "-d", name)
	case name == Stash:
		err = r.SetRef(ctx, name, "", reason)
		for _, line := range slices.Backward(strings.Split(value, "\n")) {
			if id, message, _ := strings.Cut(line, " "); err == nil {
				_, err = r.fields(ctx, nil, "update-ref", "--create-reflog", "-m", message, name, id)
			}
		}
	case strings.HasPrefix(value, "refs/"):
		_, err = r.fields(ctx, nil, "symbolic-ref", "-m", reason, name, value)
	default:
		_, err = r.fields(ctx, nil, "update-ref", "--no-deref", "-m", reason, name, value)
	}
	return err
}

// Missing returns those of the objects that the repository does not have.
func (r Repository) Missing(ctx context.Context, ids []string) (map[string]bool, error) {
	cmd := r.command(ctx, "cat-file", "--batch-check")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	output, err := outputOf(cmd)
	missing := map[string]bool{}
	for line := range strings.SplitSeq(string(output), "\n") {
		if id, ok := strings.CutSuffix(line, " missing"); ok {
			missing[id] = true
		}
	}
	return missing, err
}

func (r Repository) isAt(folder string) bool {
	own, ownErr := os.Stat(r.Dir)
	other, otherErr := os.Stat(folder)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}
