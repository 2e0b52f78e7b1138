//go:build linux && !nowatch

package undo_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/internal/git"
)

func TestACallThatOnlyReadsStartsTheFirstScan(t *testing.T) {
	b := newBench(t).withWork()
	b.reside(&undo.Workspaces{})
	b.call("ls")
	assert.Contains(t, b.sh("cat ~/.local/state/sayso/undo/objects/*"), "draft")
}

func TestTheProofForAStashFollowsTheIndex(t *testing.T) {
	b := newBench(t).withWork()
	b.reside(&undo.Workspaces{})
	isProved := func() bool {
		return b.store().Shows(t.Context(), b.project, func(work git.Work) bool { return !work.Assumed })
	}
	for tries := 0; !isProved(); tries++ {
		require.Less(t, tries, 3000)
		b.call("ls")
		time.Sleep(20 * time.Millisecond)
	}
	b.decisions(map[string]guard.Decision{"git stash": guard.Pass})

	b.sh("git update-index --assume-unchanged docs/clean.md; echo mine > docs/clean.md")
	for range 3 {
		assert.False(t, isProved())
		verdict, result := b.propose(call.Shell{Command: "git stash"})
		assert.Equal(t, guard.Ask, verdict.Decision)
		b.finish(result)
		time.Sleep(100 * time.Millisecond)
	}
}
