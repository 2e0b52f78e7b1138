package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

const (
	request = "Push the fix to main."
	push    = "git push origin main"
)

// startJev points the settings at a scripted Jev that agrees at once, over TLS.
func (b *bench) startJev() (*jevtest.Server, error) {
	server := jevtest.NewTLS()
	server.RequireKey("")
	server.Agree(0.99)
	return server, cmp.Or(
		rig.Write(filepath.Join(paths.Config(b.Home), "jev.pem"), string(server.Certificate())),
		b.Configure(fmt.Sprintf("[jev]\nbase_url = %q\nca_file = 'jev.pem'\n", server.URL)),
	)
}

func (b *bench) jev() error {
	server, err := b.startJev()
	if err != nil {
		return err
	}
	defer server.Close()
	c, err := b.Converse(host, request)
	if err != nil {
		return err
	}
	var first, plain, pushing samples
	if err := cmp.Or(lengthen(c.Transcript, 100<<20), first.timePass(b.Command(rig.Resident, host), c.Payload(push))); err != nil {
		return err
	}
	for range 20 {
		if err := cmp.Or(
			lengthen(c.Transcript, 1),
			plain.timePass(b.Command(rig.Resident, host), c.Payload("gh pr comment 42 --body Fixed.")),
			pushing.timePass(b.Command(rig.Resident, host), c.Payload(push)),
		); err != nil {
			return err
		}
	}
	note("level 2 with a 100 MB transcript, the first call", fmt.Sprintf("%.0f ms", first.median()))
	row("after it, the whole process with the scripted Jev's time", fmt.Sprintf("%.1f ms", plain.median()), "≤ 5 ms", plain.median() <= 5)
	row("the same for a push, about which git is asked", fmt.Sprintf("%.1f ms", pushing.median()), "≤ 5 ms", pushing.median() <= 5)
	row("TLS handshakes in those 41 calls", fmt.Sprint(server.Handshakes()), "1", server.Handshakes() == 1)
	return nil
}

// lengthen appends at least size bytes of tool calls and their results.
func lengthen(transcript string, size int) error {
	file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	const rows = `{"type":"assistant","uuid":"a%[1]d","parentUuid":"replied","message":{"content":[{"type":"tool_use","id":"t%[1]d","name":"Read"}]}}
{"type":"user","uuid":"u%[1]d","parentUuid":"a%[1]d","message":{"content":[{"type":"tool_result","tool_use_id":"t%[1]d","content":"%[2]s"}]}}
`
	output, buffered := strings.Repeat(`export const cart = [];\n`, 200), bufio.NewWriter(file)
	for id := time.Now().UnixNano(); size > 0; id++ {
		written, err := fmt.Fprintf(buffered, rows, id, output)
		if err != nil {
			return err
		}
		size -= written
	}
	return buffered.Flush()
}

// crowd runs 32 conversations at once, while Jev keeps one of them waiting.
func (b *bench) crowd() error {
	server, err := b.startJev()
	if err != nil {
		return err
	}
	defer server.Close()
	const conversations, calls, delay = 32, 10, 3 * time.Second
	var once sync.Once
	server.Script(func(r jevtest.Request, _ jevtest.Question) jevtest.Answer {
		if strings.Contains(r.Body, "No hurry.") {
			once.Do(func() { time.Sleep(delay) })
		}
		return nil
	})
	var (
		group    sync.WaitGroup
		times    [conversations]samples
		failures [conversations]error
	)
	for i := range conversations {
		said := request
		if i == 0 {
			said += " No hurry."
		}
		c, err := b.Converse(host, said)
		if err != nil {
			return err
		}
		group.Go(func() {
			failures[i] = times[i].timePass(b.Command(rig.Resident, host), c.Payload(push))
			for n := range calls - 1 {
				failures[i] = errors.Join(failures[i], times[i].timePass(b.Command(rig.Resident, host), c.Payload(b.command(i*calls+n))))
			}
		})
	}
	group.Wait()
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	slowest := 0.0
	for _, others := range times[1:] {
		slowest = max(slowest, others.quantile(1))
	}
	row(fmt.Sprintf("%d conversations at once, one waiting %v for Jev", conversations, delay),
		fmt.Sprintf("no error; the slowest other call %.0f ms", slowest), "no error, no delay", slowest < float64(delay.Milliseconds())/4)
	return nil
}

// memory speaks to a fresh resident's socket itself, which spares starting 100,000 processes.
func (b *bench) memory() error {
	c, err := b.Converse(host, request)
	if err := cmp.Or(err, b.Close()); err != nil {
		return err
	}
	if err := new(samples).timePass(b.Command(rig.Resident, host), c.Payload(b.command(0))); err != nil {
		return err
	}
	pids := b.Residents()
	sockets, _ := filepath.Glob(filepath.Join(paths.Sockets(b.Home), "*.sock"))
	if len(pids) != 1 || len(sockets) != 1 {
		return errors.New("there is not exactly one resident")
	}
	var sizes []float64
	total := 100 * b.runs
	for n := 1; n <= total; n++ {
		c.ID = fmt.Sprint("long-", n/200)
		if err := exchange(sockets[0], c.Payload(fmt.Sprintf("%s\n: %d", b.command(n), n))); err != nil {
			return err
		}
		if n%(total/5) == 0 {
			size, err := residentSet(pids[0])
			if err != nil {
				return err
			}
			sizes = append(sizes, size)
		}
	}
	early, late := sizes[0], sizes[len(sizes)-1]
	row(fmt.Sprintf("the resident's memory after %d calls", total), fmt.Sprintf("%.0f MB; %.0f MB after a fifth of them", late, early),
		"≤ 60 MB and flat", late <= 60 && late <= 1.15*early)
	return nil
}

func exchange(socket string, payload []byte) error {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.Write(wire.Request{Host: host, Payload: payload, Sent: time.Now()}.Encode()); err != nil {
		return err
	}
	_, err = wire.ReadFrame(conn)
	return err
}

// residentSet is in MB, and counts the mapped pages of the binary too.
func residentSet(pid int) (float64, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	return float64(pages*os.Getpagesize()) / 1e6, err
}
