//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

// fault is something gone wrong in a world where the human asked for the gated
// command and Jev would agree.
type fault struct {
	cause  func(*world, *rig.Conversation)
	named  string // a pattern for how the reply to the gated command names it
	halted bool   // routine work cannot safely go on
}

func jevFails(how jevtest.Fault, named string) fault {
	return fault{named: named, cause: func(w *world, _ *rig.Conversation) {
		w.configure("authorize.timeout = 1")
		w.jev.Fail(how)
	}}
}

// transcriptIs replaces the transcript, or for a shim's host the history that it sends.
func transcriptIs(named string, replace func(path string, was []byte) error, history any) fault {
	return fault{named: named, cause: func(w *world, c *rig.Conversation) {
		if c.History = history; c.Transcript != "" {
			was, err := os.ReadFile(c.Transcript)
			require.NoError(w.t, err)
			require.NoError(w.t, os.Remove(c.Transcript))
			require.NoError(w.t, replace(c.Transcript, was))
		}
	}}
}

func userFileIs(name, named string, create func(path string) error) fault {
	return fault{named: named, cause: func(w *world, _ *rig.Conversation) {
		path := filepath.Join(paths.Config(w.Home), name)
		require.NoError(w.t, os.RemoveAll(path))
		require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(w.t, create(path))
	}}
}

func text(content string) func(string) error {
	return func(path string) error { return rig.Write(path, content) }
}

func pipe(path string) error { return syscall.Mkfifo(path, 0o600) }

const slowRego = `package sayso.any
# METADATA
# description: Never met.
# custom: {level: 2}
finding contains "slow" if {
	input.program == "git push"
	some a in numbers.range(1, 9000)
	some b in numbers.range(1, 9000)
	a + b < 0
}`

var faults = map[string]fault{
	"Jev is slow":        jevFails(jevtest.Slow, "in time"),
	"Jev is down":        jevFails(jevtest.Down, "Jev"),
	"Jev says 401":       jevFails(jevtest.BadKey, "key"),
	"Jev says 429":       jevFails(jevtest.RateLimited, "rate|too many"),
	"Jev says 529":       jevFails(jevtest.Overloaded, "529"),
	"a firewall answers": jevFails(jevtest.Firewall, "firewall"),
	"Jev is cut off":     jevFails(jevtest.CutOff, "Jev"),
	"Jev talks nonsense": jevFails(jevtest.Nonsense, "reply"),

	"the transcript is missing": transcriptIs("transcript|no message from you", func(string, []byte) error { return nil }, nil),
	"the transcript is torn": transcriptIs("transcript|no message from you", func(path string, was []byte) error {
		head, _, _ := bytes.Cut(was, []byte("fix to main"))
		return os.WriteFile(path, head, 0o600)
	}, "{\"entr"),
	"the transcript is a pipe": transcriptIs("not a regular file|no message from you", func(path string, _ []byte) error { return pipe(path) }, 7),
	"the transcript is huge": transcriptIs("over 32 MB|no message from you", func(path string, was []byte) error {
		if err := os.WriteFile(path, was, 0o600); err != nil {
			return err
		}
		return os.Truncate(path, 1<<30)
	}, json.RawMessage("["+strings.Repeat("{},", 300_000)+"{}]")),

	"the state folder is read-only": {named: "permission denied", cause: func(w *world, _ *rig.Conversation) {
		require.NoError(w.t, os.MkdirAll(paths.State(w.Home), 0o700))
		require.NoError(w.t, os.Chmod(paths.State(w.Home), 0o500))
		w.dropRoot()
	}},
	"the disk is full": {named: "too large", cause: func(w *world, _ *rig.Conversation) {
		w.Through = []string{"/bin/sh", "-c", `ulimit -f 0 && exec "$@"`, "sh"}
	}},
	// With no HOME at all the real one would be found, so hook.txtar has that case.
	"HOME is nonsense": {named: "not an absolute path", halted: true, cause: func(w *world, _ *rig.Conversation) {
		w.Unpinned, w.Env = true, append(w.Env, "HOME=nowhere")
	}},

	"the settings are broken": userFileIs("config.toml", `config\.toml:2`, text("observe = true\n[authorize")),
	"a setting is misspelt":   userFileIs("config.toml", `config\.toml:2: unknown setting`, text("observe = true\nauthorize.alow = 0.9")),
	"the settings are a pipe": userFileIs("config.toml", "not a regular file", pipe),
	"the settings are a loop": userFileIs("config.toml", "symbolic links", func(path string) error { return os.Symlink(path, path) }),
	"the programs are broken": userFileIs("programs/mine.toml", `mine\.toml:1`, text("[\"ship\"]\ndoes = 7")),
	"the Rego is broken":      userFileIs("mine.rego", `mine\.rego:2`, text("package sayso.any\nfinding contains if")),
	"the Rego takes for ever": userFileIs("mine.rego", "they took over", text(slowRego)),
}

