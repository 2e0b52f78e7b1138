//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

// terminal is a program with a human at its keyboard.
type terminal struct {
	w       *world
	tty     *os.File
	mu      sync.Mutex
	printed []byte
}

// Programs move the cursor in place of printing spaces, so spaces are ignored too.
var layout = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\s`)

func (w *world) terminal(program string, args ...string) *terminal {
	w.t.Helper()
	cmd := w.command(program, args...)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 60, Cols: 200})
	require.NoError(w.t, err)
	w.t.Cleanup(func() {
		_ = cmd.Wait() // killed, since the test has ended
		tty.Close()
	})
	term := &terminal{w: w, tty: tty}
	go func() { _, _ = tty.WriteTo(term) }() // until the program ends
	return term
}

func (t *terminal) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.printed = append(t.printed, data...)
	return len(data), nil
}

// await returns the first of the texts to appear, and forgets what was printed up to it.
func (t *terminal) await(texts ...string) string {
	t.w.t.Helper()
	return t.awaitUnless(func() bool { return false }, texts...)
}

// awaitUnless is await, which returns nothing once it is over. A program that draws only what has changed may tear any text.
func (t *terminal) awaitUnless(over func() bool, texts ...string) string {
	t.w.t.Helper()
	var screen string
	for began := time.Now(); time.Since(began) < patience/2; time.Sleep(50 * time.Millisecond) {
		t.mu.Lock()
		screen = layout.ReplaceAllString(string(t.printed), "")
		for _, text := range texts {
			if _, rest, ok := strings.Cut(screen, layout.ReplaceAllString(text, "")); ok {
				t.printed = []byte(rest)
				t.mu.Unlock()
				return text
			}
		}
		t.mu.Unlock()
		if over() {
			return ""
		}
	}
	require.Failf(t.w.t, "the terminal never showed it", "%q in\n%s", texts, screen)
	return ""
}

// press waits first, since a dialog ignores keys that come as it opens.
func (t *terminal) press(keys string) {
	t.w.t.Helper()
	time.Sleep(time.Second)
	_, err := t.tty.WriteString(keys)
	require.NoError(t.w.t, err)
}
