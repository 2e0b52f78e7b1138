package git

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Tree is the mode of a folder in a commit.
const Tree = "040000"

// maxPathArguments keeps a command line short enough for any system. Past it, git lists everything.
const maxPathArguments = 16 << 10

// fields runs git until ctx ends, and splits what it prints at each NUL.
func (r Repository) fields(ctx context.Context, input []string, args ...string) ([]string, error) {
	cmd := r.command(ctx, args...)
	if input != nil {
		cmd.Stdin = strings.NewReader(strings.Join(input, "\x00") + "\x00")
	}
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (exit.ExitCode() != 1 || len(exit.Stderr) > 0) {
		return nil, withMessage(err, exit.Stderr)
	} else if !ok && err != nil || len(output) == 0 { // a silent status 1 means "none"
		return nil, errors.Join(ctx.Err(), ignoreExit(err))
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"), nil
}

// text is [Repository.Run] for one who would rather wait than go without an answer.
func (r Repository) text(ctx context.Context, args ...string) (string, error) {
	output, err := outputOf(r.command(ctx, args...))
	return strings.TrimSuffix(string(output), "\n"), err
}

func ignoreExit(err error) error {
	if _, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil
	}
	return err
}

// Folders returns where the worktree at Dir keeps its own state, and what it shares with the repository's others.
func (r Repository) Folders(ctx context.Context) (private, shared string, err error) {
	output, err := r.text(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	private, shared, _ = strings.Cut(output, "\n")
	return private, shared, err
}

// Lookup returns what a commit holds at the paths, beneath them and on the way to them.
// With all set, it has returned everything that the commit holds.
func (r Repository) Lookup(ctx context.Context, commit string, paths []string) (entries []Entry, all bool, err error) {
	if all = len(strings.Join(paths, " ")) > maxPathArguments; all {
		paths = nil
	}
	lines, err := r.fields(ctx, nil, append([]string{"--literal-pathspecs", "ls-tree", "-r", "-t", "-z", commit, "--"}, paths...)...)
	for _, line := range lines {
		facts, path, _ := strings.Cut(line, "\t")
		entries = append(entries, Entry{Path: path, Mode: facts[:len(Tree)], Object: facts[strings.LastIndexByte(facts, ' ')+1:]})
	}
	return entries, all, err
}

// Holds lists those of the paths that a commit holds, and perhaps others. With a last slash, a path stands for what is directly in it.
func (r Repository) Holds(ctx context.Context, commit string, paths []string) ([]string, error) {
	args := []string{"--literal-pathspecs", "ls-tree", "-z", "-t", "--name-only", commit, "--"}
	if len(strings.Join(paths, " ")) > maxPathArguments {
		return r.fields(ctx, nil, slices.Insert(args, 2, "-r")...)
	}
	return r.fields(ctx, nil, append(args, slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })...)...)
}

// Differences lists the files in which two commits differ.
func (r Repository) Differences(ctx context.Context, from, to string) ([]string, error) {
	return r.fields(ctx, nil, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to)
}

// Uncommitted lists the paths at which the worktree may differ from a commit, ignored ones too.
// A folder in which git tracks nothing is listed alone, with a last slash. Of the unchecked files, git does not say.
// It also lists the links that git tracks.
func (r Repository) Uncommitted(ctx context.Context, commit string) (paths, unchecked, links []string, err error) {
	var changed, filtered []string
	var asking errgroup.Group
	asking.Go(func() (err error) {
		filtered, err = r.filtered(ctx)
		return err
	})
	asking.Go(func() error {
		unfiltered, err := r.withoutFilters(ctx)
		if err == nil {
			changed, err = unfiltered.fields(ctx, nil, "diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=all", commit)
		}
		return err
	})
	files, err := r.fields(ctx, nil, "ls-files", "-z", "-v", "--stage", "--others", "--directory")
	for _, file := range files {
		tag, path := file[0], file[2:]
		if tag != '?' {
			_, path, _ = strings.Cut(path, "\t")
		}
		switch tag {
		case 'H':
			if strings.HasPrefix(file[2:], Link) {
				links = append(links, path)
			}
		case '?', 'M':
			paths = append(paths, path)
		default: // assume-unchanged or skip-worktree, which git does not compare
			unchecked = append(unchecked, path)
		}
	}
	err = errors.Join(err, asking.Wait())
	return append(paths, changed...), append(unchecked, filtered...), links, err
}

// filtered lists the files of which a commit may hold only a part, as of a notebook without its output.
func (r Repository) filtered(ctx context.Context) ([]string, error) {
	keys, err := r.fields(ctx, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|process)$`)
	var pathspecs []string
	for _, key := range keys {
		if name := key[len("filter."):strings.LastIndexByte(key, '.')]; name != "lfs" {
			pathspecs = append(pathspecs, ":(attr:filter="+name+")")
		}
	}
	if pathspecs == nil {
		return nil, err
	}
	// git refuses an odd name in a pathspec, and then its files are left to the commit.
	names, _ := r.fields(ctx, nil, append([]string{"ls-files", "-z", "--"}, pathspecs...)...)
	return names, ctx.Err()
}

// Submodules lists the paths that .gitmodules names.
func (r Repository) Submodules(ctx context.Context) (paths []string) {
	settings, _ := r.fields(ctx, nil, "config", "-z", "--file", ".gitmodules", "--get-regexp", `\.path$`) // git knows none then either
	for _, setting := range settings {
		_, path, _ := strings.Cut(setting, "\n")
		paths = append(paths, path)
	}
	return paths
}

// Ignored returns those of the paths that the ignore rules cover.
func (r Repository) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	relative := make([]string, len(paths))
	for i, path := range paths {
		relative[i] = "./" + path // or a leading colon would mean something
	}
	found, err := r.fields(ctx, relative, "check-ignore", "-z", "--no-index", "--stdin")
	ignored := map[string]bool{}
	for _, path := range found {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, err
}

// MayAssumeUnchanged reports whether the index may mark any file assume-unchanged.
func (r Repository) MayAssumeUnchanged(ctx context.Context) bool {
	files, err := r.fields(ctx, nil, "ls-files", "-z", "-v")
	return err != nil || slices.ContainsFunc(files, func(file string) bool { return file[0] >= 'a' })
}

// HasUnpushed reports whether there may be commits or stashes that no remote has.
func (r Repository) HasUnpushed(ctx context.Context) bool {
	commit, err := r.text(ctx, "rev-list", "-n1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
	return commit != "" || err != nil
}

// CheckOutMissing writes the files that the index has and the worktree lacks.
func (r Repository) CheckOutMissing(ctx context.Context) error {
	_, err := r.fields(ctx, nil, "checkout-index", "--all", "--quiet")
	return err
}

// Export writes files into a folder as a checkout would, through the repository's filters.
// It needs a name for a scratch index.
func (r Repository) Export(ctx context.Context, entries []Entry, folder, index string) error {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = entry.Mode + " " + entry.Object + "\t" + entry.Path
	}
	r.overrides = append(r.overrides, "GIT_INDEX_FILE="+index)
	_, err := r.fields(ctx, lines, "-c", "core.splitIndex=false", "update-index", "-z", "--index-info")
	if err == nil {
		_, err = r.fields(ctx, nil, "checkout-index", "--all", "--prefix="+folder+"/")
	}
	return err
}
