package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// Status counts the files that no commit holds as they are.
type Status struct {
	Changed, Untracked, Ignored int

	// Hidden counts what git status does not look into: submodules, and files
	// marked assume-unchanged or skip-worktree.
	Hidden int
	// Tracked counts the files that git knows.
	Tracked int
	// Links counts the symbolic links among them.
	Links int
}

// Committed reports whether there are files, and the last commit holds them all as they are.
func (s Status) Committed() bool {
	return s.Tracked > 0 && s.Changed+s.Untracked+s.Ignored+s.Hidden == 0
}

// Status describes the files at or beneath Dir that the pathspec matches.
func (r Repository) Status(ctx context.Context, pathspec string) (Status, error) {
	var status Status
	r, err := r.withoutFilters(ctx)
	if err != nil {
		return status, err
	}
	// Submodules have settings of their own, so git must not be started in them.
	changes, err := r.Run(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignored=matching",
		"--untracked-files=all", "--ignore-submodules=all", "--", pathspec)
	if err != nil {
		return status, err
	}
	for line := range strings.SplitSeq(changes, "\x00") {
		switch {
		case strings.HasPrefix(line, "??"):
			status.Untracked++
		case strings.HasPrefix(line, "!!"):
			status.Ignored++
		case line != "":
			status.Changed++
		}
	}
	files, err := r.Run(ctx, "ls-files", "-z", "-v", "--stage", "--", pathspec)
	for line := range strings.SplitSeq(files, "\x00") {
		if line == "" {
			continue
		}
		status.Tracked++
		if strings.HasPrefix(line[1:], " 120000") {
			status.Links++
		}
		if line[0] != 'H' && line[0] != 'M' || strings.HasPrefix(line[1:], " 160000") {
			status.Hidden++
		}
	}
	return status, err
}

// withoutFilters switches off the programs through which git would read the worktree.
func (r Repository) withoutFilters(ctx context.Context) (Repository, error) {
	keys, err := r.Run(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return r, nil
	} else if err != nil {
		return r, err
	}
	count := 0 // the user's environment may hold settings in the same form, and they are kept
	for _, variable := range r.Environ {
		if text, ok := strings.CutPrefix(variable, "GIT_CONFIG_COUNT="); ok {
			count, _ = strconv.Atoi(text) // git has just accepted it
		}
	}
	for key := range strings.SplitSeq(strings.TrimSuffix(keys, "\x00"), "\x00") {
		// Unlike -c, these variables take a key with "=" in it.
		r.overrides = append(r.overrides, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", count))
		count++
	}
	r.overrides = append(r.overrides, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
	return r, nil
}
