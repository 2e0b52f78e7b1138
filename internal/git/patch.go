package git

import (
	"context"
	"slices"
	"strings"
)

// Patch returns the start of the patches that "diff", "show", "log" or "stash" prints, and whether that is all.
// No program of the repository's runs, provided that args hold no option which asks for one.
func (r Repository) Patch(ctx context.Context, command string, args []string, limit int) (patch string, whole bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	options := []string{
		"-p", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=all", "--src-prefix=a/", "--dst-prefix=b/",
	}
	switch {
	case command == "stash":
		command += " show"
	case command == "show" || command == "log":
		options = append(options, "--format=")
	case !slices.Contains(args, "--cached") && !slices.Contains(args, "--staged"): // it reads the worktree
		var err error
		if r, err = r.withoutFilters(ctx); err != nil {
			return "", false
		}
	}
	cmd := r.command(ctx, slices.Concat([]string{"-c", "core.quotePath=false", "-c", "diff.autoRefreshIndex=false"}, strings.Fields(command), options, args)...)
	out := &limitedBuffer{limit: limit}
	cmd.Stdout = out
	err := cmd.Run()
	// What git refuses to print here, it refuses for the caller too.
	return string(out.data), err == nil || cmd.ProcessState != nil && !out.full() && ctx.Err() == nil
}

// Change is a file that differs from the last commit.
type Change struct {
	Name                        string // from the top of the repository
	Staged, Unstaged, Untracked bool
	Deleted                     bool // from the worktree, or else from the index
}

// Pending lists what could be staged or committed. Dir must be the top of the repository.
func (r Repository) Pending(ctx context.Context) ([]Change, error) {
	r, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	lines, err := r.Names(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=all")
	changes := make([]Change, 0, len(lines))
	for _, line := range lines {
		if len(line) > len("XY ") {
			changes = append(changes, Change{
				Name: line[3:], Staged: !strings.ContainsAny(line[:1], " ?D"), Unstaged: !strings.ContainsAny(line[1:2], " ?"),
				Untracked: line[0] == '?', Deleted: strings.Contains(line[:2], "D"),
			})
		}
	}
	return changes, err
}
