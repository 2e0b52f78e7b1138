//go:build linux

package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

var grantCode = regexp.MustCompile("sayso allow ([^`]+)`")

func (w *world) awaitResidents(count int) {
	w.t.Helper()
	require.Eventually(w.t, func() bool { return len(w.Residents()) == count }, 30*time.Second, 20*time.Millisecond)
}

func (w *world) socket() string {
	sockets, _ := filepath.Glob(filepath.Join(paths.Sockets(w.Home), "*"))
	require.Len(w.t, sockets, 1)
	return sockets[0]
}

// together proposes one command in many processes at once, and counts the decisions.
func (w *world) together(count int, c *rig.Conversation, command string, ways ...rig.Way) map[guard.Decision]int {
	replies := make([]rig.Reply, count)
	var group sync.WaitGroup
	for i := range replies {
		group.Go(func() {
			var err error
			replies[i], err = w.Hook(ways[i%len(ways)], c.Host, c.Payload(command))
			assert.NoError(w.t, err)
		})
	}
	group.Wait()
	decisions := map[guard.Decision]int{}
	for _, reply := range replies {
		decisions[reply.Decision]++
	}
	return decisions
}

// pendingAtJev proposes the gated command, and returns once Jev has been asked.
// Jev's answer is kept back until release is called.
func (w *world) pendingAtJev(host string) (pending <-chan rig.Reply, release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	var taken atomic.Bool
	w.jev.Script(func(jevtest.Request, jevtest.Question) jevtest.Answer {
		if !taken.Swap(true) {
			close(reached)
			<-released
		}
		return nil
	})
	release = sync.OnceFunc(func() { close(released) })
	w.t.Cleanup(release)

	c, replied := w.converse(host), make(chan rig.Reply, 1)
	go func() {
		reply, err := w.Hook(rig.Resident, host, c.Payload(gated))
		assert.NoError(w.t, err)
		replied <- reply
	}()
	select {
	case <-reached:
	case reply := <-replied:
		require.FailNow(w.t, "Jev was not asked", reply.Message)
	}
	return replied, release
}

func TestVerdictsAreTheSameThroughTheResidentAndWithoutIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.jev.Agree(0.6)
	for _, command := range slices.Concat(rig.Routine(), rig.Risky()) {
		resident, direct := w.propose(rig.Resident, w.converse("claude"), command), w.propose(rig.Direct, w.converse("claude"), command)
		assert.Equal(t, direct.Decision, resident.Decision, command)
		assert.Equal(t, grantCode.ReplaceAllString(direct.Message, ""), grantCode.ReplaceAllString(resident.Message, ""), command)
		assert.Equal(t, slices.Contains(rig.Routine(), command), resident.Decision == guard.Pass, "%s: %s", command, resident.Message)
	}
	w.resident()
}

func TestManyFirstCallsStartOneResident(t *testing.T) {
	w := newWorld(t)
	assert.Equal(t, map[guard.Decision]int{guard.Deny: 32}, w.together(32, w.converse("claude"), forbidden, rig.Resident))
	w.resident()
}

func TestTheResidentKeepsNothingOfItsFirstCaller(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Env = []string{"SAYSO_UNATTENDED=1", "TYPESAFE_API_KEY=first-callers-key"}
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer reader.Close()
	hook := w.Command(rig.Resident, "claude")
	hook.ExtraFiles = []*os.File{writer, writer, writer}
	_, err = rig.Run(hook, "claude", w.converse("claude").Payload(gated))
	require.NoError(t, err)
	writer.Close()
	require.NoError(t, reader.SetDeadline(time.Now().Add(10*time.Second)))
	_, err = io.ReadAll(reader)
	require.NoError(t, err, "the resident holds the host's pipe")

	environ, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", w.resident()))
	require.NoError(t, err)
	assert.Equal(t, strings.Join(wire.FixedEnviron(w.Home), "\x00")+"\x00", string(environ))

	w.Env = []string{"TYPESAFE_API_KEY=second-callers-key"}
	w.jev.Agree(0.6)
	w.expect(guard.Ask, gated)
	requests := w.jev.Requests()
	assert.Equal(t, []string{"first-callers-key", "second-callers-key"}, []string{requests[0].Key, requests[1].Key})
}

