package git

import (
	"context"
	"strings"
)

// Staged is the index's entry for each of some paths: a line "MODE ID STAGE",
// several for a file in conflict, and none for a file that the index lacks.
type Staged map[string]string

// Staged returns the entries that differ from a commit.
func (r Repository) Staged(ctx context.Context, commit string) (Staged, error) {
	fields, err := r.fields(ctx, nil, "diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules=none", commit)
	staged, inConflict := Staged{}, false
	for i := 0; i+1 < len(fields); i += 2 {
		facts := strings.Fields(fields[i]) // :MODE MODE ID ID STATUS
		inConflict = inConflict || facts[4] == "U"
		if staged[fields[i+1]] = ""; facts[4] != "D" && facts[4] != "U" {
			staged[fields[i+1]] = facts[1] + " " + facts[3] + " 0"
		}
	}
	if err == nil && inConflict {
		err = r.listIndex(ctx, staged, "--unmerged")
	}
	return staged, err
}

// Index returns every entry.
func (r Repository) Index(ctx context.Context) (Staged, error) {
	all := Staged{}
	return all, r.listIndex(ctx, all, "--stage")
}

func (r Repository) listIndex(ctx context.Context, into Staged, which string) error {
	lines, err := r.fields(ctx, nil, "ls-files", "-z", which)
	for _, line := range lines {
		entry, path, _ := strings.Cut(line, "\t")
		into[path] = strings.TrimPrefix(into[path]+"\n"+entry, "\n")
	}
	return err
}

// Stage writes the entries to the index, all or none.
func (r Repository) Stage(ctx context.Context, staged Staged) error {
	emptyTree, err := r.Run(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	var removals, entries []string
	for path, lines := range staged {
		removals = append(removals, "0 "+strings.Repeat("0", len(emptyTree))+"\t"+path)
		for line := range strings.Lines(lines) {
			entries = append(entries, strings.TrimSuffix(line, "\n")+"\t"+path)
		}
	}
	if _, err = r.fields(ctx, append(removals, entries...), "update-index", "-z", "--index-info"); err == nil {
		_, _ = r.Run(ctx, "update-index", "-q", "--unmerged", "--refresh") // it only spares git a comparison later
	}
	return err
}
