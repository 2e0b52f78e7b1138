//go:build unix

package undo_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
)

const (
	discarding  = "git checkout -q -- src/a.c; rm ~/list.txt"
	humansEdits = "echo human | tee src/a.c draft.md ~/list.txt"
)

func TestEditsSavedBeforeAYesThatTheHostReports(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("echo list > ~/list.txt")
		verdict, result := b.propose(call.Shell{Command: discarding})
		require.Equal(t, guard.Ask, verdict.Decision)
		b.sh(humansEdits)
		saved := b.snapshot()
		require.NoError(t, b.engine.Starting(t.Context(), result.Conversation, result.ID))
		b.sh(discarding)
		b.finish(result)
		b.undoAll("")
		assert.Equal(t, saved, b.snapshot())
	})
}

func TestEditsSavedBeforeACallWhoseDurationTheHostReports(t *testing.T) {
	eachWay(t, func(t *testing.T, b *bench) {
		b.withWork().sh("echo list > ~/list.txt")
		_, result := b.propose(call.Shell{Command: discarding})
		b.sh(humansEdits)
		saved := b.snapshot()
		if b.config.Undo.Workspaces == nil { // nothing is there to keep the two that the call destroys
			saved["src/a.c"], saved[b.home+"/list.txt"] = "-rw-r--r-- one\nedited\n", "-rw-r--r-- list\n"
		}
		for !b.config.Undo.Workspaces.HasKeptAgain() {
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(2200 * time.Millisecond)
		began := time.Now()
		b.sh(discarding)
		result.Took = time.Since(began)
		b.finish(result)
		assert.Equal(t, map[string]string{"draft.md": "it may have changed before or after the call"}, b.refusals())
		assert.Equal(t, saved, b.snapshot())
	})
}

func TestTheNextCallWaitsForWhatTheLastLeftToTheBackground(t *testing.T) {
	b := newBench(t).withWork()
	b.reside(&undo.Workspaces{})
	var states []map[string]string
	for _, command := range []string{"git add -A; git commit -qm work", "rm draft.md", "echo new > src/a.c"} {
		states = append(states, b.snapshot())
		_, result := b.propose(opaque)
		b.sh(command)
		require.NoError(t, b.engine.Finished(t.Context(), result))
	}
	for ; len(states) > 0; states = states[:len(states)-1] {
		b.undoAll("")
		require.Equal(t, states[len(states)-1], b.snapshot())
	}
}

func TestAnEditSavedAfterTheReplyIsNotTheCalls(t *testing.T) {
	b := newBench(t).withWork()
	b.reside(&undo.Workspaces{})
	_, result := b.propose(opaque)
	b.sh("rm .env; echo call > src/a.c")
	release := b.config.Undo.Workspaces.Hold(b.project)
	require.NoError(t, b.engine.Finished(t.Context(), result))
	age()
	b.sh("echo human | tee src/a.c draft.md")
	release()
	assert.Len(t, b.refusals(), 2)
	assert.Equal(t, "KEY=1\nhuman\nhuman\n", b.sh("cat .env src/a.c draft.md"))
}

func TestSlowWorkInTheBackgroundLeavesTheNextCallTimeToKeep(t *testing.T) {
	t.Parallel()
	b := newBench(t).withWork()
	b.reside(&undo.Workspaces{})
	before := b.snapshot()
	release := b.config.Undo.Workspaces.Hold(b.project)
	_, result := b.propose(opaque)
	release()
	b.sh("rm draft.md")
	b.finish(result)
	b.undoAll("")
	assert.Equal(t, before, b.snapshot())
}

func TestAnEditSavedTooLateToTellFromTheCallsCanStillBeHad(t *testing.T) {
	for name, took := range map[string]time.Duration{"the host times calls": time.Millisecond, "it does not": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t).withWork()
			b.reside(&undo.Workspaces{})
			b.sh("echo list > ~/list.txt")
			_, result := b.propose(call.Shell{Command: discarding})
			release := b.config.Undo.Workspaces.Hold(b.project)
			b.sh("echo human | tee src/a.c ~/list.txt")
			for release(); !b.config.Undo.Workspaces.HasKeptAgain(); {
				time.Sleep(10 * time.Millisecond)
			}
			b.sh(discarding)
			result.Took = took
			b.finish(result)

			b.undoAll("")
			records, err := b.store().Records(t.Context(), func(undo.Call) bool { return true })
			require.NoError(t, err)
			for _, r := range records { // on a slow machine, the call's own record has the edit
				if r.IsAside {
					_, _, err = b.undo(undo.Choice{ID: r.ID}, true)
					require.NoError(t, err)
				}
			}
			assert.Equal(t, "human\nhuman\n", b.sh("cat src/a.c ~/list.txt"))
		})
	}
}

func TestACallThatStaysOpenCostsLittle(t *testing.T) {
	const cost = 200 * time.Millisecond // to look at 100,000 files
	var age, spent time.Duration
	for ; age < time.Hour; age += cost + undo.PauseAfter(cost, age) {
		spent += cost
	}
	assert.Less(t, spent, 15*time.Second)
}
