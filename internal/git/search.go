package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Search returns each occurrence of the texts in a commit's files, as far as it got.
// The texts are single lines. They go to git's input, where no list of processes shows them.
func (r Repository) Search(ctx context.Context, commit string, texts []string) ([]string, error) {
	return r.SearchIn(ctx, commit, texts, func(string) bool { return true })
}

// SearchIn is [Repository.Search] for the files that are wanted, by their name from the top of the repository.
func (r Repository) SearchIn(ctx context.Context, commit string, texts []string, wanted func(name string) bool) (found []string, _ error) {
	cmd := r.command(ctx, "grep", "--no-color", "--no-line-number", "--no-column", "--no-textconv", "--no-recurse-submodules",
		"-I", "-z", "--full-name", "--only-matching", "--fixed-strings", "-f", "-", commit, "--", ":/")
	cmd.Stdin = strings.NewReader(strings.Join(texts, "\n") + "\n")
	output, err := cmd.Output()
	for line := range strings.SplitSeq(string(output), "\n") {
		if name, text, ok := strings.Cut(line, "\x00"); ok && wanted(strings.TrimPrefix(name, commit+":")) {
			found = append(found, text)
		}
	}
	return found, ignoreExit(err)
}

// Tracked lists the files in the index that the pathspecs match, from Dir.
func (r Repository) Tracked(ctx context.Context, pathspecs ...string) (names []string, err error) {
	names = recall(r, fmt.Sprintf("tracked %q", pathspecs), func() ([]string, func(*basis)) {
		if names, err = r.Names(ctx, append([]string{"ls-files", "-z", "--"}, pathspecs...)...); err != nil {
			return nil, nil
		}
		return names, func(b *basis) { b.watch(b.private + "/index") }
	})
	return names, err
}

// Matching is [Repository.Tracked] with the untracked files, for a tree that is too large to look through for each call.
// It returns those that git finds in time, and that answer stands for a minute.
func (r Repository) Matching(ctx context.Context, withIgnored bool, pathspecs []string) []string {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude=node_modules"}
	if !withIgnored {
		args = append(args, "--exclude-standard")
	}
	args = slices.Concat(args, []string{"--"}, pathspecs)
	return recall(r, fmt.Sprintf("%q", args), func() ([]string, func(*basis)) {
		names, _ := r.Names(ctx, args...)
		return names, func(*basis) {}
	})
}

// Blob returns the start of the file that a word such as "HEAD:file" names, and whether that is all.
func (r Repository) Blob(ctx context.Context, word string, limit int) (content string, whole bool) {
	return r.history(ctx, limit, "cat-file", "blob", "--end-of-options", word)
}

// StoredFile is a text file as a commit holds it.
type StoredFile struct{ Commit, Name, Content string }

// Stored returns the files in the commits that the pathspecs match, and whether those are all. Dir must be the top of the repository.
func (r Repository) Stored(ctx context.Context, commits, pathspecs []string, limit int) (files []StoredFile, whole bool) {
	args := []string{"grep", "--no-color", "--no-line-number", "--no-column", "--no-textconv", "--no-recurse-submodules", "-I", "-z", "-e", ""}
	printed, whole := r.history(ctx, limit, slices.Concat(args, commits, []string{"--"}, pathspecs)...)
	var labels []string
	lines := map[string][]string{}
	for line := range strings.Lines(printed) {
		label, text, _ := strings.Cut(line, "\x00")
		if lines[label] == nil {
			labels = append(labels, label)
		}
		lines[label] = append(lines[label], text)
	}
	for _, label := range labels {
		commit, name, _ := strings.Cut(label, ":")
		files = append(files, StoredFile{commit, name, strings.Join(lines[label], "")})
	}
	return files, whole
}

// EverStored is [Repository.Stored] for every commit in which such a file is new or has changed.
func (r Repository) EverStored(ctx context.Context, pathspecs []string, limit int) (files []StoredFile, whole bool) {
	listed, isAll := r.history(ctx, maxPathArguments, append([]string{"log", "--all", "--format=%H", "--diff-filter=ACMR", "--"}, pathspecs...)...)
	if listed == "" || !isAll {
		return nil, isAll
	}
	return r.Stored(ctx, strings.Fields(listed), pathspecs, limit)
}
