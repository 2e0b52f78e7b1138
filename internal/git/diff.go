package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrTooLarge is the error for a diff that is over its limit.
var ErrTooLarge = errors.New("the diff is too large")

// Diff returns every uncommitted change in the repository, in at most limit
// bytes: staged, unstaged, and untracked files that are not ignored. Files are
// compared as they are on disk, since no filter runs. With a base, it also holds
// what was committed since the branch left that.
func (r Repository) Diff(ctx context.Context, base string, limit int) (string, error) {
	root, err := outputOf(r.command(ctx, "rev-parse", "--show-toplevel"))
	if err != nil {
		return "", err
	}
	r.Dir = strings.TrimSuffix(string(root), "\n")
	if r, err = r.withoutFilters(ctx); err != nil {
		return "", err
	}
	tree, err := r.startOfDiff(ctx, base)
	if err != nil {
		return "", err
	}
	out := &limitedBuffer{limit: limit}
	diffTracked := func(ctx context.Context, out *limitedBuffer) error {
		return r.diffTracked(ctx, out, string(bytes.TrimSpace(tree)))
	}
	for _, write := range []func(context.Context, *limitedBuffer) error{diffTracked, r.diffUntracked, r.diffSubmodules} {
		if err := write(ctx, out); out.full() {
			return "", ErrTooLarge
		} else if err != nil {
			return "", err
		}
	}
	return string(out.data), nil
}

func (r Repository) startOfDiff(ctx context.Context, base string) ([]byte, error) {
	if base != "" {
		fork, err := outputOf(r.command(ctx, "merge-base", "--end-of-options", base, "HEAD"))
		if _, isSilent := errors.AsType[*exec.ExitError](err); isSilent {
			err = fmt.Errorf("HEAD shares no commit with %q; a shallow clone may need more history", base)
		}
		return fork, err
	}
	if head, err := outputOf(r.command(ctx, "rev-parse", "--verify", "--quiet", "HEAD")); err == nil {
		return head, nil
	}
	return outputOf(r.command(ctx, "hash-object", "-t", "tree", "--stdin")) // no commit yet: the empty tree
}

func (r Repository) diffTracked(ctx context.Context, out *limitedBuffer, tree string) error {
	if err := r.diff(ctx, out, tree, "--"); err != nil || len(out.data) > 0 {
		return err
	}
	// A staged change may have been undone in the worktree only.
	return r.diff(ctx, out, "--cached", tree, "--")
}

func (r Repository) diffUntracked(ctx context.Context, out *limitedBuffer) error {
	names, err := r.listFiles(ctx, "--others", "--exclude-standard")
	for i := 0; i < len(names) && err == nil; i++ {
		name := names[i]
		if strings.HasSuffix(name, "/") {
			_, err = fmt.Fprintf(out, "new nested repository %q\n", name)
		} else if target, notLink := os.Readlink(filepath.Join(r.Dir, name)); notLink == nil { // git would follow a link to a folder
			_, err = fmt.Fprintf(out, "new symbolic link %q to %q\n", name, target)
		} else {
			err = r.diff(ctx, out, "--no-index", "--", "/dev/null", "./"+name)
		}
	}
	return err
}

// diffSubmodules names the submodules with modified files. git diff would find
// them by starting git in each, with that submodule's own filters switched on.
func (r Repository) diffSubmodules(ctx context.Context, out *limitedBuffer) error {
	entries, err := r.listFiles(ctx, "--stage")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry, Submodule+" ") {
			continue
		}
		_, name, _ := strings.Cut(entry, "\t")
		submodule := Repository{Dir: filepath.Join(r.Dir, name), Home: r.Home, Environ: withoutRepository(r.Environ)}
		if _, err := os.Lstat(filepath.Join(submodule.Dir, ".git")); err != nil {
			continue // not checked out
		}
		if status, err := submodule.Changes(ctx, "."); err != nil {
			fmt.Fprintf(out, "submodule %q could not be read, and may have uncommitted changes\n", name)
		} else if len(status.Changed) > 0 {
			fmt.Fprintf(out, "submodule %q has uncommitted changes\n", name)
		}
	}
	return nil
}

// withoutRepository drops the variables that would point git at the parent of a submodule.
func withoutRepository(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}, name)
	})
}

func (r Repository) listFiles(ctx context.Context, options ...string) ([]string, error) {
	listed, err := outputOf(r.command(ctx, append([]string{"ls-files", "-z"}, options...)...))
	return strings.FieldsFunc(string(listed), func(c rune) bool { return c == 0 }), err
}

// diff runs git diff with no external diff or textconv program, outside submodules, and without rewriting the index.
func (r Repository) diff(ctx context.Context, out *limitedBuffer, args ...string) error {
	cmd := r.command(ctx, append([]string{
		"-c", "core.quotePath=false", "-c", "diff.autoRefreshIndex=false",
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", "--submodule=short",
	}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = out, &stderr
	before := len(out.data)
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 && len(out.data) > before {
		return nil // with --no-index, 1 means that the files differ
	}
	return withMessage(err, stderr.Bytes())
}

// limitedBuffer fails the write that takes it over its limit, which stops git.
type limitedBuffer struct {
	data  []byte
	limit int
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.data = append(b.data, data...); b.full() {
		return 0, ErrTooLarge
	}
	return len(data), nil
}

func (b *limitedBuffer) full() bool { return len(b.data) > b.limit }
