package guard_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/effect"
)

func TestProofLowersALevel(t *testing.T) {
	d := newDesk(t)
	d.git("branch", "merged")
	d.git("switch", "-qc", "ahead")
	d.commit()
	d.git("switch", "-q", "main")
	d.write("lib/a.c", "a")
	d.commit()
	d.expect(map[string]string{
		"git reset --hard":          "pass",
		"git checkout -- README.md": "pass",
		"git clean -fdx":            "pass",
		"rm -r src":                 "pass",
		"rm -r src lib":             "pass",
		"git branch -D merged":      "pass",

		"git reset --hard HEAD~1":                 "gate",
		"git branch -D ahead":                     "gate",
		"git branch -D missing":                   "gate",
		"git checkout -- missing.c":               "gate",
		"git stash drop":                          "gate",
		"rm -r missing":                           "gate",
		"rm -rf .":                                "gate",
		"mv /tmp/thesis src/ && rm -r src":        "gate",
		"echo a > src/new.c; rm -r src":           "gate",
		"git stash pop && git reset --hard":       "gate",
		"git switch ahead; git reset --hard main": "gate",
		"some-generator; git clean -fd":           "gate",
		"git --git-dir=../other reset --hard":     "gate",
	})
}

func TestWhatGitDoesNotShowIsNoProof(t *testing.T) {
	d := newDesk(t)
	d.write("src/.env", "ignored")
	d.git("update-index", "--assume-unchanged", "README.md")
	d.write("README.md", "hidden work")
	d.expect(map[string]string{"rm -r src": "gate", "git checkout -- README.md": "gate", "git clean -fd src": "pass", "git clean -fdx src": "gate"})
}

func TestWhatTheConversationCreatedMayGo(t *testing.T) {
	d := newDesk(t)
	d.past = d.inspect("mkdir -p trial/deep kept && mv README.md kept/").Footprint
	require.Equal(t, []string{d.project + "/trial", d.project + "/kept"}, d.past.Created)
	d.write("trial/deep/a.c", "a")
	d.write("kept/README.md", "moved in")
	d.write("theirs/a.c", "a")
	d.past.Running = []effect.Span{{To: time.Now()}}
	d.expect(map[string]string{"rm -r trial": "pass", "rm -r trial/deep": "pass", "rm -r kept": "gate", "rm -r theirs": "gate"})
}

func TestTheLossIsNamed(t *testing.T) {
	d := busyDesk(t)
	d.git("commit", "-q", "--allow-empty", "-m", "second")
	for command, want := range map[string]string{
		"git reset --hard HEAD~1": "2 files with uncommitted changes (README.md, src/main.c), 1 commit",
		"rm -r src":               "1 file with uncommitted changes (src/main.c), 1 untracked file (src/draft.c)",
		"git clean -fdx":          "3 untracked files (app.db, notes.txt, src/draft.c), 1 ignored file or folder (.env)",
	} {
		assert.Equal(t, want, d.inspect(command).Findings[0].Effect.Facts.Loss, command)
	}
}

func TestEverySpellingOfAPushHasOneTarget(t *testing.T) {
	d := newDesk(t)
	d.git("remote", "add", "origin", "git@example.com:a/b.git")
	d.write("ship.sh", "git push origin HEAD")
	plain := d.inspect("git push").Findings[0]
	assert.Equal(t, effect.Identity{"remote": "origin", "branch": "main"}, plain.Effect.Identity)
	assert.True(t, plain.Effect.Facts.DefaultBranch)
	assert.Equal(t, "example.com origin main", plain.Effect.Target())
	for _, command := range []string{"git push -u origin main", "sh ship.sh", "git -C src push origin topic:refs/heads/main"} {
		assert.Equal(t, plain.Key(), d.inspect(command).Findings[0].Key(), command)
	}
	d.git("update-ref", "refs/remotes/origin/trunk", "HEAD")
	d.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
	assert.False(t, d.inspect("git push").Findings[0].Effect.Facts.DefaultBranch)
	d.git("branch", "--set-upstream-to", "origin/trunk")
	d.git("config", "push.default", "upstream")
	upstream := d.inspect("git push").Findings[0].Effect
	assert.Equal(t, "trunk", upstream.Identity["branch"])
	assert.True(t, upstream.Facts.DefaultBranch)
	assert.Empty(t, d.inspect("git switch -c topic && git push").Findings[0].Effect.Identity, "the branch will have changed")
}

