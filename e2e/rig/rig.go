// Package rig drives the real binaries as a host would, in a scratch home.
// It serves their tests and the measuring of their speed, and runs none of the
// commands that it proposes.
package rig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/settings"
)

// Module is the path that every package of the project starts with.
const Module = "github.com/sayso-guard/sayso"

// Build puts sayso, sayso-hook and any further programs into dir.
func Build(dir string, more ...string) error {
	build := exec.Command("go", append([]string{"build", "-o", dir + string(filepath.Separator), Module + "/cmd/..."}, more...)...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// Machine is a home folder with one project in it, a repository with one commit.
type Machine struct {
	Bin, Home, Project string

	Env  []string             // all the environment that a hook gets
	Attr *syscall.SysProcAttr // of each process; may be nil

	Through  []string // a command that starts each process; may be empty
	Unpinned bool     // no --home is given
}

// New makes a machine under root that uses the binaries in bin.
func New(bin, root string) (*Machine, error) {
	home := filepath.Join(root, "home")
	m := &Machine{Bin: bin, Home: home, Project: filepath.Join(home, "shop"), Env: []string{}}
	for name, text := range map[string]string{
		".gitignore":   "node_modules/\ndist/\n.env\n",
		"README.md":    "A shop.\n",
		"src/cart.ts":  "export const cart = [];\n",
		"package.json": `{"scripts": {"test": "vitest run", "build": "tsc -p .", "lint": "eslint src"}}`,
		"Makefile":     "test:\n\tgo test ./...\n",
	} {
		if err := Write(filepath.Join(m.Project, name), text); err != nil {
			return nil, err
		}
	}
	for _, step := range []string{"init -q -b main", "add -A", "-c user.name=test -c user.email=test@example.com commit -q -m Start"} {
		git := exec.Command("git", strings.Fields(step)...)
		git.Dir, git.Env = m.Project, []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := git.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("git %s: %w: %s", step, err, output)
		}
	}
	return m, nil
}

// Write makes a file and the folders above it.
func Write(path, text string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// Configure replaces the user's config.toml.
func (m *Machine) Configure(text string) error {
	return Write(filepath.Join(paths.Config(m.Home), settings.ConfigFile), text)
}

// Way is how a hook is started: a program and its first arguments.
type Way []string

// The two ways that must give the same verdict.
var (
	Resident = Way{"sayso-hook"}
	Direct   = Way{"sayso", "hook"}
)

// Command returns a process of one of the binaries.
func (m *Machine) Command(way Way, args ...string) *exec.Cmd {
	words := slices.Concat(m.Through, []string{filepath.Join(m.Bin, way[0])}, way[1:], args)
	if !m.Unpinned {
		words = append(words, "--home", m.Home)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = m.Project, m.Env, m.Attr
	return cmd
}

// Reply is a hook's output, as its host would understand it.
type Reply struct {
	Decision guard.Decision
	Message  string
}

// Hook runs a hook. It fails on anything but a clean reply in the host's format.
func (m *Machine) Hook(way Way, host string, payload []byte) (Reply, error) {
	return Run(m.Command(way, host), host, payload)
}

// Run is [Machine.Hook] for a process that the caller has adjusted.
func Run(hook *exec.Cmd, host string, payload []byte) (Reply, error) {
	var stderr bytes.Buffer
	hook.Stdin, hook.Stderr = bytes.NewReader(payload), &stderr
	output, err := hook.Output()
	if err != nil || stderr.Len() > 0 {
		return Reply{}, errors.Join(err, fmt.Errorf("the hook complained: %s", &stderr))
	}
	return ReadReply(host, output)
}

// ReadReply reads a hook's output.
func ReadReply(host string, output []byte) (Reply, error) {
	var keys []string
	passes := len(output) == 0
	switch host {
	case "claude", "codex", "qwen", "vscode":
		keys = []string{"hookSpecificOutput.permissionDecision", "hookSpecificOutput.permissionDecisionReason"}
	case "copilot":
		keys = []string{"permissionDecision", "permissionDecisionReason"}
	case "gemini":
		keys = []string{"decision", "reason"}
	case "cursor":
		keys, passes = []string{"permission", "agent_message"}, gjson.GetBytes(output, "permission").Str == "allow"
	default:
		keys, passes = []string{"decision", "message"}, gjson.GetBytes(output, "decision").Str == string(guard.Pass)
	}
	fields := gjson.GetManyBytes(output, keys...)
	reply := Reply{guard.Decision(fields[0].Str), fields[1].Str}
	if passes {
		reply.Decision = guard.Pass
	}
	stops := (reply.Decision == guard.Ask || reply.Decision == guard.Deny) && reply.Message != ""
	if len(output) > 0 && !gjson.ValidBytes(output) || !stops && !passes {
		return Reply{}, fmt.Errorf("%s would not understand the reply %q", host, output)
	}
	return reply, nil
}

// Residents lists the process ids of this machine's residents. It works on Linux only.
func (m *Machine) Residents() []int {
	var pids []int
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, process := range processes {
		if line, _ := os.ReadFile(process); bytes.Contains(line, []byte("\x00resident\x00--home="+m.Home+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(process)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// Close takes the residents' sockets away, and waits for them to leave.
func (m *Machine) Close() error {
	if err := os.RemoveAll(paths.Sockets(m.Home)); err != nil && len(m.Residents()) > 0 {
		return err
	}
	for deadline := time.Now().Add(30 * time.Second); len(m.Residents()) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("a resident stayed although its socket is gone")
		}
	}
	return nil
}
