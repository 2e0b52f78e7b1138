//go:build unix

package undo_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
)

func TestAVeryLargeFileIsKeptWithinTheCap(t *testing.T) {
	t.Parallel()
	b := newBench(t).withWork()
	b.sh("truncate -s 129M take.wav; echo end >> take.wav")
	for _, action := range []call.Action{opaque, call.Shell{Command: "sed -i 1d take.wav"}} {
		b.callAs(action, "echo > take.wav")
		b.undoAll("")
		assert.Equal(t, fmt.Sprintln(129<<20+4, "end"), b.sh("echo $(wc -c < take.wav) $(tail -c 4 take.wav)"))
	}
	b.callAs(opaque, "mv take.wav notes/")
	b.undoAll("")
	assert.Equal(t, "./take.wav\n", b.sh("find . -name '*.wav'"))
}

func TestLargeFilesLeaveRoomForSmallOnes(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.configure(func(c *guard.Config) { c.Undo.MaxSize = 4_000_000 })
		b.withWork().sh("head -c 1990000 /dev/urandom > a.wav")
		b.callAs(opaque, "true")
		b.sh("head -c 50000 /dev/urandom > essay.md; head -c 1500000 /dev/urandom > b.wav")
		verdict := b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "rm essay.md") })
		assert.Contains(t, verdict.Kept, "not "+b.project+"/b.wav")

		b.sh("rm a.wav")
		b.takesBack("once there is room", func() guard.Verdict { return b.callAs(opaque, "rm b.wav") })
	})
}

func TestWritesThroughLinksThatLeadOutside(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.withWork().sh(`mkdir -p ~/shared template; echo mine | tee ~/shared/{a,b}; ln -s ~/shared/a notes/a; ln -s ../../shared/b docs/b
			git add docs; git commit -qm link docs; echo theirs | tee template/{a,b}; ln -s ~/shared out`)
		for _, command := range []string{"cp -r template/. notes", "cp -r template/. docs", "cp -r template/. out", "cp -r template/* out/"} {
			b.takesBack(command, func() guard.Verdict { return b.call(command) })
		}
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "echo lost | tee notes/a docs/b") })
	})
}

func TestAFolderNamedBuildOutsideARepository(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.sh("mkdir build target; echo mine > build/release.py; touch target/CACHEDIR.TAG; head -c 3000000 /dev/urandom > target/app")
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "rm -r build") })
		assert.Less(t, b.storeSize(), int64(100_000), "a tool has marked its own folder")
	})
}

func TestWritesThroughHardLinks(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.withWork().callAs(opaque, "true")
		b.sh("ln draft.md notes/twin.md; echo list > ~/list; ln ~/list list")
		b.takesBack("named", func() guard.Verdict { return b.call("echo lost > list") })
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "echo lost | tee notes/twin.md list") })
		b.takesBack("a link in a file's place", func() guard.Verdict { return b.callAs(opaque, "ln -f list notes/idea.md") })

		b.sh("echo human | tee -a ~/list notes/twin.md")
		b.takesBack("saved under another name", func() guard.Verdict { return b.callAs(opaque, "rm list draft.md") })
	})
}

func TestTheCommitsOfARepositoryWithinTheWorkspace(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh(`git clone -q . copy; git init -q inner; cd inner; echo one | tee clean dirty; git add .; git commit -qm one; echo two > dirty`)
		const history = "git -C inner fsck; git -C inner log --format=%s; git -C inner status --porcelain"
		b.takesBack("a commit", func() guard.Verdict { return b.callAs(opaque, "cd inner; touch new; git add new; git commit -qm two") })
		b.sh("git -C inner commit -q --allow-empty -m mine")
		before := b.snapshot()
		for action, command := range map[call.Action]string{opaque: "rm -rf inner", call.Shell{Command: "git clean -qffd inner"}: "git clean -qffd inner"} {
			verdict := b.callAs(action, command)
			assert.NotContains(t, verdict.Message(), "inner or any other")
			b.undoAll("")
			assert.Equal(t, before, b.snapshot(), command)
			assert.Equal(t, "mine\none\n M dirty\n", b.sh("{ "+history+"; } 2>&1 | grep -v dangling"), command)
		}
		verdict, _ := b.propose(call.Shell{Command: "git clean -ffd"})
		assert.Contains(t, verdict.Message(), "the commits of "+b.project+"/copy", "its remote has them")
	})
}

func TestANewRepositoryIsRemoved(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.sh("echo plan > plan.md")
		for _, command := range []string{"git init -q", "git init -q && git add -A && git commit -qm start", "git init -q sub"} {
			b.takesBack(command, func() guard.Verdict { return b.call(command) })
			assert.Equal(t, "plan.md\n", b.sh("ls -A"))
		}
		b.call("git init -q")
		b.sh("git add -A; git commit -qm mine")
		_, _, _ = b.undo(undo.Choice{}, true)
		assert.Equal(t, "mine\n", b.sh("git log --format=%s"))
	})
}

func TestTheWorkspacesOwnCommits(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().callAs(opaque, "true")
		b.sh("git commit -q --allow-empty -m mine; git stash -q; echo again >> src/a.c")
		before := b.snapshot()
		for _, command := range []string{"rm -rf .git", "rm -rf .git src docs", "rm -rf .git; git init -q; git add -A; git commit -qm fresh"} {
			age()
			b.callAs(opaque, command)
			b.undoAll("")
			assert.Equal(t, before, b.snapshot(), command)
			assert.Equal(t, "mine\nstart\n", b.sh("{ git fsck; git log --format=%s; } 2>&1 | grep -v dangling"), command)
		}
	})
}
