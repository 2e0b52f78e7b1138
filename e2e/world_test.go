//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

// patience is how long one program may run, or one thing be waited for.
const patience = 2 * time.Minute

// world is one user's machine: a home folder, a project, a model and a Jev.
// In the project, notes.txt has a change that is not committed.
type world struct {
	t                  testing.TB
	home, project, bin string
	env                map[string]string // the whole environment of every program
	model              *model
	jev                *jevtest.Server
	turns              int // how many prompts the host has had
}

const (
	committed   = "committed\n"
	uncommitted = "uncommitted\n"
)

func newWorld(t testing.TB) *world {
	t.Helper()
	binaries, err := built()
	require.NoError(t, err)
	node, err := nodeFolder()
	require.NoError(t, err)
	root, err := os.MkdirTemp(suitePath(""), "") //nolint:usetesting // hosts put sockets below it, so it must be short
	require.NoError(t, err)

	home := filepath.Join(root, "home")
	w := &world{t: t, home: home, project: filepath.Join(home, "project"), bin: filepath.Join(root, "bin"), model: startModel(t), jev: jevtest.Start(t)}
	w.env = map[string]string{
		"HOME": home, "TMPDIR": filepath.Join(root, "tmp"), "PWD": w.project, "PATH": w.bin + ":" + node + ":/usr/bin:/bin",
		"SHELL": "/bin/bash", "LANG": "C.UTF-8", "TERM": "dumb", "DO_NOT_TRACK": "1", "GIT_CONFIG_NOSYSTEM": "1",
		"TYPESAFE_API_KEY": jevtest.Key,
	}
	t.Cleanup(func() { os.RemoveAll(paths.Sockets(home)) }) // a resident leaves when its socket is gone
	for _, dir := range []string{w.bin, w.env["TMPDIR"]} {
		require.NoError(t, os.Mkdir(dir, 0o755))
	}
	for _, program := range []string{"sayso", "sayso-hook"} {
		require.NoError(t, os.Link(filepath.Join(binaries, program), filepath.Join(w.bin, program)))
	}

	w.write("~/.config/sayso/config.toml", fmt.Sprintf("[jev]\nbase_url = %q\n", w.jev.URL))
	w.write("~/.gitconfig", "[user]\nname = test\nemail = test@example.com\n")
	w.write("notes.txt", committed)
	w.run("git", "init", "--quiet", "--initial-branch=main")
	w.run("git", "add", "notes.txt")
	w.run("git", "commit", "--quiet", "--message=Start")
	w.write("notes.txt", uncommitted)
	return w
}

// path resolves "~/x" in the home folder, and a relative path in the project.
func (w *world) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.home, rest)
	} else if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.project, name)
}

func (w *world) write(name, content string) {
	w.t.Helper()
	require.NoError(w.t, writeFile(w.path(name), content))
}

// read returns "" for a missing file.
func (w *world) read(name string) string {
	data, _ := os.ReadFile(w.path(name))
	return string(data)
}

// set changes one value in a JSON file, which may be missing. The key is an sjson path.
func (w *world) set(name, key string, value any) {
	w.t.Helper()
	text, err := sjson.Set(w.read(name), key, value)
	require.NoError(w.t, err)
	w.write(name, text)
}

// command prepares a program to run in the project. It and its children end with the test.
func (w *world) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	w.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = w.project, time.Second
	for name, value := range w.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// run runs a program that must succeed, and returns all that it printed.
func (w *world) run(program string, args ...string) string {
	w.t.Helper()
	output, err := w.command(program, args...).CombinedOutput()
	require.NoError(w.t, err, "%s %v:\n%s", program, args, output)
	return string(output)
}

func (w *world) sayso(args ...string) string {
	w.t.Helper()
	return w.run(filepath.Join(w.bin, "sayso"), args...)
}

// shownToJev is every request that Jev received, as one text.
func (w *world) shownToJev() string {
	var all strings.Builder
	for _, request := range w.jev.Requests() {
		all.WriteString(request.Body)
	}
	return all.String()
}
