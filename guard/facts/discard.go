package facts

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

func discarding(ctx context.Context, repository git.Repository, e effect.Effect) effect.Facts {
	switch {
	case e.Has("stash") || e.Has("history"):
		return effect.Facts{}
	case e.Has("branch"):
		return branchDeletion(ctx, repository, e.Name)
	case e.Has("ambiguous") && isCommit(ctx, repository, e.Name):
		return effect.Facts{NothingLost: true} // git takes the word for a branch, not a file
	case !e.Path.Exists || e.Path.Pattern && !e.Path.Contents:
		return effect.Facts{}
	}
	pathspec := ":(literal)" + e.Path.Extent()
	if e.Has("worktree") {
		repository.Dir = e.Path.Resolved
	} else if e.Has("everything") {
		pathspec = ":/"
	}
	status, err := repository.Status(ctx, pathspec)
	if err != nil {
		return effect.Facts{}
	}
	dropped, moves, err := droppedCommits(ctx, repository, e)
	atStake := git.Status{Hidden: status.Hidden}
	if e.Has("changes") {
		atStake.Changed = status.Changed
	}
	if e.Has("untracked") {
		atStake.Untracked = status.Untracked
	}
	if e.Has("ignored") {
		atStake.Ignored = status.Ignored
	}
	// Another commit's files take the place of untracked ones with the same name.
	overwrites := moves && status.Untracked+status.Ignored > 0
	return effect.Facts{
		NothingLost: err == nil && atStake == git.Status{} && dropped == 0 && !overwrites && status.Tracked > 0,
		Loss:        loss(atStake, dropped),
	}
}

// droppedCommits counts the commits that a reset would leave behind, and
// reports whether the effect brings in another commit's files.
func droppedCommits(ctx context.Context, repository git.Repository, e effect.Effect) (dropped int, moves bool, err error) {
	if e.Name == "" || e.Name == "HEAD" || e.Has("ambiguous") {
		return 0, false, nil
	}
	if e.Has("commits") {
		dropped, err = countCommits(ctx, repository, "--end-of-options", e.Name+"..HEAD")
	}
	return dropped, true, err
}

func branchDeletion(ctx context.Context, repository git.Repository, branches string) effect.Facts {
	var args []string
	for branch := range strings.FieldsSeq(branches) {
		args = append(args, "refs/heads/"+branch)
	}
	args = append(args, "--not", "--remotes", "--tags")
	for branch := range strings.FieldsSeq(branches) {
		args = append(args, "--exclude="+branch)
	}
	dropped, err := countCommits(ctx, repository, append(args, "--branches", "--")...)
	return effect.Facts{NothingLost: err == nil && branches != "" && dropped == 0, Loss: loss(git.Status{}, dropped)}
}

func countCommits(ctx context.Context, repository git.Repository, revisions ...string) (int, error) {
	count, err := repository.Run(ctx, append([]string{"rev-list", "--count"}, revisions...)...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

func isCommit(ctx context.Context, repository git.Repository, name string) bool {
	_, err := repository.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return err == nil
}

// inThrowawayRepository reports whether the same call makes the repository, in a new scratch folder.
func inThrowawayRepository(e effect.Effect, earlier []effect.Effect) bool {
	return e.Path.Place == place.Scratch && slices.ContainsFunc(earlier, func(made effect.Effect) bool {
		if !made.Has("repository") || made.Path.Exists || strings.Contains(made.Path.Resolved, value.Unknown) {
			return false
		}
		return paths.Within(e.Path.Resolved, made.Path.Resolved) && madeBy(earlier, made.Path.Resolved)
	})
}
