// Package git asks git about a repository without letting the repository's
// settings run a program, and without changing anything in it.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Repository is the repository that holds Dir, as the user whose home is Home sees it.
type Repository struct {
	Dir, Home string
	// Environ is more of that user's environment. The guard gives none, since a project can set variables.
	Environ []string

	overrides []string
}

// timeout bounds one git command from its start, in case a setting names a pipe or the disk hangs.
const timeout = time.Second

// Run returns the output of a git command that does not read the worktree's files.
// The command starts after Run is called, but others who ask the same may share it.
func (r Repository) Run(ctx context.Context, args ...string) (string, error) {
	question := fmt.Sprintf("%q %q", r, args)
	return questions.ask(ctx, question, func(ctx context.Context) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		output, err := r.command(ctx, args...).Output()
		return strings.TrimSuffix(string(output), "\n"), err
	})
}

// Names is [Repository.Run] for a command that ends each name with a zero byte.
func (r Repository) Names(ctx context.Context, args ...string) ([]string, error) {
	listed, err := r.Run(ctx, args...)
	return strings.FieldsFunc(listed, func(c rune) bool { return c == 0 }), err
}

// WithoutIndex spares a command that only compares commits the reading of a large index.
func (r Repository) WithoutIndex() Repository {
	r.overrides = append(slices.Clip(r.overrides), "GIT_INDEX_FILE=")
	return r
}

func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{
		"--no-optional-locks", "--no-pager", "-C", r.Dir,
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false",
	}, args)...)
	// An empty list of protocols stops a partial clone from fetching what it lacks.
	cmd.Env = slices.Concat(r.Environ, []string{"LC_ALL=C", "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"}, r.overrides)
	if r.Home != "" {
		cmd.Env = append(cmd.Env, "HOME="+r.Home)
	}
	cmd.WaitDelay = timeout / 10
	return cmd
}

// outputOf returns a command's output. On failure the error is git's own message.
func outputOf(cmd *exec.Cmd) ([]byte, error) {
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = withMessage(err, exit.Stderr)
	}
	return output, err
}

// withMessage replaces an error by the first line that git wrote to standard error, if any.
func withMessage(err error, stderr []byte) error {
	if err == nil || len(stderr) == 0 {
		return err
	}
	line, _, _ := strings.Cut(string(stderr), "\n")
	return errors.New(strings.TrimPrefix(line, "fatal: "))
}
