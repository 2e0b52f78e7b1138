//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// suiteVariable names the folder that the two halves of a run share.
const suiteVariable = "SAYSO_E2E_SUITE"

// TestMain starts the tests again, cut off from the network. The first process
// stays outside and runs the commands that need a registry.
func TestMain(m *testing.M) {
	var err error
	if os.Getenv(suiteVariable) == "" {
		err = runIsolated()
	} else if err = furnishNamespace(); err == nil {
		os.Exit(m.Run())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "e2e needs Linux with root or user namespaces:", err)
		os.Exit(1)
	}
}

func suitePath(name string) string { return filepath.Join(os.Getenv(suiteVariable), name) }

func runIsolated() error {
	dir, err := os.MkdirTemp("", "sayso-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "outside"))
	if err != nil {
		return err
	}
	if err := rpc.Register(Outside{}); err != nil {
		return err
	}
	go rpc.Accept(listener)

	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), suiteVariable+"="+dir)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Unshareflags: unix.CLONE_NEWNS}
	if os.Geteuid() != 0 {
		tests.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	return tests.Run()
}

// furnishNamespace brings up loopback and hides the machine's managed settings.
func furnishNamespace() error {
	for _, dir := range []string{"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/github-copilot", "/etc/qwen-code", "/etc/opencode", "/etc/sayso"} {
		if err := unix.Mount("none", dir, "tmpfs", 0, ""); err != nil && !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

// Outside runs commands with the network and the environment of whoever started the tests.
type Outside struct{}

// Job is a command, its folder, and further variables.
type Job struct {
	Dir       string
	Env, Argv []string
}

// Run returns what the job printed.
func (Outside) Run(job Job, output *string) error {
	cmd := exec.Command("env", append(job.Env, job.Argv...)...) // env finds the program on the job's own PATH
	cmd.Dir = job.Dir
	printed, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%v: %w\n%s", job.Argv, err, printed)
	}
	*output = string(printed)
	return nil
}

func outside(job Job) (output string, err error) {
	client, err := rpc.Dial("unix", suitePath("outside"))
	if err != nil {
		return "", err
	}
	defer client.Close()
	err = client.Call("Outside.Run", job, &output)
	return output, err
}
