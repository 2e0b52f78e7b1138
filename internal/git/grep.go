package git

import (
	"context"
	"errors"
	"os/exec"
)

// NeverNames reports whether git finds a word, in any case, in none of the worktree's files that it does not ignore.
func (r Repository) NeverNames(ctx context.Context, word string) bool {
	_, err := r.Run(ctx, "grep", "--quiet", "--untracked", "--no-textconv", "--ignore-case", "--fixed-strings", "-e", word, "--", ":/")
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && exit.ExitCode() == 1
}
