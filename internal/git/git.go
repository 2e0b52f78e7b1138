// Package git asks git about a repository without letting the repository's
// settings run a program, and without changing anything in it.
package git

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Repository is the repository that holds Dir, as the user whose home is Home sees it.
type Repository struct {
	Dir, Home string

	overrides []string
}

// timeout bounds one question, in case a setting names a pipe or the disk hangs.
const timeout = time.Second

// Run returns the output of a git command that does not read the worktree's files.
func (r Repository) Run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	output, err := r.command(ctx, args...).Output()
	return strings.TrimSuffix(string(output), "\n"), err
}

func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{
		"--no-optional-locks", "--no-pager", "-C", r.Dir,
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false",
	}, args)...)
	// An empty list of protocols stops a partial clone from fetching what it lacks.
	cmd.Env = append([]string{"HOME=" + r.Home, "LC_ALL=C", "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"}, r.overrides...)
	cmd.WaitDelay = timeout / 10
	return cmd
}