func TestNoVariableChoosesTheSettingsOrTheEndpoint(t *testing.T) {
	t.Parallel()
	w, other := newWorld(t), newWorld(t)
	other.configure("observe = true")
	w.jev.Agree(0.1)
	for _, name := range []string{"HOME", "SAYSO_HOME"} {
		w.Env = append(w.Env, name+"="+other.Home)
	}
	for _, name := range []string{"TYPESAFE_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"} {
		w.Env = append(w.Env, name+"="+other.jev.URL)
	}
	w.Env = append(w.Env, "XDG_CONFIG_HOME="+filepath.Join(other.Home, ".config"))
	for _, way := range []rig.Way{rig.Resident, rig.Direct} {
		assert.Equal(t, guard.Deny, w.propose(way, w.converse("claude"), gated).Decision)
	}
	assert.Len(t, w.jev.Requests(), 2)
	assert.Empty(t, other.jev.Requests())
}

func TestChangedSettingsAndRulesApplyToTheVeryNextCall(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.jev.Agree(0.8)
	w.expect(guard.Ask, gated)
	pid := w.resident()
	for range 3 {
		w.configure("authorize.allow = 0.7")
		w.expect(guard.Pass, gated)
		w.configure("authorize.allow = 0.9")
		w.expect(guard.Ask, gated)
	}

	rule := filepath.Join(paths.Config(w.Home), "rules", "push.rego")
	require.NoError(t, rig.Write(rule, "package sayso.any\n# METADATA\n# description: Not today.\n# custom: {level: forbidden}\n"+
		`finding contains "no-push" if input.program == "git push"`))
	assert.Contains(t, w.expect(guard.Deny, gated).Message, "Not today.")
	require.NoError(t, os.Remove(rule))
	w.expect(guard.Ask, gated)

	require.NoError(t, rig.Write(filepath.Join(w.Project, ".sayso", "config.toml"), "[[exception]]\nbranch = 'main'"))
	w.expect(guard.Ask, gated)
	require.NoError(t, w.Command(rig.Way{"sayso"}, "trust").Run())
	w.expect(guard.Pass, gated)
	assert.Equal(t, pid, w.resident())
}

func TestAKilledResidentIsReplaced(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.expect(guard.Pass, routine)
	killed := w.resident()
	require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))
	w.awaitResidents(0)
	w.expect(guard.Deny, forbidden)
	w.expect(guard.Pass, routine)
	assert.NotEqual(t, killed, w.resident())
}

// grant has a call denied and then approved once, and returns its conversation.
func (w *world) grant() *rig.Conversation {
	w.jev.Agree(0.1)
	c := w.converse("claude")
	code := grantCode.FindStringSubmatch(w.propose(rig.Resident, c, gated).Message)
	require.NotNil(w.t, code)
	output, err := w.Command(rig.Way{"sayso"}, "allow", code[1]).CombinedOutput()
	require.NoError(w.t, err, "%s", output)
	return c
}

func TestAHungResidentIsPassedOverAndDoesNotSpendTheGrantAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := w.grant()
	hung := w.resident()
	require.NoError(t, syscall.Kill(hung, syscall.SIGSTOP))
	wake := sync.OnceFunc(func() { assert.NoError(t, syscall.Kill(hung, syscall.SIGCONT)) })
	defer wake()
	assert.Equal(t, guard.Pass, w.propose(rig.Resident, c, gated).Decision)
	assert.Equal(t, guard.Deny, w.propose(rig.Resident, c, gated).Decision)
	assert.Len(t, w.Residents(), 2)

	wake()
	w.awaitResidents(1)
	assert.NotEqual(t, hung, w.resident())
}

func TestAGrantIsSpentOnceAmongResidentAndDirectCalls(t *testing.T) {
	w := newWorld(t)
	assert.Equal(t, map[guard.Decision]int{guard.Pass: 1, guard.Deny: 11}, w.together(12, w.grant(), gated, rig.Resident, rig.Direct))
}

func TestAnUpgradeReplacesTheResident(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ownBinaries()
	w.expect(guard.Pass, routine)
	old := w.resident()
	w.installProgram("sayso")
	w.expect(guard.Deny, forbidden)
	require.Eventually(t, func() bool { return !slices.Contains(w.Residents(), old) }, 30*time.Second, 20*time.Millisecond)
	w.expect(guard.Pass, routine)
	w.resident()
}

