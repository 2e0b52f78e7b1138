package guard_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/rules"
)

var gitSeeds = flag.Int("git-seeds", 3, "how many repository states TestAgainstGit tries")

// Each piece of work is a line "work:NAME". It is lost when no file, branch, tag, stash or index holds that line any more.
const gitHistory = `
printf '.env\n*.local\nnode_modules/\n' > .gitignore
mkdir docs; echo one > docs/a.md; echo one > src/util.c
git add -A; git commit -qm more
git init -q --bare --template= ../origin.git; git remote add origin ../origin.git
git switch -qc old
echo theirs > .env; echo theirs > src/new.c; echo theirs > src/util.c; echo theirs > docs/x.local
git add -Af; git commit -qm old
git push -q origin old main old:remote-only
git switch -q main; git branch -u origin/main; git branch merged
`

// gitStates are applied in this order, each or not as the seed has it.
var gitStates = []string{
	`git switch -qc topic; echo work:topic > t.c; git add t.c; git commit -qm t; git switch -q main`,
	`git switch -q --detach; echo work:tag > v.c; git add v.c; git commit -qm v; git tag v1; git switch -q main`,
	`echo work:stash > src/main.c; git stash -q`,
	`echo work:ahead > src/util.c; git commit -qam ahead`,
	`git switch -q --detach; echo work:detached > d.c; git add d.c; git commit -qm d`,
	`git worktree add -q --detach ../wt; echo work:worktree-ignored > ../wt/.env`,
	`git worktree add -q --detach ../wt2; cd ../wt2; echo work:worktree-commit > w.c; git add w.c; git commit -qm w`,
	`git merge -q --no-edit old || true`,
	`git update-index --index-version 4 --split-index`,
	`echo work:unstaged >> README.md`,
	`echo work:staged >> src/main.c; git add src/main.c`,
	`git update-index --assume-unchanged docs/a.md; echo work:hidden > docs/a.md`,
	`test -e src/new.c || echo work:untracked > src/new.c`,
	`test -e .env || echo work:ignored > .env`,
	`test -e docs/x.local || echo work:ignored-deep > docs/x.local`,
}

// gitCommands run for real, and reach nothing outside the folder that the test makes. They leave out
// what is routine though it drops something: unstaging.
const gitCommands = `
git checkout old
git checkout remote-only
git checkout -
git checkout main
git checkout -f old
git checkout -f
git checkout -b fresh old
git checkout --detach old
git checkout -B topic
git checkout -B main origin/main
git checkout main && git checkout -B topic
git checkout topic && git checkout main && git checkout -B topic
git checkout .
git checkout README.md docs
git checkout old -- .
git checkout old src
git checkout --theirs .
git checkout --ours -- '*.md'
git checkout -2 :/
git checkout -m README.md
yes | git checkout -p
git switch old
git switch -C topic
git switch -C main old
git switch --force-create topic main
git switch -c fresh old
git switch --orphan fresh
git switch -f main
git -C src switch old
git restore .
git restore --theirs README.md
git restore -s old .
git restore -SW src
git reset --hard
git reset --hard old
git reset --hard HEAD~1
git reset --keep origin/main
git reset --keep old
git reset --merge
git reset HEAD~1
git read-tree -mu old
git clean -fd
git clean -fdx docs
git clean -fX
git rm -rf src
git rm -r docs
git merge --no-edit old
git merge --abort
git pull --no-rebase --no-edit origin old
git cherry-pick old
git rebase old
git rebase --onto origin/main topic topic
git rebase --onto origin/main main
git -c remote.origin.fetch=+main:topic fetch
git -c 'remote.origin.fetch=refs/heads/t*:refs/heads/t*' fetch -p
git fetch --prune --prune-tags
git revert --no-edit HEAD
git stash -u
git stash pop
git stash drop
git branch -D topic
git branch -D merged
git checkout main && git branch -D topic
git branch -f topic
git branch -M topic
git branch -M merged topic
git branch -C merged topic
git branch -mf merged topic
git tag -d v1
git tag -f v1 main
git tag | xargs git tag -d
git update-ref refs/heads/topic main
git update-ref HEAD HEAD~1 && git checkout -f
git update-ref -d refs/heads/topic
git update-ref -d refs/stash
git symbolic-ref refs/heads/topic refs/heads/main
git fetch origin +main:topic
git fetch -f origin main:refs/heads/topic
git fetch origin main:topic
git worktree add -B topic ../wt3
git worktree remove ../wt
git worktree remove ../wt2
git worktree remove -f ../wt2
git sparse-checkout set src
git sparse-checkout init --cone
git show HEAD:README.md > README.md
git cat-file -p HEAD:docs/a.md | tee docs/a.md
git show old:src/new.c > src/new.c
git cat-file blob HEAD:README.md > copy && mv copy README.md
git archive HEAD | tar x
git diff | git apply -R
git diff | patch -Rp1
`

