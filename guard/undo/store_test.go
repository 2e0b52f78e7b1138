//go:build unix

package undo_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
)

func (b *bench) decisions(want map[string]guard.Decision) {
	b.t.Helper()
	for command, decision := range want {
		verdict, _ := b.propose(call.Shell{Command: command})
		assert.Equal(b.t, decision, verdict.Decision, "%s: %s", command, verdict.Message())
	}
}

func TestDestroyingWhatCannotBeKeptAsks(t *testing.T) {
	b := newBench(t).withWork()
	b.sh("head -c 300000 /dev/urandom | tee recording.wav > build.log; head -c 300000 /dev/urandom > logo.png; git add logo.png; git commit -qm logo")
	b.configure(func(c *guard.Config) { c.Undo.MaxSize = 200_000 })
	b.decisions(map[string]guard.Decision{
		"rm recording.wav":          guard.Ask,
		"cp draft.md recording.wav": guard.Ask,
		"echo >> recording.wav":     guard.Pass,
		"mv recording.wav notes/":   guard.Pass,
		"make > build.log":          guard.Pass,
		"rm draft.md logo.png":      guard.Pass,
	})
	verdict, _ := b.propose(call.Delete{Path: "recording.wav"})
	assert.Contains(t, verdict.Message(), "Rule: cannot-undo")
	assert.Contains(t, verdict.Message(), "recording.wav (it is too large)")
	assert.Contains(t, verdict.Message(), "sayso cannot undo this")
}

func TestAStoreThatCannotBeWrittenBlocksNoBuild(t *testing.T) {
	eachWay(t, func(_ *testing.T, b *bench) {
		b.withWork().sh("mkdir -p ~/.local/state/sayso; touch ~/.local/state/sayso/undo")
		b.decisions(map[string]guard.Decision{
			"cargo build":         guard.Pass,
			"rm -rf node_modules": guard.Pass,
			"echo new > new.md":   guard.Pass,
			"sed -i 1d draft.md":  guard.Pass,
			"rm docs/clean.md":    guard.Pass,
			"rm draft.md":         guard.Ask,
		})
	})
}

func TestTheOldestCallsMakeRoom(t *testing.T) {
	b := newBench(t).withWork()
	b.configure(func(c *guard.Config) { c.Undo.MaxSize = 500_000 })
	var ids []string
	for range 12 {
		b.sh("head -c 100000 /dev/urandom > data.bin")
		verdict := b.call("rm data.bin")
		require.Equal(t, guard.Pass, verdict.Decision)
		require.LessOrEqual(t, b.storeSize(), int64(500_000))
		ids = append(ids, verdict.ID)
	}
	_, _, err := b.undo(undo.Choice{ID: ids[0]}, false)
	require.ErrorIs(t, err, undo.ErrNothingToUndo)
	b.undoAll(ids[10])
	assert.FileExists(t, b.project+"/data.bin")
}

func TestOldCallsAreForgotten(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("head -c 100000 /dev/urandom > data.bin")
		b.callAs(opaque, "rm data.bin")
		longAgo := time.Now().AddDate(0, 0, -undo.DefaultDays-1)
		records, err := filepath.Glob(b.config.Undo.Dir + "/calls/*")
		require.NoError(t, err)
		text, err := os.ReadFile(records[0])
		require.NoError(t, err)
		text = regexp.MustCompile(`"start":"[^"]*"`).ReplaceAll(text, []byte(`"start":"`+longAgo.Format(time.RFC3339)+`"`))
		require.NoError(t, os.WriteFile(records[0], text, 0o600))
		require.NoError(t, os.WriteFile(b.config.Undo.Dir+"/pruned", nil, 0o600))
		require.NoError(t, os.Chtimes(b.config.Undo.Dir+"/pruned", longAgo, longAgo))

		b.takesBack("after pruning", func() guard.Verdict { return b.callAs(opaque, "rm draft.md .env") })
		assert.Less(t, b.storeSize(), int64(100_000))
	})
}

