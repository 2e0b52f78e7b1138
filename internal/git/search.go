package git

import (
	"context"
	"fmt"
	"strings"
)

// Search returns each occurrence of the texts in a commit's files, as far as it got.
// The texts are single lines. They go to git's input, where no list of processes shows them.
func (r Repository) Search(ctx context.Context, commit string, texts []string) ([]string, error) {
	cmd := r.command(ctx, "grep", "--no-color", "--no-line-number", "--no-column", "--no-textconv", "--no-recurse-submodules",
		"-I", "-h", "--only-matching", "--fixed-strings", "-f", "-", commit, "--", ":/")
	cmd.Stdin = strings.NewReader(strings.Join(texts, "\n") + "\n")
	output, err := cmd.Output()
	return strings.FieldsFunc(string(output), func(c rune) bool { return c == '\n' }), ignoreExit(err)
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
