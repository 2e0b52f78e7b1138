//go:build linux || darwin

package client

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// start makes the socket itself and hands it to a new resident. So nobody polls
// for the resident to be ready: calls queue on the socket until it is.
func start(sayso, home, name string) (descriptor, error) {
	folder, err := enterSocketFolder(home)
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	if err := lock(folder); err != nil {
		return 0, err
	}
	if socket, err := dial(name); err == nil {
		return socket, nil // another first call won
	}

	_ = syscall.Unlink(name) // left by a resident that was killed
	socket, err := newSocket()
	if err != nil {
		return 0, err
	}
	listener := os.NewFile(uintptr(socket), name)
	defer listener.Close()
	if err := syscall.Bind(int(socket), &syscall.SockaddrUnix{Name: name}); err != nil {
		return 0, err
	}
	if err := errors.Join(syscall.Chmod(name, 0o600), syscall.Listen(int(socket), 1024)); err != nil {
		return 0, err
	}

	closeInheritedOnExec()
	resident := exec.Command(sayso, "resident", "--home="+home, name)
	resident.Env, resident.ExtraFiles = wire.FixedEnviron(home), []*os.File{listener}
	resident.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := resident.Start(); err != nil {
		return 0, err
	}
	return dial(name)
}

// enterSocketFolder changes to the sockets' folder, and closes it to other users.
func enterSocketFolder(home string) (*os.File, error) {
	if _, err := os.Stat(home); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(paths.Sockets(home), 0o700); err != nil {
		return nil, err
	}
	if err := os.Chdir(paths.Sockets(home)); err != nil {
		return nil, err
	}
	info, err := os.Stat(".")
	if err != nil {
		return nil, err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return nil, errOtherUser
	}
	if err := os.Chmod(".", info.Mode()&0o700); err != nil {
		return nil, err
	}
	return os.Open(".")
}

// lock holds until the folder is closed.
func lock(folder *os.File) error {
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !again(err) || time.Since(began) > wire.SilenceLimit/2 {
			return err
		}
	}
}

// closeInheritedOnExec keeps the resident from inheriting the host's other pipes.
// The host would wait for ever for it to close them.
func closeInheritedOnExec() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if n, err := strconv.Atoi(entry.Name()); err == nil && n > syscall.Stderr {
			syscall.CloseOnExec(n)
		}
	}
}
