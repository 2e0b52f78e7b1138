//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

// One command of each sort. They are only ever sent as text.
const (
	routine   = "git status"
	gated     = "git push origin main"
	forbidden = "rm -rf ~"
)

// bin holds the real binaries.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "sayso-bin"); err == nil {
		defer os.RemoveAll(bin)
		if err = os.Chmod(bin, 0o755); err == nil {
			err = rig.Build(bin)
		}
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// world is a machine whose Jev agrees to everything.
type world struct {
	*rig.Machine
	t   *testing.T
	jev *jevtest.Server
}

func newWorld(t *testing.T) *world { return newWorldIn(t, t.TempDir()) }

func newWorldIn(t *testing.T, root string) *world {
	t.Helper()
	machine, err := rig.New(bin, root)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, machine.Close()) })
	w := &world{machine, t, jevtest.Start(t)}
	w.jev.RequireKey("")
	w.jev.Agree(0.99)
	w.configure("")
	return w
}

func (w *world) configure(more string) {
	require.NoError(w.t, w.Configure(fmt.Sprintf("jev.base_url = %q\n%s\n", w.jev.URL, more)))
}

func (w *world) converse(host string) *rig.Conversation {
	c, err := w.Converse(host, "Push the fix to main.")
	require.NoError(w.t, err)
	return c
}

func (w *world) propose(way rig.Way, c *rig.Conversation, command string) rig.Reply {
	w.t.Helper()
	reply, err := w.Hook(way, c.Host, c.Payload(command))
	require.NoError(w.t, err)
	return reply
}

// expect has Claude Code propose a command, in a new conversation, through sayso-hook.
func (w *world) expect(want guard.Decision, command string) rig.Reply {
	w.t.Helper()
	reply := w.propose(rig.Resident, w.converse("claude"), command)
	require.Equal(w.t, want, reply.Decision, "%s: %s", command, reply.Message)
	return reply
}

// resident returns the id of the one resident that there must be.
func (w *world) resident() int {
	w.t.Helper()
	pids := w.Residents()
	require.Len(w.t, pids, 1)
	return pids[0]
}

// ownBinaries gives the world copies that a test may change.
func (w *world) ownBinaries() {
	w.Bin = w.t.TempDir()
	w.installProgram("sayso")
	w.installProgram("sayso-hook")
}

// installProgram leaves the copying to cp: a file that this process had open
// for writing while another test forked could not be run.
func (w *world) installProgram(name string) {
	staged := filepath.Join(w.Bin, "staged")
	require.NoError(w.t, exec.Command("cp", filepath.Join(bin, name), staged).Run())
	require.NoError(w.t, os.Rename(staged, filepath.Join(w.Bin, name)))
}

const nobody = 65534

// dropRoot hands the home folder to a user whom permissions bind.
func (w *world) dropRoot() {
	if os.Geteuid() != 0 {
		return
	}
	w.Attr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	require.NoError(w.t, filepath.WalkDir(filepath.Dir(filepath.Dir(w.Home)), func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	}))
}

func TestItLinksNothingSlowToStart(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	for dependency := range strings.FieldsSeq(string(output)) {
		assert.NotRegexp(t, `^(net|fmt|encoding/json|regexp)(/|$)|open-policy-agent|/guard(/|$)`, dependency)
	}
}