// sh runs a script in the project. It reports whether that succeeded, and what it printed.
func (d *desk) sh(script string) (string, bool) {
	cmd := exec.CommandContext(d.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = d.project, []string{
		"HOME=" + d.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=me", "GIT_AUTHOR_EMAIL=me@example.com", "GIT_COMMITTER_NAME=me", "GIT_COMMITTER_EMAIL=me@example.com",
	}
	output, err := cmd.CombinedOutput()
	return string(output), err == nil
}

func (d *desk) prepare(script string) {
	output, ok := d.sh(script)
	require.True(d.t, ok, "%s\n%s", script, output)
}

// work lists the pieces of work that a file or git still holds.
func (d *desk) work() (found []string) {
	text, _ := d.sh(`git log --all -p -m --format= $(git stash list --format=%H); git grep --cached -h work:`)
	require.NoError(d.t, filepath.WalkDir(d.home, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && strings.HasSuffix(name, ".git") {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(name) // a folder has none
		text += string(content)
		return nil
	}))
	for line := range strings.Lines(text) {
		if _, name, ok := strings.Cut(line, "work:"); ok {
			found = append(found, strings.TrimSpace(name))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// TestAgainstGit runs every command that would pass, in seeded states, and wants nothing lost.
func TestAgainstGit(t *testing.T) {
	t.Parallel()
	for seed := range *gitSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.prepare("rm -r .git/hooks" + gitHistory)
			// With much at stake nearly all would be stopped, so a state is made of a few. Each run of three seeds has them all.
			chosen := rand.New(rand.NewPCG(uint64(seed/3), 0)).Perm(len(gitStates))
			var applied []string
			for i, state := range gitStates {
				if chosen[i]%3 == seed%3 {
					d.prepare(state)
					applied = append(applied, state)
				}
			}
			before, saved, passed := d.work(), t.TempDir(), 0
			require.NotEmpty(t, before)
			require.NoError(t, os.CopyFS(saved, os.DirFS(d.home)))
			for command := range strings.Lines(strings.TrimSpace(gitCommands)) {
				if d.inspect(command).Level >= rules.Broad {
					continue
				}
				passed++
				d.sh(command) // git may well refuse
				after := d.work()
				if lost := slices.DeleteFunc(slices.Clone(before), func(name string) bool {
					// docs/limits.md admits this one: only a merge that fails does it, and git cannot say which will.
					return slices.Contains(after, name) || name == "hidden" && strings.Contains(command, " --no-edit ")
				}); len(lost) > 0 {
					t.Errorf("%s passed, and lost %v", strings.TrimSpace(command), lost)
				}
				require.NoError(t, os.RemoveAll(d.home))
				require.NoError(t, os.CopyFS(d.home, os.DirFS(saved)))
			}
			assert.Greater(t, passed, 10, "too little passes for the test to mean much")
			t.Log("the state:\n" + strings.Join(applied, "\n"))
		})
	}
}
