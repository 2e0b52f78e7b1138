package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/git"
)

// namedFiles is how many files of each kind a loss names.
const namedFiles = 4

// loss is as in "2 untracked files (.env, notes.txt), 1 commit". It is empty when there is none.
func (g Gatherer) loss(status git.Status, commits int) string {
	parts := []string{
		count(len(status.Changed), "file with uncommitted changes", "files with uncommitted changes") + g.someOf(status.Changed),
		count(len(status.Untracked), "untracked file", "untracked files") + g.someOf(status.Untracked),
		count(len(status.Ignored), "ignored file or folder", "ignored files or folders") + g.someOf(status.Ignored),
		count(status.Hidden, "file whose changes git does not show", "files whose changes git does not show"),
		lostCommits(commits),
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func lostCommits(n int) string { return count(n, "commit", "commits") }

func count(n int, one, many string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// someOf names secrets and databases first, and what a tool can make again last.
func (g Gatherer) someOf(names []string) string {
	if len(names) == 0 {
		return ""
	}
	var precious, plain, generated []string
	for _, name := range names {
		switch labels := g.Labels.OfRelative(name); {
		case slices.Contains(labels, "generated"):
			generated = append(generated, name)
		case slices.ContainsFunc(labels, func(label string) bool { return label == "secret" || label == "credential" || label == "database" }):
			precious = append(precious, name)
		default:
			plain = append(plain, name)
		}
	}
	if names = slices.Concat(precious, plain, generated); len(names) > namedFiles {
		names = append(names[:namedFiles], "…")
	}
	return " (" + strings.Join(names, ", ") + ")"
}
