//go:build unix

package undo_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
)

// takesBack runs something, and wants undo to bring back every byte, and the undo of that to go forward again.
func (b *bench) takesBack(name string, run func() guard.Verdict) guard.Verdict {
	b.t.Helper()
	before := b.snapshot()
	verdict := run()
	after := b.snapshot()
	require.NotEqual(b.t, before, after, "%s changed nothing", name)
	own := b.undoAll("")
	require.Equal(b.t, before, b.snapshot(), name)
	redo := b.undoAll(own)
	require.Equal(b.t, after, b.snapshot(), "%s, redone", name)
	b.undoAll(redo)
	return verdict
}

func TestRoutineLossesPassInSilenceAndAreTakenBack(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork()
		for _, command := range []string{
			"rm draft.md",
			"rm [[:lower:]]raft.md",
			"truncate -s 0 lin?",
			"rm notes/*.md docs/clean.md link",
			"echo new > src/a.c",
			"cd src && sed -i.bak s/edited// a.c && false",
			"cp docs/clean.md src/a.c",
			"cp -r docs/. notes",
			"mv draft.md src/a.c",
			"mv notes archive",
			"echo B=2 >> .env",
			"chmod -R go-rx src",
			"ln -sfn docs link",
			"mkdir -p deep/er/still && touch deep/er/still/new",
			"find . -name '*.md' -path './notes/*' -exec truncate -s 0 {} +",
			"perl -pi -e 's/e/E/g' src/a.c draft.md",
			`awk 'BEGIN { print "x" > "draft.md" }'`,
			"git stash -u",
			"git add -A && git commit -qm work",
			"git switch -qc topic && git tag v1",
			"touch $'odd \\xff\\n*name' && rm draft.md",
		} {
			assert.Equal(t, guard.Pass, b.takesBack(command, func() guard.Verdict { return b.call(command) }).Decision, command)
		}
		for command, action := range map[string]call.Action{
			"echo slim > src/a.c":                 call.Write{Path: "src/a.c", Content: "slim\n"},
			"echo KEY=2 > .env":                   call.Edit{Path: ".env"},
			"rm draft.md && echo short >draft.md": call.Delete{Path: "draft.md"},
			"sed -i s/e/E/ src/* docs/* .env":     call.Shell{Command: "npx prettier --write ."},
			": > src/a.c; rm -r docs notes/*.md":  call.Shell{Command: "powershell -File Tidy.ps1"},
			": > notes/idea.md":                   call.Shell{Command: `python3 -c "open('notes/idea.md', 'w').write(lost)"`},
			"mv src lib; echo x > src":            opaque,
			"rm -r notes/idea.md; mkdir draft":    call.Tool{Server: "editor", Name: "apply_refactoring"},
		} {
			b.takesBack(command, func() guard.Verdict { return b.callAs(action, command) })
		}
	})
}

func TestAuthorizedLossesAreTakenBackAndThePromptSaysSo(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh(`git stash -q; git stash apply -q --index; git branch topic $(git commit-tree -m only HEAD^{tree} -p HEAD)
			mkdir ~/papers; echo thesis > ~/papers/a.txt; echo 'alias l=ls' > ~/.zshrc; git init -q clone; echo theirs > clone/file`)
		for _, command := range []string{
			"git reset --hard && git clean -fdx",
			"git checkout -- .",
			"git stash clear",
			"git branch -D topic",
			"git checkout -f topic",
			"rm -rf src notes .env clone",
			"rm -r ~/papers",
			"echo > ~/.zshrc",
		} {
			verdict := b.takesBack(command, func() guard.Verdict { return b.call(command) })
			assert.Contains(t, verdict.Message(), "`sayso undo` can take this back", command)
		}
	})
}

func TestAPromptNeverPromisesToUndoARemoteEffect(t *testing.T) {
	b := newBench(t).withWork()
	for command, want := range map[string]string{
		"git push --force":             "sayso cannot undo this.",
		"ssh box rm -rf /srv/app":      "sayso cannot undo this.",
		"sudo rm /etc/motd.sayso-test": "sayso cannot undo this.",
		`rm -rf "$SOMEWHERE"`:          "sayso cannot undo this.",
		"git reset --hard && git push": "cannot undo the rest",
	} {
		verdict, _ := b.propose(call.Shell{Command: command}) // only ever text
		assert.Contains(t, verdict.Message(), want, command)
	}
}

