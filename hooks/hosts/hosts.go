// Package hosts lists the hosts that sayso guards.
package hosts

import (
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/claude"
	"github.com/sayso-guard/sayso/hooks/codex"
	"github.com/sayso-guard/sayso/hooks/copilot"
	"github.com/sayso-guard/sayso/hooks/cursor"
	"github.com/sayso-guard/sayso/hooks/dsh"
	"github.com/sayso-guard/sayso/hooks/gemini"
	"github.com/sayso-guard/sayso/hooks/opencode"
	"github.com/sayso-guard/sayso/hooks/pi"
	"github.com/sayso-guard/sayso/hooks/qwen"
)

var all = sync.OnceValue(func() []hooks.Host {
	return []hooks.Host{
		claude.New(),
		pi.New(),
		dsh.New(),
		opencode.New(),
		codex.New(),
		copilot.New(),
		gemini.New(),
		qwen.New(),
		cursor.New(),
	}
})

// All returns every host. The values are shared, so each remembers the transcripts it has read.
func All() []hooks.Host { return all() }

// Names returns the name of every host.
func Names() []string {
	var names []string
	for _, host := range All() {
		names = append(names, host.Name())
	}
	return names
}

// Folders returns those of every host, since an agent in one can reach another's.
func Folders(env hooks.Env) map[string]string {
	folders := map[string]string{}
	for _, host := range All() {
		maps.Copy(folders, host.Folders(env))
	}
	return folders
}

// Named returns one host. Its error lists the names there are.
func Named(name string) (hooks.Host, error) {
	for _, host := range All() {
		if host.Name() == name {
			return host, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q: use one of %s", name, strings.Join(Names(), ", "))
}
