package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
)

// samples are times, in milliseconds.
type samples []float64

func (s *samples) add(took time.Duration) { *s = append(*s, took.Seconds()*1000) }

func (s samples) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[int(q*float64(len(s)-1))]
}

func (s samples) median() float64 { return s.quantile(0.5) }

// time runs a process from start to exit. Its streams are plain files, so that
// no copying by this program pads the yardstick.
func (s *samples) time(process *exec.Cmd, input []byte) (output []byte, err error) {
	var streams [2]*os.File
	for i := range streams {
		if streams[i], err = os.CreateTemp("", "speed"); err != nil {
			return nil, err
		}
		defer os.Remove(streams[i].Name())
		defer streams[i].Close()
	}
	if _, err := streams[0].WriteAt(input, 0); err != nil {
		return nil, err
	}
	process.Stdin, process.Stdout, process.Stderr = streams[0], streams[1], os.Stderr
	began := time.Now()
	if err := process.Run(); err != nil {
		return nil, fmt.Errorf("%s: %w", process.Path, err)
	}
	s.add(time.Since(began))
	return io.ReadAll(io.NewSectionReader(streams[1], 0, 1<<20))
}

// timePass times a hook, and fails unless the call passed: a fast refusal proves nothing.
func (s *samples) timePass(hook *exec.Cmd, payload []byte) error {
	output, err := s.time(hook, payload)
	if err != nil {
		return err
	}
	reply, err := rig.ReadReply(host, output)
	if err == nil && reply.Decision != guard.Pass {
		return fmt.Errorf("the call did not pass: %s", reply.Message)
	}
	return err
}
