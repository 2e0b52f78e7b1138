package main

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/authorize/plain"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/resident"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// residentCommand is for sayso-hook alone, which passes the socket as descriptor 3.
func residentCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "resident SOCKET",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			a.Workspaces = &undo.Workspaces{Busy: allProcessors()}
			defer a.Workspaces.Close()
			program, err := os.Executable()
			if err != nil {
				return err
			}
			inherited := os.NewFile(3, args[0])
			listener, _ := net.FileListener(inherited)
			inherited.Close()
			socket, ok := listener.(*net.UnixListener)
			if !ok {
				return errors.New("only sayso-hook starts the resident")
			}
			// Calls are short and mostly come alone, so waking a second thread only slows them.
			runtime.GOMAXPROCS(1)
			debug.SetGCPercent(200)
			debug.SetMemoryLimit(softMemoryLimit)
			time.AfterFunc(time.Second, plain.Load) // after the first call, and before the first push
			server := resident.Server{
				Socket: filepath.Join(paths.Sockets(a.Home), args[0]), Program: program, UID: os.Geteuid(), Idle: resident.Idle,
				Answer: func(request wire.Request, reply func([]byte)) error {
					host, err := hosts.Named(request.Host)
					if err == nil {
						a.Hook(cmd.Context(), host, request.Payload, request.Environ, reply)
					}
					return err
				},
			}
			return server.Serve(cmd.Context(), socket)
		},
	}
}

// allProcessors returns a function that lets the resident use them all until each caller is done.
func allProcessors() func() (done func()) {
	var mu sync.Mutex
	busy := 0
	change := func(by int) {
		mu.Lock()
		defer mu.Unlock()
		if busy += by; busy > 0 {
			runtime.GOMAXPROCS(runtime.NumCPU())
		} else {
			runtime.GOMAXPROCS(1)
		}
	}
	return func() func() {
		change(1)
		return func() { change(-1) }
	}
}