func TestAFolderThatIsNoRepository(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.sh("mkdir -p lib/empty node_modules/big; echo mine > lib/a.py; echo plan > plan.md; head -c 3000000 /dev/urandom > node_modules/big/blob")
		b.takesBack("opaque", func() guard.Verdict {
			return b.callAs(opaque, "rm -r lib; echo x > plan.md; mkdir new; echo y > new/y")
		})
		assert.Less(t, b.storeSize(), int64(100_000), "what is generated is not kept")

		b.sh("mkdir build; echo mine > build/release.py")
		b.takesBack("a name that may be source", func() guard.Verdict { return b.call("rm -rf build") })
	})
}

func TestARepositoryWithinTheWorkspace(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.withWork().sh(`git init -q inner; cd inner; echo one > f; git add f; git commit -qm one; echo two > f; cd ..
			git -c protocol.file.allow=always submodule add -q ./inner module; echo three > module/f`)
		b.takesBack("opaque", func() guard.Verdict {
			return b.callAs(opaque, "git -C inner checkout -q .; git -C module checkout -q .")
		})
	})
}

func TestWhatGitDoesNotCompareOrStoreAsItIs(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.sh(`git init -q; echo '*.txt text eol=crlf' > .gitattributes; printf 'a\r\n' > dos.txt; echo shared > local.conf
			git add -A; git commit -qm start; git update-index --assume-unchanged local.conf; echo mine > local.conf`)
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "rm dos.txt; echo lost > local.conf") })
	})
}

func TestConflictsThatWereHalfResolved(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.sh(`git init -q -b main; echo 0 > f; git add f; git commit -qm 0; git switch -qc topic; echo 1 > f; git commit -qam 1
			git switch -q main; echo 2 > f; git commit -qam 2; git merge -q topic || echo resolved > f`)
		b.takesBack("abort", func() guard.Verdict { return b.call("git reset -q --hard") })
	})
}

func TestAnEditSavedJustBeforeTheCall(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork()
		for i := range 30 {
			saved := []byte{'a' + byte(i)} // the same size, and often the same time
			require.NoError(t, os.WriteFile(b.project+"/draft.md", saved, 0o644))
			_, result := b.propose(opaque)
			require.NoError(t, os.WriteFile(b.project+"/draft.md", []byte("!"), 0o644))
			b.finish(result)
			b.undoAll("")
			restored, err := os.ReadFile(b.project + "/draft.md")
			require.NoError(t, err)
			require.Equal(t, saved, restored)
		}
	})
}

func TestWhatHasChangedSinceIsLeftUnlessForced(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork()
		b.callAs(opaque, "echo agent | tee draft.md src/a.c; mkdir new; echo agent > new/file")
		b.sh("echo human > draft.md; echo human > new/mine")
		_, refused, err := b.undo(undo.Choice{}, false)
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"draft.md": "it has changed since"}, refused)
		assert.Equal(t, "human\none\nedited\nmine\n", b.sh("cat draft.md src/a.c; ls new"))

		own, refused, err := b.undo(undo.Choice{}, true)
		require.NoError(t, err)
		assert.Empty(t, refused)
		assert.Equal(t, "draft\nhuman\n", b.sh("cat draft.md new/mine"))
		b.undoAll(own)
		assert.Equal(t, "human\n", b.sh("cat draft.md"))
	})
}

func TestAFileThatComesIntoViewIsNotTakenForNew(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("mkdir dist; echo built > dist/app.js")
		time.Sleep(50 * time.Millisecond) // more than a tick of the file system's clock
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "echo .env > .gitignore") })
		assert.FileExists(t, b.project+"/dist/app.js")
	})
}

func TestAFolderThatHasBecomeALinkIsNotWrittenThrough(t *testing.T) {
	b := newBench(t).withWork()
	b.call("rm notes/idea.md")
	b.sh("mkdir ~/elsewhere; rm -r notes; ln -s ~/elsewhere notes")
	_, refused, err := b.undo(undo.Choice{}, true)
	require.NoError(t, err)
	assert.Contains(t, refused["notes/idea.md"], "has become a link")
	assert.NoFileExists(t, b.home+"/elsewhere/idea.md")
}

