//go:build unix

package undo_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
)

// age lets more than a tick of the file system's clock pass.
func age() { time.Sleep(50 * time.Millisecond) }

func (b *bench) refusals() map[string]string {
	b.t.Helper()
	_, refused, err := b.undo(undo.Choice{}, false)
	require.NoError(b.t, err)
	return refused
}

func TestUncommittedWorkOutlivesItsRepository(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("git clone -q . inner; echo mine > inner/dirty")
		verdict := b.call("git clean -qffd inner")
		assert.Contains(t, verdict.Message(), "except for generated files, and the commits of "+b.project+"/inner")
		assert.Contains(t, b.refusals()["innerHEAD"], "no longer a repository")
		assert.Equal(t, "mine\n", b.sh("cat inner/dirty"))

		b.sh("truncate -s 33M .git/too-large")
		age()
		b.callAs(opaque, "rm -rf .git draft.md")
		assert.NotEmpty(t, b.refusals())
		assert.Equal(t, "draft\nclean\n", b.sh("cat draft.md docs/clean.md"))
	})
}

func TestOnlyWhatTheCallMadeIsRemoved(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("mkdir dist; echo mine > dist/mine; echo thesis | tee ~/thesis.txt > /dev/null")
		age()
		b.callAs(opaque, "echo .env > .gitignore; touch dist/new; mv ~/thesis.txt .")
		b.undoAll("")
		assert.Equal(t, "mine\nthesis\n", b.sh("ls dist; cat thesis.txt"))
	})
}

func TestACloneIsRemovedWholeOrNotAtAll(t *testing.T) {
	b := newBench(t).withWork()
	b.takesBack("clone", func() guard.Verdict { return b.call("git clone -q . copy") })
	b.call("git clone -q . copy")
	b.sh("git -C copy commit -q --allow-empty -m mine")
	before := b.snapshot()
	_, refused, err := b.undo(undo.Choice{}, true)
	require.NoError(t, err)
	assert.Contains(t, refused["copy/.git/HEAD"], "its repository has changed since")
	assert.Equal(t, before, b.snapshot())
	b.sh("git -C copy fsck")
}

func TestAnotherWorktreesBranchIsLeftAlone(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("git worktree add -q ../other -b other")
		b.callAs(opaque, "rm draft.md; git -C ../other commit -q --allow-empty -m theirs; git worktree add -q ../third -b third")
		b.undoAll("")
		assert.Equal(t, "theirs\nstart\n", b.sh("git log -1 --format=%s other; git log -1 --format=%s third"))
	})
}

func TestRefsAndTheIndexGoBackTogether(t *testing.T) {
	for _, command := range []string{"git checkout -qb topic", "git add draft.md"} {
		b := newBench(t).withWork()
		b.call(command)
		b.sh("git commit -qm mine")
		before := b.snapshot()
		assert.NotEmpty(t, b.refusals(), command)
		assert.Equal(t, before, b.snapshot(), command)
	}
}

func TestAFileOfWhichACommitHoldsOnlyPart(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.sh(`git init -q; git config filter.strip.clean 'grep -v OUT'; echo '*.ipynb filter=strip' > .gitattributes
			printf 'code\nOUT\n' > n.ipynb; touch -d 2020-01-01 n.ipynb; git add -A; git commit -qm start`)
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "rm n.ipynb") })
	})
}

func TestACallThatWasRefusedIsNotTheLatest(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().call("rm draft.md")
		b.propose(call.Shell{Command: "git reset --hard"})
		b.sh("echo human > src/a.c; git commit -qam mine")
		b.undoAll("")
		assert.Equal(t, "draft\nhuman\n", b.sh("cat draft.md src/a.c"))
	})
}

func TestGeneratedNamesWithinANamedTree(t *testing.T) {
	b := newBench(t).withWork()
	b.sh(`mkdir -p web/node_modules/a pkg/node_modules; echo a > web/node_modules/a/f; echo page > web/index.js
		echo one > pkg/node_modules/patched; git add -f pkg; git commit -qm patch; echo two > pkg/node_modules/patched
		git init -q inner; git -C inner commit -q --allow-empty -m one; git -C inner branch node_modules/fix`)
	for _, command := range []string{"mv web app", "rm -rf pkg", "rm -rf inner"} {
		b.takesBack(command, func() guard.Verdict { return b.call(command) })
	}
	b.sh("git -C inner rev-parse --verify node_modules/fix")
	b.call("rm -rf web")
	b.undoAll("")
	assert.Equal(t, "index.js\n", b.sh("ls web"))
}

func TestARunningCallKeepsWhatItWasPromised(t *testing.T) {
	b := newBench(t).withWork()
	b.configure(func(c *guard.Config) { c.Undo.MaxSize = 1_000_000 })
	b.sh("head -c 450000 /dev/urandom > app.db; head -c 600000 /dev/urandom > ~/big.dat")
	before := b.snapshot()
	reset, result := b.propose(call.Shell{Command: "git reset --hard"})
	other, _ := b.propose(call.Shell{Command: "rm ~/big.dat"})
	assert.Contains(t, other.Message(), "the undo store has no room")
	b.sh("git reset -q --hard")
	b.finish(result)
	b.undoAll(reset.ID)
	assert.Equal(t, before, b.snapshot())
}

func TestALargeFileCostsOnlyItsChangedParts(t *testing.T) {
	b := newBench(t).withWork()
	b.sh("head -c 4000000 /dev/urandom > app.db")
	before := b.snapshot()
	for range 4 {
		b.callAs(opaque, "head -c 8 /dev/urandom | dd of=app.db bs=1 seek=2000000 conv=notrunc")
	}
	if chunked := b.sh("ls ~/.local/state/sayso/undo/objects"); strings.Contains(chunked, ".chunks") { // else blocks are shared
		assert.Less(t, b.storeSize(), int64(5_500_000))
	}
	_, refused, err := b.undo(undo.Choice{Scope: undo.Conversation}, false)
	require.NoError(t, err)
	assert.Empty(t, refused)
	assert.True(t, assert.ObjectsAreEqual(before, b.snapshot()))
}
