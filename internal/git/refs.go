package git

import (
	"context"
	"slices"
	"strings"
)

// The names in what [Repository.Refs] returns that are no branch or tag.
const (
	Head  = "HEAD"
	Stash = "refs/stash"
)

// Refs returns the id of each branch and tag, and what is checked out: a commit, or before
// the first one the empty tree. [Head] is a branch's name or an id. [Stash] is a line
// "ID MESSAGE" for each stash, the newest first.
func (r Repository) Refs(ctx context.Context) (refs map[string]string, checkedOut string, err error) {
	listed, err := r.Run(ctx, "for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", "refs/heads", "refs/tags", Stash)
	if err != nil {
		return nil, "", err
	}
	refs = map[string]string{}
	for line := range strings.Lines(listed) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		if refs[name] = id; line[0] == '*' {
			refs[Head], checkedOut = name, id
		}
	}
	if checkedOut == "" {
		if refs[Head], err = r.Run(ctx, "symbolic-ref", "--quiet", Head); err == nil {
			checkedOut, err = r.Run(ctx, "hash-object", "-t", "tree", "--stdin")
		} else {
			checkedOut, err = r.Run(ctx, "rev-parse", "--verify", Head)
			refs[Head] = checkedOut
		}
	}
	if err == nil && refs[Stash] != "" {
		refs[Stash], err = r.Run(ctx, "log", "--walk-reflogs", "--format=%H %gs", Stash, "--")
	}
	return refs, checkedOut, err
}

// SetRef gives a name a value as [Repository.Refs] writes it. An empty value deletes it.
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
