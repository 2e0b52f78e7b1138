package git

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Patch returns the start of the patches that "diff", "show", "log" or "stash" prints, and whether that is all.
// No program of the repository's runs, provided that args hold no option which asks for one.
func (r Repository) Patch(ctx context.Context, command string, args []string, limit int) (patch string, whole bool) {
	words := []string{"-c", "diff.autoRefreshIndex=false", command}
	switch command {
	case "stash":
		words = append(words, "show")
	case "show", "log":
		words = append(words, "--format=")
	}
	words = slices.Concat(words, []string{
		"-p", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=all", "--src-prefix=a/", "--dst-prefix=b/",
	}, args)
	if command != "diff" || slices.Contains(args, "--cached") || slices.Contains(args, "--staged") {
		return r.history(ctx, limit, words...)
	}
	r, err := r.unfiltered(ctx) // it reads the worktree
	if err != nil {
		return "", false
	}
	return r.printed(ctx, limit, words...)
}

// printed returns the start of a command's output, and whether that is all.
func (r Repository) printed(ctx context.Context, limit int, args ...string) (text string, whole bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := r.command(ctx, append([]string{"-c", "core.quotePath=false"}, args...)...)
	out := &limitedBuffer{limit: limit}
	cmd.Stdout = out
	err := cmd.Run()
	// What git refuses to print here, it refuses for the caller too.
	return string(out.data), err == nil || cmd.ProcessState != nil && cmd.ProcessState.Exited() && !out.full() && ctx.Err() == nil
}

// history is [Repository.printed] for a command that reads only commits and the index.
func (r Repository) history(ctx context.Context, limit int, args ...string) (text string, whole bool) {
	const longestKept = 256 << 10
	whole = true
	text = recall(r, fmt.Sprintf("%q %d", args, limit), func() (string, func(*basis)) {
		if text, whole = r.printed(ctx, limit, args...); !whole || len(text) > longestKept {
			return text, nil
		}
		return text, (*basis).watchHistory
	})
	return text, whole
}

// unfiltered is [Repository.withoutFilters], which needs no process while the settings stay as they are.
func (r Repository) unfiltered(ctx context.Context) (_ Repository, err error) {
	r = recall(r, "filters", func() (found Repository, _ func(*basis)) {
		if found, err = r.withoutFilters(ctx); err != nil {
			return found, nil
		}
		found.overrides = slices.Clip(found.overrides)
		return found, func(*basis) {}
	})
	return r, err
}

// Change is a file that differs from the last commit.
type Change struct {
	Name                        string // from the top of the repository
	Staged, Unstaged, Untracked bool
	Deleted                     bool // from the worktree, or else from the index
}

// Pending lists what could be staged or committed. Dir must be the top of the repository.
func (r Repository) Pending(ctx context.Context) (_ []Change, err error) {
	changes := recall(r, "pending", func() ([]Change, func(*basis)) {
		var lines []string
		if lines, err = r.statusLines(ctx); err != nil {
			return nil, nil
		}
		changes, ignored := readStatus(lines)
		return changes, func(b *basis) {
			b.watchHistory()
			b.watchTree(b.top, func(name string, _ bool) bool {
				return !ignored[strings.TrimPrefix(name, b.top+"/")] || path.Base(name) == ".gitignore"
			})
		}
	})
	return slices.Clip(changes), err
}

func (r Repository) statusLines(ctx context.Context) ([]string, error) {
	r, err := r.unfiltered(ctx)
	if err != nil {
		return nil, err
	}
	return r.Names(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=all", "--ignored=matching")
}

func readStatus(lines []string) (changes []Change, ignored map[string]bool) {
	ignored = map[string]bool{}
	for _, line := range lines {
		if name, isIgnored := strings.CutPrefix(line, "!! "); isIgnored {
			ignored[strings.TrimSuffix(name, "/")] = true
		} else if len(line) > len("XY ") {
			changes = append(changes, Change{
				Name: line[3:], Staged: !strings.ContainsAny(line[:1], " ?D"), Unstaged: !strings.ContainsAny(line[1:2], " ?"),
				Untracked: line[0] == '?', Deleted: strings.Contains(line[:2], "D"),
			})
		}
	}
	return changes, ignored
}
