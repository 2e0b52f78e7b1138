package git

import (
	"context"
	"errors"
	"os/exec"
	"strings"
)

// NeverNames reports whether git finds the words, in any case, in none of the worktree's files that it does not ignore.
func (r Repository) NeverNames(ctx context.Context, words []string) bool {
	_, err := r.Run(ctx, "grep", "--quiet", "--untracked", "--no-textconv", "--ignore-case", "--fixed-strings", "-e", strings.Join(words, "\n"), "--", ":/")
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && exit.ExitCode() == 1
}

// HasService reports whether one of the worktree's Compose files has a service or a container of this name, which must be a plain word.
func (r Repository) HasService(ctx context.Context, name string) bool {
	line := `^[[:space:]]+(` + name + `:|container_name: *["']?` + name + `["']?)[[:space:]]*$`
	_, err := r.Run(ctx, "grep", "--quiet", "--no-textconv", "--ignore-case", "--extended-regexp", "-e", line, "--", ":/*compose*.y*ml")
	return err == nil
}