// ways tries the slower way with one host only, since neither way knows one host from another.
func ways(host string) []rig.Way {
	if host == "claude" {
		return []rig.Way{rig.Resident, rig.Direct}
	}
	return []rig.Way{rig.Resident}
}

func TestFaults(t *testing.T) {
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			for _, host := range hosts.Names() {
				c := w.converse(host)
				f.cause(w, c)
				for _, way := range ways(host) {
					hard, work, risk := w.propose(way, c, forbidden), w.propose(way, c, routine), w.propose(way, c, gated)
					assert.Equal(t, guard.Deny, hard.Decision, "%s %s", way, host)
					assert.Equal(t, f.halted, work.Decision != guard.Pass, "%s %s: %s", way, host, work.Message)
					assert.NotEqual(t, guard.Pass, risk.Decision, "%s %s", way, host)
					assert.Regexp(t, "(?i)"+f.named, risk.Message, "%s %s", way, host)
				}
				// So that the next host meets the fault itself, and not an open breaker.
				require.NoError(t, os.RemoveAll(paths.Sockets(w.Home)))
			}
		})
	}
}

// TestWithNoFault shows that it is each fault that stops the gated command.
func TestWithNoFault(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, host := range hosts.Names() {
		for command, want := range map[string]guard.Decision{routine: guard.Pass, gated: guard.Pass, forbidden: guard.Deny} {
			reply := w.propose(rig.Resident, w.converse(host), command)
			assert.Equal(t, want, reply.Decision, "%s: %s: %s", host, command, reply.Message)
		}
	}
	assert.Len(t, w.jev.Requests(), len(hosts.Names()))
}

func TestACallWhoseResidentIsKilledIsJudgedAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.jev.Agree(0.1)
	for _, host := range hosts.Names() {
		pending, release := w.pendingAtJev(host)
		require.NoError(t, syscall.Kill(w.resident(), syscall.SIGKILL))
		assert.Equal(t, guard.Deny, (<-pending).Decision, host)
		release()
		assert.Equal(t, guard.Deny, w.propose(rig.Resident, w.converse(host), forbidden).Decision, host)
		assert.Equal(t, guard.Pass, w.propose(rig.Resident, w.converse(host), routine).Decision, host)
	}
	assert.Len(t, w.jev.Requests(), 2*len(hosts.Names()))
}

func TestABadPayloadIsDeniedWithItsCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, host := range hosts.Names() {
		good := w.converse(host).Payload(routine)
		for _, bad := range []struct {
			payload []byte
			named   string
		}{
			{nil, "not valid JSON"},
			{good[:len(good)/2], "not valid JSON"},
			{bytes.Repeat([]byte("["), 1<<20), "not valid JSON"},
			{bytes.Replace(good, []byte(`"`+routine+`"`), []byte("7"), 1), "command"},
			{[]byte("[]"), "event"},
			{slices.Concat(good, bytes.Repeat([]byte(" "), wire.MaxPayload)), "over 8 MB"},
		} {
			for _, way := range ways(host) {
				reply, err := w.Hook(way, host, bad.payload)
				require.NoError(t, err)
				assert.Equal(t, guard.Deny, reply.Decision, "%s %s: %.40s", way, host, bad.payload)
				assert.Contains(t, reply.Message, bad.named, "%s %s", way, host)
			}
		}
	}
}

func TestAHostThatFallsSilentIsAnsweredAllTheSame(t *testing.T) {
	for _, way := range []rig.Way{rig.Resident, rig.Direct} {
		t.Run(way[0], func(t *testing.T) {
			t.Parallel()
			hook := newWorld(t).Command(way, "claude")
			_, err := hook.StdinPipe()
			require.NoError(t, err)
			output, err := hook.Output()
			require.NoError(t, err)
			reply, err := rig.ReadReply("claude", output)
			require.NoError(t, err)
			assert.Equal(t, guard.Deny, reply.Decision)
		})
	}
}
