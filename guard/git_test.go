package guard_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/effect"
)

func TestEverydayGitIsSilent(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.prepare(gitHistory + `
		git switch -qc pages; mkdir node_modules; echo theirs > node_modules/a.js; echo same > a.local; git add -Af; git commit -qm built
		git switch -q main; mkdir node_modules; echo mine > node_modules/a.js; echo same > a.local
		git merge -q old; git rm -q --cached .env; git commit -qm untrack; git branch before HEAD~1; echo mine > .env
		git switch -qc side origin/main --no-overwrite-ignore; echo side > src/util.c; git commit -qam side; git switch -q main`)
	d.expect(map[string]string{
		"git switch pages":  "pass", // generated files, and one that is the same
		"git merge before":  "pass", // it does not bring back what this side deleted
		"git switch before": "gate",
		"git merge side; git checkout --theirs src/util.c":            "pass",
		"git fetch && git checkout -B fresh origin/main":              "pass",
		"git add -A && git commit -m a && git branch -M main":         "pass",
		"git commit -am a && git checkout -B main":                    "pass",
		"git init /tmp/trial-7 && git -C /tmp/trial-7 branch -M main": "pass",
		`git checkout "$B" && git merge "$C"`:                         "pass",
		`git checkout -B "fix/$N"`:                                    "pass",
		`git checkout -B "$B"`:                                        "gate",
		"git commit -am a && git branch -D merged":                    "gate",
		"git fetch && git reset --hard @{upstream}":                   "gate",
		"git --git-dir=../other -c 'alias.undo=reset --hard' undo":    "gate",
	})
	assert.Equal(t, "1 ignored file or folder (.env)", d.inspect("git switch before").Findings[0].Effect.Facts.Loss)

	d.prepare("git merge side || true")
	d.expect(map[string]string{"git checkout --theirs .": "pass", "git show :3:src/util.c > src/util.c": "pass"})
	d.prepare("git merge --abort; git fetch -q . pages; git branch -qD pages; git checkout -q FETCH_HEAD")
	d.expect(map[string]string{"git checkout main": "pass"})
	d.prepare("git commit -q --allow-empty -m mine")
	d.expect(map[string]string{"git checkout main": "gate", "git branch kept && git checkout main": "pass"})
}

func TestWhatTheLineDoesToABranchFirstCounts(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.prepare(gitHistory + "git branch -q gone old; git branch -qD old")
	d.expect(map[string]string{
		"git checkout -B main origin/main":                     "pass",
		"git commit -am a && git checkout -B main origin/main": "gate",
		"git branch -D gone":                                   "pass",
		"git fetch --prune && git branch -D gone":              "gate",
	})
}

func TestACleanRepositoryOfAnyLayoutDoesNotAsk(t *testing.T) {
	for name, layout := range map[string]struct{ setup, file string }{
		"submodule": {
			"git init -q ../lib; echo a > ../lib/a.c; git -C ../lib add .; git -C ../lib commit -qm a; git submodule -q add ../lib src/lib; git commit -qm lib",
			"src/lib/a.c",
		},
		"split index":      {"git update-index --split-index", "src/main.c"},
		"index version 4":  {"git update-index --index-version 4", "src/main.c"},
		"sparse checkout":  {"mkdir docs; echo a > docs/a; git add .; git commit -qm docs; git sparse-checkout set src", "src/main.c"},
		"sparse index":     {"mkdir docs; echo a > docs/a; git add .; git commit -qm docs; git sparse-checkout set --sparse-index src", "src/main.c"},
		"assume-unchanged": {"git update-index --assume-unchanged src/main.c", "src/main.c"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.prepare(layout.setup)
			d.expect(map[string]string{"git reset --hard": "pass", "git checkout .": "pass", "git clean -fdx": "pass", "rm -r src": "pass"})
			d.write(layout.file, "uncommitted")
			d.expect(map[string]string{"git reset --hard --recurse-submodules": "gate", "rm -r src": "gate"})
		})
	}
}