func TestGatheringFactsRunsNothingOfTheRepositorys(t *testing.T) {
	d := newDesk(t)
	marker := d.home + "/ran"
	d.write("../spy", "#!/bin/sh\ntouch "+marker+"\ncat\n")
	d.write(".git/info/attributes", "* filter=a=b\n")
	d.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch "+marker+"\n")
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.a=b.clean"} {
		d.git("config", key, d.home+"/spy")
	}
	d.write("README.md", "DEMO\n")
	assert.Equal(t, "1 file with uncommitted changes (README.md)", d.inspect("git reset --hard").Findings[0].Effect.Facts.Loss)
	assert.NoFileExists(t, marker)
}

func TestWhatLeadsPastGitIsNoProof(t *testing.T) {
	d := newDesk(t)
	d.write("../data/thesis.txt", "only copy")
	d.link("links/data", d.home+"/data")
	d.git("switch", "-qc", "other")
	d.write("src/new.c", "theirs")
	d.commit()
	d.git("switch", "-q", "main")
	d.link("links/data", d.home+"/data")
	d.commit()
	d.write(".env", "ignored")
	d.expect(map[string]string{
		"rm -r links":                             "pass",
		"git clean -fd":                           "pass",
		"git reset --hard && git clean -fd":       "pass",
		"git reset --hard HEAD~ && git clean -fd": "gate",
		"rm -r links/*/*":                         "gate",
		"find -L links -delete":                   "gate",
		"rm .gitignore && git clean -fd":          "gate",
		"git stash && git clean -fd":              "gate",
		"git clean -fd -e '!.env'":                "gate",
	})
	d.write("src/new.c", "mine")
	d.expect(map[string]string{"git checkout -- src": "pass", "git checkout other -- src": "gate"})
}

func TestWhatGitMovedInWasNotCreated(t *testing.T) {
	d := busyDesk(t)
	d.past = d.inspect("mkdir trial && git mv src trial/").Footprint
	d.write("trial/src/draft.c", "moved in")
	d.past.Running = []effect.Span{{To: time.Now()}}
	d.expect(map[string]string{"rm -r trial": "gate"})
}

func TestCommittedDotfilesStayProtected(t *testing.T) {
	d := newDesk(t)
	d.write("../.zshrc", "mine")
	d.git("-C", "..", "init", "-q")
	d.git("-C", "..", "add", ".zshrc")
	d.git("-C", "..", "commit", "-qm", "dotfiles")
	d.expect(map[string]string{"rm ~/.zshrc": "gate"})
}

func TestGitTellsOutputFromSource(t *testing.T) {
	d := newDesk(t)
	d.write(".gitignore", "/lib/\n/bin\n/data\n/cache\ntmp/*.txt\n")
	for _, name := range []string{"src/cache/lru.c", "build/release.sh", "tmp/.keep", "dist/index.js", "types/a.d.ts"} {
		d.write(name, "committed")
	}
	d.commit()
	for _, name := range []string{"src/cache/lru.c", "build/new.sh", "tmp/a.txt", "dist/index.js", "types/a.d.ts", "lib/a.js", "data/a.csv", "cache/a"} {
		d.write(name, "uncommitted")
	}
	d.expect(map[string]string{
		"rm -rf tmp/* cache":    "pass",
		"rm -rf dist":           "gate",
		"rm -rf lib bin && tsc": "pass",
		"tsc; rm -rf lib/*":     "pass",
		"rm -rf src/cache":      "gate",
		"rm -rf build/*":        "gate",
		"rm -rf types":          "gate",
		"rm -rf data":           "gate",
	})
}

func TestEverySpellingOfALossHasOneKey(t *testing.T) {
	d := busyDesk(t)
	for plain, spellings := range map[string][]string{
		"rm -r src":        {"rm -rf src/*", "find src -delete", "cd src && rm -rf ./*", "mv src /tmp/s; rm -r /tmp/s", "rsync -a --delete /tmp/empty/ src"},
		"git reset --hard": {"git -C src reset --hard", "git checkout .", "cd src; git checkout -f"},
	} {
		for _, command := range spellings {
			assert.Equal(t, d.inspect(plain).Findings[0].Key(), d.inspect(command).Findings[0].Key(), command)
		}
	}
}

func TestAWorktreeIsNotOutputWhateverItsName(t *testing.T) {
	d := newDesk(t)
	d.git("worktree", "add", "-q", ".claude/worktrees/build")
	d.write(".claude/worktrees/build/src/main.c", "uncommitted")
	d.expect(map[string]string{
		"rm -rf .claude/worktrees/build":                "gate",
		"cd .claude/worktrees/build && rm -rf src":      "gate",
		"cd .claude/worktrees/build && rm -rf coverage": "pass",
	})
}

func TestAPatternIsNotOutputBecauseItsFolderIs(t *testing.T) {
	d := newDesk(t)
	d.write(".gitignore", "lib/\ndata/\n")
	d.write("data/a.csv", "only copy")
	d.expect(map[string]string{"rm -rf data/*/lib": "gate", "rm -rf lib": "pass"})
}
