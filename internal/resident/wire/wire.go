// Package wire is what sayso-hook and the resident agree on. sayso-hook links
// it, so it imports next to nothing.
//
// A connection carries one request and its reply, each as a frame: a length of
// four bytes, then the content. Until the reply is ready the resident sends a
// heartbeat now and then, which tells a slow Jev from a hung resident.
package wire

import (
	"errors"
	"io"
	"strings"
	"time"
)

const (
	// MaxPayload bounds what a host may send for one call.
	MaxPayload = 8 << 20
	maxFrame   = MaxPayload + 4<<20 // with room for the environment

	// UsualPayload is the size past which it pays to avoid copying one.
	UsualPayload = 64 << 10

	// Deadline bounds the judging of one call. Two of them, and SilenceLimit, fit
	// into the 30 seconds that a host gives its hook.
	Deadline = 12 * time.Second
	// SilenceLimit is how long a silent resident, or a silent host, is waited for.
	SilenceLimit = 2 * time.Second
	// HeartbeatInterval is the time between heartbeats.
	HeartbeatInterval = SilenceLimit / 8

	// Heartbeat cannot start a frame, whose length would be past the limit.
	Heartbeat = 0xFF
	version   = 1
)

// ErrMalformed means that the other end does not speak this protocol.
var ErrMalformed = errors.New("malformed message")

// Request is one run of a hook.
type Request struct {
	Host    string
	Environ []string // as "NAME=value"
	Payload []byte
	Sent    time.Time
}

// Encode returns the request's frame.
func (r Request) Encode() []byte { return append(r.Head(), r.Payload...) }

// Head returns the frame up to the payload, so that a large one can follow without being copied.
func (r Request) Head() []byte {
	environ := strings.Join(r.Environ, "\x00")
	size := 1 + 8 + 4 + len(r.Host) + 4 + len(environ) + len(r.Payload)
	frame := appendNumber(make([]byte, 0, 4+size-len(r.Payload)), int64(size), 4)
	frame = appendNumber(append(frame, version), r.Sent.UnixMilli(), 8)
	frame = append(appendNumber(frame, int64(len(r.Host)), 4), r.Host...)
	return append(appendNumber(frame, int64(len(environ)), 4), environ...)
}

// ReadRequest reads what [Request.Encode] made.
func ReadRequest(from io.Reader) (Request, error) {
	rest, err := ReadFrame(from)
	if err != nil {
		return Request{}, err
	}
	if len(rest) < 1+8 || rest[0] != version {
		return Request{}, ErrMalformed
	}
	r := Request{Sent: time.UnixMilli(number(rest[1:9]))}
	rest = rest[9:]
	var fields [2]string
	for i := range fields {
		if len(rest) < 4 || number(rest[:4]) > int64(len(rest)-4) {
			return Request{}, ErrMalformed
		}
		end := 4 + number(rest[:4])
		fields[i], rest = string(rest[4:end]), rest[end:]
	}
	if r.Host, r.Payload = fields[0], rest; fields[1] != "" {
		r.Environ = strings.Split(fields[1], "\x00")
	}
	return r, nil
}

// Frame returns content with its length before it.
func Frame(content []byte) []byte {
	return append(appendNumber(make([]byte, 0, 4+len(content)), int64(len(content)), 4), content...)
}

// ReadFrame returns the content of the next frame, passing over heartbeats.
func ReadFrame(from io.Reader) ([]byte, error) {
	var head [4]byte
	for missing := len(head); missing > 0; {
		if _, err := io.ReadFull(from, head[len(head)-missing:]); err != nil {
			return nil, err
		}
		for missing = 0; missing < len(head) && head[missing] == Heartbeat; {
			missing++
		}
		copy(head[:], head[missing:])
	}
	if number(head[:]) > maxFrame {
		return nil, ErrMalformed
	}
	content := make([]byte, number(head[:]))
	if _, err := io.ReadFull(from, content); err != nil {
		return nil, err
	}
	return content, nil
}

// appendNumber and number are big-endian. Package encoding/binary would bring reflect with it.
func appendNumber(to []byte, n int64, size int) []byte {
	for i := size - 1; i >= 0; i-- {
		to = append(to, byte(n>>(8*i)))
	}
	return to
}

func number(from []byte) (n int64) {
	for _, b := range from {
		n = n<<8 | int64(b)
	}
	return n
}