// TestPushAgainstGit compares each push's destinations and force with those of git's own dry run.
func TestPushAgainstGit(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	// Every branch has parted from the remotes' copies, so git shows whether it would force.
	d.prepare(`
		git commit -q --allow-empty -m theirs; git branch feat
		for r in origin fork; do git init -q --bare ../$r.git; git remote add $r ../$r.git; git push -q $r main feat; done
		git reset -q --hard HEAD~1; git commit -q --allow-empty -m ours; git branch -f feat
		git switch -q feat; git branch -qu origin/main; cp .git/config ../config`)
	compared := 0
	for _, settings := range []string{
		"", "push.default=current", "push.default=upstream", "push.default=matching",
		"remote.origin.push=+refs/heads/feat:refs/heads/main", "remote.origin.push=+refs/heads/*:refs/heads/*", "remote.origin.push=HEAD:main",
		"push.default=current branch.feat.pushRemote=fork", "push.default=current remote.pushDefault=fork",
	} {
		script, given := "cp ../config .git/config", ""
		for setting := range strings.FieldsSeq(settings) {
			key, text, _ := strings.Cut(setting, "=")
			script, given = fmt.Sprintf("%s; git config %s '%s'", script, key, text), fmt.Sprintf("%s -c '%s'", given, setting)
		}
		for _, words := range []string{
			"", "origin", "-f origin feat", "origin feat", "origin HEAD", "origin +feat:main", "origin main feat", "--repo fork",
			`origin "$(git branch --show-current)"`, "fork $(git rev-parse --abbrev-ref HEAD)",
		} {
			d.prepare("cp ../config .git/config")
			onTheLine := d.inspect("git" + given + " push " + words).Findings[0]
			output, _ := d.sh(script + "; git push --dry-run --porcelain " + words)
			want, forced := readDryRun(output)
			if want["branch"] == "" {
				continue // git refuses
			}
			compared++
			for _, found := range append(d.inspect("git push "+words).Findings, onTheLine) {
				assert.Equal(t, want["remote"]+" "+want["branch"], found.Effect.Name, "%s: %s", settings, words)
				assert.Equal(t, !strings.Contains(want["branch"], ","), maps.Equal(want, found.Effect.Identity), "only one branch has an identity")
				assert.Equal(t, forced, found.ID == "push-force", "%s: %s", settings, words)
			}
		}
	}
	assert.Greater(t, compared, 80)
}

func readDryRun(output string) (destination effect.Identity, forced bool) {
	var branches []string
	destination = effect.Identity{}
	for line := range strings.Lines(output) {
		if address, ok := strings.CutPrefix(line, "To ../"); ok {
			destination["remote"] = strings.TrimSuffix(address, ".git\n")
		} else if fields := strings.Split(line, "\t"); len(fields) == 3 {
			_, branch, _ := strings.Cut(fields[1], ":refs/heads/")
			branches, forced = append(branches, branch), forced || fields[0] == "+"
		}
	}
	slices.Sort(branches)
	destination["branch"] = strings.Join(branches, ", ")
	return destination, forced
}

