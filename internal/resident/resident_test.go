//go:build linux || darwin

package resident_test

import (
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/internal/resident"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

type running struct {
	*resident.Server
	answered atomic.Int32
	left     chan error
}

// start runs a resident that echoes each payload.
func start(t *testing.T, adjust func(*resident.Server)) *running {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "socket"})
	require.NoError(t, err)
	listener.SetUnlinkOnClose(false)
	require.NoError(t, os.WriteFile("program", nil, 0o700))
	r := &running{left: make(chan error, 1)}
	r.Server = &resident.Server{
		Socket: filepath.Join(dir, "socket"), Program: filepath.Join(dir, "program"), UID: os.Geteuid(), Idle: time.Hour,
		Answer: func(request wire.Request, reply func([]byte)) error {
			r.answered.Add(1)
			reply(request.Payload)
			return nil
		},
	}
	adjust(r.Server)
	go func() { r.left <- r.Serve(t.Context(), listener) }()
	return r
}

func asItIs(*resident.Server) {}

func send(t *testing.T, sent time.Time) net.Conn {
	t.Helper()
	conn, err := net.Dial("unix", "socket")
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	_, _ = conn.Write(wire.Request{Payload: []byte("hello"), Sent: sent}.Encode()) // it may have hung up already
	return conn
}

func requireEcho(t *testing.T, conn net.Conn) {
	t.Helper()
	reply, err := wire.ReadFrame(conn)
	require.NoError(t, err)
	require.Equal(t, "hello", string(reply))
}

func requireRefused(t *testing.T, conn net.Conn) {
	t.Helper()
	_, err := wire.ReadFrame(conn)
	require.Error(t, err)
}

func TestAnotherUserIsNotServed(t *testing.T) {
	r := start(t, func(s *resident.Server) { s.UID++ })
	requireRefused(t, send(t, time.Now()))
	assert.Zero(t, r.answered.Load())
}

func TestACallWhoseCallerGaveUpIsNotJudged(t *testing.T) {
	r := start(t, asItIs)
	requireRefused(t, send(t, time.Now().Add(-wire.SilenceLimit)))
	assert.Zero(t, r.answered.Load())
}

func TestItLeavesWhenIdleAndTakesItsSocketAway(t *testing.T) {
	r := start(t, func(s *resident.Server) { s.Idle = time.Millisecond })
	require.NoError(t, <-r.left)
	assert.NoFileExists(t, r.Socket)
}

func TestItLeavesAnotherResidentsSocketAlone(t *testing.T) {
	r := start(t, asItIs)
	requireEcho(t, send(t, time.Now()))
	require.NoError(t, os.WriteFile("next", nil, 0o600))
	require.NoError(t, os.Rename("next", r.Socket))
	require.NoError(t, <-r.left)
	assert.FileExists(t, r.Socket)
}

func TestAReplacedProgramAnswersNoFurtherCall(t *testing.T) {
	r := start(t, asItIs)
	requireEcho(t, send(t, time.Now()))
	conn, err := net.Dial("unix", "socket")
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, os.WriteFile(r.Program, []byte("new"), 0o700))
	_, _ = conn.Write(wire.Request{Sent: time.Now()}.Encode()) // it may have hung up already
	requireRefused(t, conn)
	require.NoError(t, <-r.left)
}

func TestASlowCallBeatsHoldsUpNoOtherAndIsAnsweredBeforeLeaving(t *testing.T) {
	release := make(chan struct{})
	var calls atomic.Int32
	r := start(t, func(s *resident.Server) {
		s.Answer = func(request wire.Request, reply func([]byte)) error {
			if calls.Add(1) == 1 {
				<-release
			}
			reply(request.Payload)
			return nil
		}
	})
	slow := send(t, time.Now())
	var beat [1]byte
	_, err := slow.Read(beat[:])
	require.NoError(t, err)
	assert.EqualValues(t, wire.Heartbeat, beat[0])
	requireEcho(t, send(t, time.Now()))

	require.NoError(t, os.Remove(r.Socket))
	close(release)
	requireEcho(t, slow)
	require.NoError(t, <-r.left)
}
