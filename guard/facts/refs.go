package facts

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/rules"
)

const head = "HEAD"

// losingRefs counts the commits that become unreachable when an effect deletes or moves branches or tags.
func losingRefs(ctx context.Context, repository git.Repository, e effect.Effect, earlier []effect.Effect) effect.Effect {
	names, tip := affectedRefs(e)
	routine := e.Has("routine")
	if len(names) == 0 || !routine && value.HasHole(e.Name) {
		return e
	}
	words := strings.Fields(e.Name)
	e.Name = strings.Join(names, " ")
	if value.HasHole(tip) || isRelative(tip) && anyHas(earlier, "switch") {
		tip = "" // it cannot be told what that will hold
	}
	refs := make([]string, len(names))
	for i, name := range names {
		switch {
		case name == head:
			refs[i] = cmp.Or(checkedOut(ctx, repository), head)
		case strings.HasPrefix(name, "refs/"):
			refs[i] = name
		case e.Has("tag"):
			refs[i] = "refs/tags/" + name
		default:
			refs[i] = branchPrefix + name
		}
	}

	if e.Has("omits") {
		return omitted(ctx, repository, e, refs[0], words)
	}
	if e.Has("configured") {
		e.Facts = &effect.Facts{Loss: lostCommits(madeHere(ctx, repository, refs))}
		return e
	}

	// rev-list heeds --ignore-missing from where it stands. To move a missing branch is to make it.
	var args []string
	if routine {
		args = append(args, "--ignore-missing")
	}
	if tip != "" {
		args = append(args, "^"+tip)
	}
	if e.Has("moves") {
		args = append(args, "--ignore-missing")
	}
	// A fetch may prune or rewind the remote-tracking branches.
	dropped, err := countCommits(ctx, repository, append(args, heldOnlyBy(refs, routine || !anyHas(earlier, "refs"))...)...)
	if routine && tip != head && anyHas(earlier, "commit") && !anyHas(earlier, "switch") && slices.Contains(refs, checkedOut(ctx, repository)) {
		dropped++ // the call itself commits to the branch first
	}
	e.Facts = &effect.Facts{
		NothingLost: err == nil && dropped == 0 && !slices.ContainsFunc(earlier, mayMoveRefs),
		Loss:        lostCommits(dropped),
	}
	return e
}

// omitted counts the commits that only the branch holds, and that a rebase from one base onto another leaves behind.
func omitted(ctx context.Context, repository git.Repository, e effect.Effect, branch string, bases []string) effect.Effect {
	if len(bases) < 2 || strings.HasPrefix(bases[1], "-") {
		return e
	}
	// A commit whose patch the new base has is no loss.
	revisions := []string{"--right-only", "--cherry-pick", bases[0] + "..." + bases[1]}
	dropped, _ := countCommits(ctx, repository, append(revisions, heldOnlyBy([]string{branch}, true)[1:]...)...)
	e.Facts = &effect.Facts{Loss: lostCommits(dropped)}
	return e
}

// madeHere counts the commits that only the refs hold, and that were made in this clone. A remote's
// tags often hold commits of their own, and one who prunes tags on every fetch does not lose those.
func madeHere(ctx context.Context, repository git.Repository, refs []string) (count int) {
	held, _ := repository.Run(ctx, slices.Concat([]string{"rev-list"}, heldOnlyBy(refs, true), []string{"--"})...)
	if held == "" {
		return 0
	}
	log, _ := repository.Run(ctx, "rev-list", "--walk-reflogs", "--grep-reflog=^commit", head, "--")
	made := linesOf(log)
	for commit := range strings.FieldsSeq(held) {
		if made[commit] {
			count++
		}
	}
	return count
}

// affectedRefs returns the refs that an effect deletes or moves, and the commit to which it moves them, if that is known.
func affectedRefs(e effect.Effect) (names []string, tip string) {
	words := strings.Fields(e.Name)
	switch {
	case e.Has("refspec"):
		for _, spec := range words {
			if _, to, _ := strings.Cut(spec, ":"); to != "" && !strings.HasPrefix(to, "refs/remotes/") && (spec[0] == '+' || e.Has("force")) {
				names = append(names, to)
			}
		}
		return names, ""
	case e.Has("omits"):
		return append(words, head)[min(len(words), 2):][:1], ""
	case e.Has("moves") && len(words) > 0:
		return words[:1], cmp.Or(strings.Join(words[1:], " "), head)
	}
	return words, ""
}

func isRelative(revision string) bool {
	return strings.HasPrefix(revision, head) || strings.HasPrefix(revision, "@")
}

var holeToStar = strings.NewReplacer(value.Unknown, "*", value.Name, "*")

// heldOnlyBy has rev-list select the commits of the refs that no other branch or tag holds.
// A name that is partly unknown stands for every ref that it may be.
func heldOnlyBy(refs []string, trustsRemotes bool) (args []string) {
	var excluded []string
	for _, ref := range refs {
		ref = holeToStar.Replace(ref)
		if excluded = append(excluded, "--exclude="+ref); strings.Contains(ref, "*") {
			ref = "--glob=" + ref
		}
		args = append(args, ref)
	}
	holders := []string{"heads", "tags"}
	if trustsRemotes {
		holders = append(holders, "remotes")
	}
	args = append(args, "--not")
	for _, holder := range holders {
		args = append(append(args, excluded...), "--glob=refs/"+holder+"/*")
	}
	return args
}

// mayMoveRefs reports whether an effect may add a commit to a branch, or take away a ref that holds one.
func mayMoveRefs(e effect.Effect) bool {
	switch {
	case slices.Contains(e.Marks, rules.ReadOnly), e.Has("checkout"), e.Has("refs"):
		return false
	case e.Kind == "discard":
		return e.Has("commits") || e.Has("branch") || e.Has("history")
	case e.Path != nil:
		return e.Path.Partial || e.Path.Is("repository") || slices.Contains(e.Path.Holds, "repository") && e.Kind != "read"
	}
	return true
}

// checkedOut is the full name of the branch that is checked out, or else empty.
func checkedOut(ctx context.Context, repository git.Repository) string {
	ref, _ := repository.Run(ctx, "symbolic-ref", "--quiet", head) // it fails when HEAD is detached
	return ref
}

// leftBehind counts the commits that were made on a detached HEAD, and that neither a ref nor the next commit holds.
func leftBehind(ctx context.Context, repository git.Repository, next string) (int, error) {
	if checkedOut(ctx, repository) != "" {
		return 0, nil
	}
	if last, _ := repository.Run(ctx, "log", "--walk-reflogs", "-1", "--format=%gs", head, "--"); strings.HasPrefix(last, "checkout:") {
		return 0, nil // it was only looked at
	}
	args := []string{"--ignore-missing"}
	if next != "" {
		args = append(args, "^"+next)
	}
	return countCommits(ctx, repository, append(args, heldOnlyBy([]string{head}, true)...)...)
}

func countCommits(ctx context.Context, repository git.Repository, revisions ...string) (int, error) {
	count, err := repository.Run(ctx, slices.Concat([]string{"rev-list", "--count"}, revisions, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}
