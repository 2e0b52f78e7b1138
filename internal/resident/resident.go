// Package resident keeps the guard warm between calls: its compiled rules, its
// place in each transcript, and its connection to Jev.
//
// Nobody manages it. The first sayso-hook starts it, and it exits when it is
// idle, when its program is replaced, or when its socket is gone. Whenever it
// does not answer, sayso-hook has the call judged directly, so it may exit at
// any moment. It remembers no verdict.
package resident

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// Idle is how long a resident should wait for another call.
const Idle = 30 * time.Minute

// checkInterval is how often it checks whether it should exit.
const checkInterval = 500 * time.Millisecond

// Server answers the hooks of one user.
type Server struct {
	// Answer calls reply once, or else fails.
	Answer func(request wire.Request, reply func([]byte)) error

	Socket  string // the absolute path of the listener's socket
	Program string // the path that it was started from
	UID     int    // the only user that it talks to
	Idle    time.Duration

	socket, program fs.FileInfo
	lastCall        atomic.Int64 // in Unix nanoseconds
	stop            context.CancelFunc
}

// Serve returns once the resident should exit and its calls are answered.
func (s *Server) Serve(ctx context.Context, listener *net.UnixListener) error {
	defer listener.Close()
	var socketErr, programErr error
	s.socket, socketErr = os.Stat(s.Socket)
	s.program, programErr = os.Stat(s.Program)
	if err := errors.Join(socketErr, programErr); err != nil {
		return err
	}
	s.lastCall.Store(time.Now().UnixNano())
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	go func() {
		s.waitUntilUnneeded(ctx)
		if s.ownsSocket() {
			os.Remove(s.Socket)
		}
		listener.Close()
	}()

	// One long-lived goroutine takes calls when it is free, which saves growing a new stack for each.
	worker := make(chan func())
	defer close(worker)
	go func() {
		for serve := range worker {
			serve()
		}
	}()

	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		conn, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			return err
		}
		calls.Add(1)
		serve := func() {
			s.serve(conn, sync.OnceFunc(func() {
				conn.Close()
				calls.Done()
			}))
		}
		select {
		case worker <- serve:
			runtime.Gosched() // the call comes before the look for another
		default:
			go serve()
		}
	}
}

func (s *Server) waitUntilUnneeded(ctx context.Context) {
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for s.ownsSocket() && !s.replaced() && time.Since(time.Unix(0, s.lastCall.Load())) < s.Idle {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (s *Server) ownsSocket() bool {
	now, err := os.Stat(s.Socket)
	return err == nil && os.SameFile(now, s.socket)
}

func (s *Server) replaced() bool {
	now, err := os.Stat(s.Program)
	return err != nil || !textfile.Unchanged(now, s.program)
}

// serve answers one call. If it hangs up without a reply, sayso-hook has the call judged directly.
func (s *Server) serve(conn *net.UnixConn, hangUp func()) {
	defer hangUp()
	if !s.fromOwner(conn) || conn.SetDeadline(time.Now().Add(wire.Deadline+wire.SilenceLimit)) != nil {
		return
	}
	request, err := wire.ReadRequest(bufio.NewReader(conn))
	if s.replaced() {
		s.stop()
		return
	}
	// A caller that has stopped waiting has had its answer elsewhere, and a
	// second judgement could spend a grant that nothing then uses.
	if err != nil || time.Since(request.Sent) > wire.SilenceLimit-wire.HeartbeatInterval {
		return
	}
	s.lastCall.Store(time.Now().UnixNano())

	heartbeat := time.AfterFunc(wire.HeartbeatInterval, func() { sendHeartbeats(conn) })
	defer heartbeat.Stop()
	_ = s.Answer(request, func(reply []byte) { // "sayso hook" will meet the same error, and can show it
		_, _ = conn.Write(wire.Frame(reply))
		hangUp()
		if time.Since(request.Sent) >= wire.Deadline {
			s.stop() // the work that missed its deadline may never end
		}
	})
}

// sendHeartbeats goes on until the connection is closed. Writes to one do not interleave.
func sendHeartbeats(conn net.Conn) {
	for ; ; time.Sleep(wire.HeartbeatInterval) {
		if _, err := conn.Write([]byte{wire.Heartbeat}); err != nil {
			return
		}
	}
}

func (s *Server) fromOwner(conn *net.UnixConn) (owner bool) {
	raw, err := conn.SyscallConn()
	return err == nil && raw.Control(func(socket uintptr) {
		uid, err := wire.PeerUID(int(socket))
		owner = err == nil && uid == s.UID
	}) == nil && owner
}