func TestASlowAnswerFromJevDelaysNoOtherCallAndIsNotTakenForAHang(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.configure("authorize.timeout = 8")
	slow, release := w.pendingAtJev("claude")
	outlast := time.After(wire.SilenceLimit + wire.HeartbeatInterval)
	w.expect(guard.Pass, gated)
	w.expect(guard.Pass, routine)
	<-outlast
	release()
	assert.Equal(t, guard.Pass, (<-slow).Decision)
	assert.Len(t, w.jev.Requests(), 2)
}

func TestTheConnectionToJevStaysWarm(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.jev = jevtest.StartTLS(t)
	w.jev.RequireKey("")
	w.jev.Agree(0.99)
	require.NoError(t, rig.Write(filepath.Join(paths.Config(w.Home), "jev.pem"), string(w.jev.Certificate())))
	w.configure("jev.ca_file = 'jev.pem'")
	for range 20 {
		w.expect(guard.Pass, gated)
	}
	assert.Equal(t, 1, w.jev.Handshakes())
}

func TestTheBreakerAndTheSpendingCapEndInAsk(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.jev.Fail(jevtest.Nonsense)
	for range 3 {
		w.expect(guard.Ask, gated)
	}
	w.jev.Fail(jevtest.None)
	sent := len(w.jev.Requests())
	w.expect(guard.Ask, gated)
	assert.Len(t, w.jev.Requests(), sent)

	w.configure("jev.daily_budget = 1e-9")
	w.expect(guard.Pass, gated)
	w.expect(guard.Ask, gated)
	assert.Len(t, w.jev.Requests(), sent+1)
}

func TestTheSocketIsPrivateWhateverItsPath(t *testing.T) {
	t.Parallel()
	w := newWorldIn(t, filepath.Join(t.TempDir(), strings.Repeat("längé path ", 15)))
	require.NoError(t, os.MkdirAll(paths.Sockets(w.Home), 0o700))
	require.NoError(t, os.Chmod(paths.Sockets(w.Home), 0o777))
	w.expect(guard.Pass, routine)
	w.resident()
	for path, want := range map[string]os.FileMode{w.socket(): 0o600, paths.Sockets(w.Home): 0o700} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode().Perm())
	}
}

func TestAnotherUsersSocketIsToldNothing(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can play two users")
	}
	w := newWorld(t)
	c := w.converse("claude")
	w.dropRoot()
	w.propose(rig.Resident, c, routine)
	socket := w.socket()
	t.Chdir(filepath.Dir(socket))
	require.NoError(t, os.Remove(socket))
	listener, err := net.Listen("unix", filepath.Base(socket))
	require.NoError(t, err)
	defer listener.Close()
	require.NoError(t, os.Chmod(socket, 0o666))

	assert.Equal(t, guard.Deny, w.propose(rig.Resident, c, forbidden).Decision)
	conn, err := listener.Accept()
	require.NoError(t, err)
	defer conn.Close()
	told, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Empty(t, told)
}

func TestTheResidentLeavesWithItsHome(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.expect(guard.Pass, routine)
	w.resident()
	require.NoError(t, os.RemoveAll(w.Home))
	w.awaitResidents(0)
	assert.NoDirExists(t, w.Home)
}

func TestWhenSaysoIsGoneOrCrashesTheCallIsBlockedWithTheRemedy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Bin = t.TempDir()
	w.installProgram("sayso-hook")
	requireBlocked := func(cause string) {
		hook := w.Command(rig.Resident, "claude")
		hook.Stdin = strings.NewReader(string(w.converse("claude").Payload(routine)))
		output, err := hook.Output()
		var exit *exec.ExitError
		require.ErrorAs(t, err, &exit)
		assert.Equal(t, 2, exit.ExitCode())
		assert.Empty(t, output)
		assert.Regexp(t, "(?s)"+cause+".*sayso install", string(exit.Stderr))
	}
	requireBlocked("no such file")

	crash := `printf '#!/bin/sh\necho {; echo out of memory >&2; exit 1\n' > "$0" && chmod +x "$0"`
	require.NoError(t, exec.Command("sh", "-c", crash, filepath.Join(w.Bin, "sayso")).Run())
	requireBlocked("out of memory")
}