func TestTheStoreGrowsOnlyWithWhatChanged(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("for i in $(seq 200); do echo $i > notes/$i; done; head -c 2000000 /dev/urandom > big; git add big; git commit -qm big")
		b.sh("git update-ref refs/remotes/origin/main HEAD")
		time.Sleep(50 * time.Millisecond) // a file that has just changed is looked at twice
		b.callAs(opaque, "true")
		size := b.storeSize()
		assert.Less(t, size, int64(200_000), "git holds the clean file")
		for range 20 {
			b.callAs(opaque, "true")
			b.call("cat draft.md")
		}
		assert.Equal(t, size, b.storeSize())
		for i := range 20 {
			b.callAs(opaque, fmt.Sprintf("echo call %d > notes/1", i))
		}
		assert.Less(t, b.storeSize(), size+20*3000)
	})
}

func TestTheStoreIsPrivateAndTheRepositoryUntouched(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		const listing = "find .git -type f -exec cksum {} + | sort"
		b.withWork().sh(`git config core.fsmonitor 'touch ~/ran'; git config filter.x.clean 'touch ~/ran'; echo '* filter=x' > .gitattributes; touch docs/clean.md`)
		before := b.sh(listing)
		b.callAs(opaque, "echo x > docs/clean.md")
		b.call("rm .env")
		assert.Equal(t, before, b.sh(listing))
		assert.NoFileExists(t, b.home+"/ran")
		require.NoError(t, filepath.WalkDir(b.config.Undo.Dir, func(name string, entry fs.DirEntry, _ error) error {
			info, err := entry.Info()
			assert.Zero(t, info.Mode().Perm()&0o077, name)
			return err
		}))
	})
}

func TestADamagedCopyIsNotRestored(t *testing.T) {
	b := newBench(t).withWork()
	b.call("echo new > draft.md")
	b.sh("for f in ~/.local/state/sayso/undo/objects/*; do echo DRAFT > $f; done")
	_, refused, err := b.undo(undo.Choice{}, true)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"draft.md": "its copy in the store is missing or damaged"}, refused)
	assert.Equal(t, "new\n", b.sh("cat draft.md"))
}

// overdue has a deadline that is past, and so leaves no time for copying, but never ends.
type overdue struct{ context.Context }

func (overdue) Deadline() (time.Time, bool) { return time.Now(), true }

func TestWhatThereWasNoTimeToCopyIsNamedAndKeptByTheNextCall(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork()
		age()
		kept := b.store().Keep(overdue{t.Context()}, undo.Request{Folders: []string{b.project}, Targets: []undo.Target{{Path: undo.Name(b.project + "/.env")}}})
		assert.Contains(t, kept.Targets[0].String(), ".env (copying it took too long)")
		assert.Contains(t, kept.Folders[0].String(), "(copying it took too long)")
		b.store().Discard("", "")
		b.takesBack("next", func() guard.Verdict { return b.callAs(opaque, "rm -r draft.md notes src") })
	})
}

func TestASlowGitIsWaitedFor(t *testing.T) {
	b := newBench(t).withWork()
	before, slow := b.snapshot(), t.TempDir()
	b.sh(fmt.Sprintf(`printf '#!/bin/sh\ncase "$*" in *for-each-ref*|*--git-common-dir*) sleep 1.1;; esac\nexec %%s "$@"\n' "$(command -v git)" > %[1]s/git; chmod +x %[1]s/git`, slow))
	path := os.Getenv("PATH")
	t.Setenv("PATH", slow+":"+path)
	verdict, result := b.propose(opaque)
	t.Setenv("PATH", path)
	assert.Equal(t, "the uncommitted work", verdict.Kept)
	b.sh("git reset -q --hard")
	b.finish(result)
	b.undoAll("")
	assert.Equal(t, before, b.snapshot())
}

func TestWhatThereWasNoRoomForIsReadAgainOnlyWhenThereIs(t *testing.T) {
	b := newBench(t).withWork()
	b.configure(func(c *guard.Config) { c.Undo.MaxSize = 5_000_000 })
	b.sh("for f in ~/a ~/b big; do head -c 2000000 /dev/urandom > $f; done")
	age()
	_, filling := b.propose(call.Shell{Command: "rm ~/a ~/b"})
	assert.Contains(t, b.callAs(opaque, "true").Kept, "big (the undo store has no room for it)")

	// With no time to read it, the reason would be another.
	kept := b.store().Keep(overdue{t.Context()}, undo.Request{Folders: []string{b.project}})
	assert.Contains(t, kept.Folders[0].String(), "big (the undo store has no room for it)")

	b.finish(filling)
	b.configure(func(c *guard.Config) { c.Undo.MaxSize = 0 })
	b.takesBack("with room", func() guard.Verdict { return b.callAs(opaque, "rm big") })
}
