//go:build linux || darwin

package client

import (
	"errors"
	"io"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

var errOtherUser = errors.New("another user listens on the socket")

func askResident(sayso, host, home string, payload func() []byte) ([]byte, error) {
	// A socket's path may be only about 100 bytes long, so it is named from within its folder.
	name := socketName(sayso)
	err := syscall.Chdir(paths.Sockets(home))
	var socket descriptor
	if err == nil {
		socket, err = dial(name)
	}
	if err != nil {
		if socket, err = start(sayso, home, name); err != nil {
			return nil, err
		}
	}
	defer syscall.Close(int(socket))
	// The request holds the environment, and the reply is obeyed.
	if uid, err := wire.PeerUID(int(socket)); err != nil || uid != os.Geteuid() {
		return nil, errOtherUser
	}

	// The resident wakes while the payload is read.
	request := wire.Request{Host: host, Environ: os.Environ(), Payload: payload()}
	request.Sent = time.Now()
	var reply []byte
	if len(request.Payload) <= wire.UsualPayload {
		err = socket.writeAll(request.Encode())
	} else if err = socket.writeAll(request.Head()); err == nil {
		err = socket.writeAll(request.Payload)
	}
	if err == nil {
		reply, err = wire.ReadFrame(untilDeadline{socket, request.Sent.Add(wire.Deadline + time.Second)})
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// The next call starts another, and this one exits if it ever wakes.
		_ = syscall.Unlink(name)
	}
	return reply, err
}

// socketName gives each copy of sayso a resident of its own, and so too each
// container that shares the home folder, since it sees other files.
func socketName(sayso string) string {
	mounts, _ := os.Readlink("/proc/self/ns/mnt") // Linux only
	hash := uint64(14695981039346656037)          // FNV-1a
	for _, b := range []byte(sayso + mounts) {
		hash = (hash ^ uint64(b)) * 1099511628211
	}
	return strconv.FormatUint(hash, 16) + ".sock"
}

func newSocket() (descriptor, error) {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(socket)
		// It must not block when a hung resident's queue is full.
		err = syscall.SetNonblock(socket, true)
	}
	return descriptor(socket), err
}

func dial(name string) (descriptor, error) {
	socket, err := newSocket()
	if err != nil {
		return 0, err
	}
	if err := syscall.Connect(int(socket), &syscall.SockaddrUnix{Name: name}); err != nil {
		syscall.Close(int(socket))
		return 0, err
	}
	return socket, nil
}

// readPayload returns what has arrived when the host falls silent. Cut short, that is a bad payload.
func readPayload() []byte {
	payload, _ := wire.ReadPayload(descriptor(syscall.Stdin))
	return payload
}

// descriptor does I/O that waits at most [wire.SilenceLimit] for the other end.
// It does without the runtime's poller and timers, which take time to start.
type descriptor int

func (d descriptor) Read(into []byte) (int, error) {
	for {
		if err := d.await(unix.POLLIN); err != nil {
			return 0, err
		}
		switch n, err := syscall.Read(int(d), into); {
		case again(err):
		case err != nil:
			return 0, err
		case n == 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (d descriptor) writeAll(data []byte) error {
	for len(data) > 0 {
		n, err := syscall.Write(int(d), data)
		if again(err) {
			n, err = 0, d.await(unix.POLLOUT)
		}
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

func (d descriptor) await(event int16) error {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(d), Events: event}}, int(wire.SilenceLimit.Milliseconds()))
		if err == nil && ready == 0 {
			return os.ErrDeadlineExceeded
		}
		if !again(err) {
			return err
		}
	}
}

func again(err error) bool { return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR) }

// untilDeadline gives up on a resident that sends heartbeats and never a reply.
type untilDeadline struct {
	io.Reader
	deadline time.Time
}

func (u untilDeadline) Read(into []byte) (int, error) {
	if time.Now().After(u.deadline) {
		return 0, os.ErrDeadlineExceeded
	}
	return u.Reader.Read(into)
}