func TestADatabaseIsRestoredWithItsLog(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("it needs Python's SQLite")
	}
	eachWay(t, func(t *testing.T, b *bench) {
		// Leaving without closing keeps the rows in the write-ahead log.
		sql := func(statements string) string {
			return `python3 -c "import os, sqlite3; c = sqlite3.connect('app.db'); c.executescript('pragma journal_mode=wal;` + statements +
				`'); print(c.execute('select count(*) from t').fetchone()[0], flush=True); os._exit(0)"`
		}
		b.withWork().sh(sql("create table t(a); insert into t values (1), (2)"))
		b.callAs(call.Shell{Command: "sqlite3 app.db 'delete from t where a = 1'"}, sql("delete from t where a = 1"))
		b.undoAll("")
		assert.Equal(t, "2\n", b.sh(sql("")))

		b.callAs(opaque, sql("delete from t"))
		b.sh(sql("insert into t values (3); pragma wal_checkpoint(truncate)"))
		_, refused, err := b.undo(undo.Choice{}, false)
		require.NoError(t, err)
		assert.Contains(t, refused, "app.db")
		assert.Equal(t, "1\n", b.sh(sql("")))
		_, _, err = b.undo(undo.Choice{}, true)
		require.NoError(t, err)
		assert.Equal(t, "2\n", b.sh(sql("")))
	})
}

func TestCallsThatRunSideBySide(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		start := b.withWork().snapshot()
		long, result := b.propose(opaque)
		b.call("echo edit > draft.md")
		b.sh("rm notes/idea.md")
		b.finish(result)

		b.undoAll(long.ID)
		assert.Equal(t, "edit\nidea\n", b.sh("cat draft.md notes/idea.md"), "the other call's edit stands")
		b.undoAll("")
		assert.Equal(t, start, b.snapshot())
	})
}

func TestCallsWhoseEndIsNeverReported(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork()
		var states []map[string]string
		for i, command := range []string{"echo one > draft.md", "echo two > draft.md; rm .env", "echo three > draft.md", "rm draft.md docs/clean.md"} {
			states = append(states, b.snapshot())
			b.propose([]call.Action{call.Shell{Command: command}, opaque}[i%2])
			b.sh(command)
		}
		for ; len(states) > 0; states = states[:len(states)-1] {
			b.undoAll("")
			require.Equal(t, states[len(states)-1], b.snapshot())
		}
		_, _, err := b.undo(undo.Choice{}, false)
		assert.ErrorIs(t, err, undo.ErrNothingToUndo)
	})
}

func TestDeletionsByACallWhoseEndAloneIsNotReported(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().call("rm .env")
		before := b.snapshot()
		b.propose(opaque)
		b.sh("rm -r notes draft.md")
		b.undoAll("")
		assert.Equal(t, before, b.snapshot())
	})
}

func TestACallThatGoesOnInTheBackground(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.withWork().takesBack("detached", func() guard.Verdict {
			defer b.sh("rm draft.md")
			return b.callAs(call.Shell{Command: "nohup mytool > /dev/null 2>&1 &"}, "true")
		})
	})
}

func TestManySmallFiles(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("for i in $(seq 150); do echo $i > notes/$i; echo clean $i > docs/$i; done; : > notes/zero; git add docs; git commit -qm docs")
		b.takesBack("named", func() guard.Verdict { return b.call("rm -r notes docs") })
		b.takesBack("opaque", func() guard.Verdict { return b.callAs(opaque, "rm -r notes; mv docs papers") })
		assert.Equal(t, "150\n", b.sh("cat notes/150"))
	})
}

// Times are all that a process without a watcher goes by, so here they are old.
func TestChangesThatLeaveOldTimesOnFiles(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.withWork().sh("mkdir -p docs/deep; echo deep > docs/deep/a; git add docs; git commit -qm deep")
		for _, command := range []string{
			"cp -p docs/clean.md was; echo CLEAN > docs/clean.md; touch -r was docs/clean.md; rm was",
			"mv docs was; mv notes docs",
			"mv src/a.c was; mv docs/clean.md src/a.c",
			"rm docs/deep/a",
			"rmdir notes/empty; mkdir src/empty",
		} {
			time.Sleep(50 * time.Millisecond)
			b.callAs(opaque, "echo $RANDOM >> stamp")
			time.Sleep(50 * time.Millisecond)
			b.takesBack(command, func() guard.Verdict { return b.callAs(opaque, command) })
		}
	})
}

func TestAFileTooLargeToKeepIsMovedBack(t *testing.T) {
	b := newBench(t).withWork()
	b.sh("truncate -s 200M video.mov")
	assert.Equal(t, guard.Pass, b.call("mv video.mov notes/").Decision)
	b.undoAll("")
	assert.Equal(t, "video.mov\n", b.sh("find . -name '*.mov' -size +100M | cut -c3-"))
	assert.Less(t, b.storeSize(), int64(100_000))
}
