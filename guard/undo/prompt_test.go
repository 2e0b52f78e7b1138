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
