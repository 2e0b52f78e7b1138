//go:build unix

package undo_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
)

const damage = "echo lost | tee src/a.c big.bin; rm -r notes .env; echo new > made; git reset -q; git branch -q extra"

// TestVictim is the process that is killed. It does one thing in a bench that its parent made.
func TestVictim(t *testing.T) {
	home, job := os.Getenv("VICTIM_HOME"), os.Getenv("VICTIM_JOB")
	if home == "" {
		t.Skip("TestKillingTheProcessAtAnyStepLosesNothing runs it")
	}
	steps, err := strconv.Atoi(os.Getenv("VICTIM_STEPS"))
	require.NoError(t, err)
	undo.AtEachStep(func() {
		if steps--; steps < 0 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
	})
	switch b := benchAt(t, home); job {
	case "keep":
		b.propose(call.Shell{Command: damage})
	case "finish":
		require.NoError(t, b.engine.Finished(t.Context(), call.Result{Conversation: "talk", ID: "1"}))
	case "restore":
		b.undoAll("")
	}
}

// killAfter reports whether the job had more steps than that.
func (b *bench) killAfter(job string, steps int) bool {
	victim := exec.Command(os.Args[0], "-test.run=^TestVictim$")
	victim.Env = append(os.Environ(), "VICTIM_HOME="+b.home, "VICTIM_JOB="+job, fmt.Sprint("VICTIM_STEPS=", steps))
	output, err := victim.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
		return true
	}
	require.NoError(b.t, err, "%s", output)
	return false
}

func TestKillingTheProcessAtAnyStepLosesNothing(t *testing.T) {
	t.Parallel()
	for _, job := range []string{"keep", "finish", "restore"} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			steps := 0
			for killed := true; killed; steps++ {
				b := newBench(t).withWork()
				b.sh("yes | head -c 1100000 > big.bin")
				before := b.snapshot()
				if job == "keep" { // the host stops the call, and the agent tries again
					killed = b.killAfter(job, steps)
				}
				_, result := b.propose(call.Shell{Command: damage})
				b.sh(damage)
				after := b.snapshot()
				if job == "finish" {
					killed = b.killAfter(job, steps)
				} else {
					b.finish(result)
				}
				if job == "restore" {
					killed = b.killAfter(job, steps)
					for name, now := range b.snapshot() {
						isWhole := now == before[name] || now == after[name] || strings.HasPrefix(name, "(git)") || strings.Contains(name, ".sayso-undo-")
						assert.True(t, isWhole, "after %d steps, %s is neither the old nor the new file", steps, name)
					}
				}
				if _, refused, err := b.undo(undo.Choice{}, false); job != "restore" || !errors.Is(err, undo.ErrNothingToUndo) {
					require.NoError(t, err)
					require.Empty(t, refused)
				}
				require.True(t, assert.ObjectsAreEqual(before, b.snapshot()), "killed after %d steps", steps)
			}
			assert.Greater(t, steps, 4)
		})
	}
}
