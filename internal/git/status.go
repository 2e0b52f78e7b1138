package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Status lists the files that no commit holds as they are, those of submodules included.
type Status struct {
	Changed, Untracked, Ignored []string

	// Unstaged are the changed files that differ from the index too, and are not in conflict.
	Unstaged []string
	// Hidden counts what git status does not look into: changed files marked assume-unchanged
	// or skip-worktree, and the history of a submodule that holds its own.
	Hidden int
	// Tracked counts the files that git knows.
	Tracked int
	// Links and Submodules count the symbolic links and the checked-out submodules among them.
	Links, Submodules int
}

// Committed reports whether there are files, and the last commit holds them all as they are.
func (s Status) Committed() bool {
	return s.Tracked > 0 && len(s.Changed)+len(s.Untracked)+len(s.Ignored)+s.Hidden == 0
}

// AddFiles adds another's changed, untracked and ignored files.
func (s *Status) AddFiles(more Status) {
	s.Changed, s.Untracked, s.Ignored = append(s.Changed, more.Changed...), append(s.Untracked, more.Untracked...), append(s.Ignored, more.Ignored...)
}

// Status describes the files at or beneath Dir that the pathspec matches.
func (r Repository) Status(ctx context.Context, pathspec string) (Status, error) {
	return r.status(ctx, pathspec, true)
}

// Changes is [Repository.Status] for the tracked files alone, which spares git the search for others.
func (r Repository) Changes(ctx context.Context, pathspec string) (Status, error) {
	return r.status(ctx, pathspec, false)
}

func (r Repository) status(ctx context.Context, pathspec string, whole bool) (status Status, _ error) {
	var changes, index string
	var asking errgroup.Group
	asking.Go(func() (err error) {
		index, err = r.Run(ctx, "ls-files", "-z", "-v", "--stage", "--", pathspec)
		return err
	})
	asking.Go(func() error {
		unfiltered, err := r.withoutFilters(ctx)
		if err != nil {
			return err
		}
		// Submodules have settings of their own, so git must not be started in them.
		args := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty", "--untracked-files=no"}
		if whole {
			args = append(args, "--untracked-files=all", "--ignored=matching")
		}
		changes, err = unfiltered.Run(ctx, append(args, "--", pathspec)...)
		return err
	})
	if err := asking.Wait(); err != nil {
		return status, err
	}
	status.addChanges(changes)
	folders, marked := status.countIndex(r.Dir, index)
	status.Hidden += len(r.Differing(ctx, marked))
	submodules := make([]Status, len(folders))
	for i, folder := range folders {
		asking.Go(func() (err error) {
			submodules[i], err = Repository{Dir: folder, Home: r.Home, Environ: withoutRepository(r.Environ)}.submodule(ctx, whole)
			return err
		})
	}
	err := asking.Wait()
	for _, inner := range submodules {
		status.AddFiles(inner)
		status.Hidden += inner.Hidden
		status.Links += inner.Links
		status.Submodules += inner.Submodules
	}
	return status, err
}

func (s *Status) addChanges(listed string) {
	for line := range strings.SplitSeq(listed, "\x00") {
		switch state, name := line[:min(2, len(line))], line[min(3, len(line)):]; state {
		case "":
		case "??":
			s.Untracked = append(s.Untracked, name)
		case "!!":
			s.Ignored = append(s.Ignored, name)
		default:
			s.Changed = append(s.Changed, name)
			if inConflict := state == "AA" || state == "DD" || strings.Contains(state, "U"); !inConflict && !strings.HasSuffix(state, " ") {
				s.Unstaged = append(s.Unstaged, name)
			}
		}
	}
}

// countIndex reads lines of "TAG MODE ID STAGE\tNAME", and returns the folders of
// the submodules, and the id of each file that git status passes over.
func (s *Status) countIndex(dir, listed string) (submodules []string, marked map[string]string) {
	marked = map[string]string{}
	for line := range strings.SplitSeq(listed, "\x00") {
		entry, name, ok := strings.Cut(line, "\t")
		if !ok {
			continue
		}
		s.Tracked++
		switch tag, mode := entry[0], entry[2:]; {
		case tag != 'H' && tag != 'M':
			// What a sparse checkout leaves out is not there to be changed.
			if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
				marked[name] = strings.Fields(entry)[2]
			}
		case strings.HasPrefix(mode, Link):
			s.Links++
		case strings.HasPrefix(mode, Submodule) && name == "./": // asked from within one that is not checked out
			s.Hidden++
		case strings.HasPrefix(mode, Submodule):
			submodules = append(submodules, filepath.Join(dir, name))
		}
	}
	return submodules, marked
}

// AssumedUnchanged counts the files that have changed although they are marked assume-unchanged.
func (r Repository) AssumedUnchanged(ctx context.Context, pathspec string) (int, error) {
	index, err := r.Run(ctx, "ls-files", "-z", "-v", "--stage", "--", pathspec)
	var assumed strings.Builder
	for line := range strings.SplitSeq(index, "\x00") {
		if strings.HasPrefix(line, "h") {
			assumed.WriteString(line + "\x00")
		}
	}
	_, marked := new(Status).countIndex(r.Dir, assumed.String())
	return len(r.Differing(ctx, marked)), err
}

// Differing returns those of the files that are not known to have the content of the blob with their id.
func (r Repository) Differing(ctx context.Context, ids map[string]string) (names []string) {
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(ids)), 200) {
		hashed, _ := r.Run(ctx, append([]string{"hash-object", "--no-filters", "--"}, batch...)...)
		found := strings.Fields(hashed)
		for i, name := range batch {
			if i >= len(found) || found[i] != ids[name] {
				names = append(names, name)
			}
		}
	}
	return names
}

func (r Repository) submodule(ctx context.Context, whole bool) (Status, error) {
	dotGit, _ := os.Lstat(filepath.Join(r.Dir, ".git"))
	if dotGit == nil { // it is not checked out, and git ignores whatever lies there
		strays, _ := os.ReadDir(r.Dir)
		return Status{Hidden: len(strays)}, nil
	}
	status, err := r.status(ctx, ".", whole)
	if status.Submodules++; whole && dotGit.IsDir() {
		status.Hidden++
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