func TestAPushIsNamedForWhatItDoes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.prepare(`
		git branch feat; git remote add origin work:a/b; git config url.git@example.com:.pushInsteadOf work:
		git remote add backup https://example.org/b; git config remote.backup.mirror true
		git remote add tidy https://example.org/c; git config remote.tidy.push :refs/heads/old`)
	for command, want := range map[string]string{
		"git push backup":             "push-force example.org backup all branches",
		"git push tidy":               "push-delete example.org tidy old",
		"git push --all":              "push example.com origin all branches",
		"git push origin main --tags": "push example.com origin all tags, main",
		"git push origin tag v1":      "push example.com origin refs/tags/v1",
		"git push -d origin old":      "push-delete example.com origin old",
		"git switch -c a && git push": "push example.com origin a",
		"git checkout -qb a && git commit -am a && git push -u origin HEAD 2>&1 | tail": "push example.com origin a",
		"git switch feat && git rebase main && git push":                                "push example.com origin feat",
		"git checkout feat; git push -f":                                                "push-force example.com origin feat or main",
		"git switch feat || true && git push":                                           "push example.com origin feat or main",
		"true || git switch feat && git push":                                           "push example.com origin feat or main",
		"git switch feat | cat && git push":                                             "push example.com origin feat or main",
		"git checkout feat -- src && git push":                                          "push example.com origin main",
		"git checkout - && git push":                                                    "push example.com origin …",
		"git branch -M a && git push":                                                   "push example.com origin …",
		"git -c alias.p=push -c remote.pushDefault=tidy p":                              "push-delete example.org tidy old",
		"git switch -c a && git push backup":                                            "push-force example.org backup all branches",
		"git switch a && git push origin a":                                             "push example.com origin a",

		"git switch a && git -c push.default=upstream push origin a": "push example.com origin …",
	} {
		findings := d.inspect(command).Findings
		require.Len(t, findings, 1, command)
		assert.Equal(t, want, findings[0].ID+" "+findings[0].Effect.Target(), command)
	}
	assert.Empty(t, d.inspect("git config push.default upstream && git push origin main").Findings[0].Effect.Identity)
}

func TestAPushOfANewBranchIsSearchedForSecrets(t *testing.T) {
	d := newDesk(t)
	d.write("src/keys.c", `char *key = "`+madeUpKey+`";`)
	d.commit()
	d.git("remote", "add", "origin", "https://example.com/a")
	assert.Contains(t, ruleIDs(d.inspect("git switch -c a && git push -u origin HEAD")), "push-secret")
}

func TestAStashMayReplaceAnIgnoredFile(t *testing.T) {
	d := newDesk(t)
	d.prepare("echo old > .env; git add -f .env; git stash -q")
	d.expect(map[string]string{"git stash pop": "pass"})
	d.write(".env", "mine")
	d.expect(map[string]string{"git stash pop": "gate", "git stash apply 'stash@{0}'": "gate"})
}

func TestAFetchIsAReadUnlessTheSettingsSayMore(t *testing.T) {
	d := newDesk(t)
	d.prepare("git remote add origin ../a; git worktree add -q -b topic ../wt; git -C ../wt commit -q --allow-empty -m mine")
	d.expectSummaries(map[string]string{"git fetch -p": "0"})
	d.prepare("git config --global fetch.pruneTags true")
	d.expectSummaries(map[string]string{"git fetch": "0", "git fetch -p": "1"})
	d.prepare("git config --global --unset fetch.pruneTags; git config --add remote.origin.fetch +main:topic")
	d.expectSummaries(map[string]string{"git fetch": "2 discard-ref", "git -C ../wt pull": "2 discard-ref", "git fetch other": "0"})
}

func TestPruningTagsBySettingsAsksOnlyAboutCommitsMadeHere(t *testing.T) {
	d := newDesk(t)
	d.prepare("git remote add origin ../a; git config fetch.prune true; git config fetch.pruneTags true; git tag v1 $(git commit-tree -m theirs HEAD^{tree})")
	d.expect(map[string]string{"git fetch": "pass"})
	d.prepare("git commit -q --allow-empty -m mine; git tag backup; git reset -q HEAD~")
	d.expect(map[string]string{"git fetch": "gate", "git pull": "gate"})
}

func TestSkippingACommitDiscardsOtherChangesToo(t *testing.T) {
	d := newDesk(t)
	d.prepare(`echo 0 | tee a b; git add a b; git commit -qm 0; git branch base; echo 1 > a; git commit -qam 1
		git checkout -qb topic base; echo 2 > a; git commit -qam 2; git rebase @{-1} || echo 3 > a`)
	d.expect(map[string]string{"git rebase --skip": "pass"})
	d.write("b", "mine")
	d.expect(map[string]string{"git rebase --skip": "gate"})
}
