// Package app puts the guard together: from a home folder and a project folder
// it makes the settings, the key, the Jev client and the engine.
//
//	project := app.New(home).Project(dir)
//	verdict := project.Engine.Judge(ctx, call)
package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/internal/keys"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/jev"
)

// maxProjects bounds how many projects' engines a resident keeps.
const maxProjects = 64

// App is the guard of one user. It is safe for concurrent use.
type App struct {
	Home   string
	State  string // the folder of the ledger and the grants
	System string // the folder of the system layer
	Keys   *keys.Store

	// Workspaces is for a process that judges many calls. It may be nil.
	Workspaces *undo.Workspaces

	mu       sync.Mutex
	projects map[string]func() *Project
	links    map[linkKey]*link
}

// New touches no file.
func New(home string) *App {
	return &App{
		Home: home, State: paths.State(home), System: paths.System(), Keys: &keys.Store{Home: home},
		projects: map[string]func() *Project{}, links: map[linkKey]*link{},
	}
}

// Project is the guard as it applies in one folder.
type Project struct {
	App      *App
	Dir      string
	Settings *settings.Settings
	Config   guard.Config // what Engine was made from
	Engine   *guard.Engine
	Endpoint jev.Endpoint // with the defaults filled in

	link  *link
	files textfile.Watcher
}

// Project returns the guard for conversations that start in dir, as the
// settings stand at this moment. With an empty dir no project layer applies.
// It never fails: what is wrong is in Settings.Problems, and the engine then
// asks about all that needs a say-so.
func (a *App) Project(dir string) *Project {
	if load, cached := a.loader(dir, false); !cached || !load().files.Changed() {
		return load()
	}
	load, _ := a.loader(dir, true)
	return load()
}

// loader lets calls that arrive together share one load, and keeps a slow load
// from holding up other projects.
func (a *App) loader(dir string, afresh bool) (load func() *Project, cached bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if load, cached = a.projects[dir]; cached && !afresh {
		return load, true
	}
	if len(a.projects) >= maxProjects {
		clear(a.projects)
	}
	a.projects[dir] = sync.OnceValue(func() *Project { return a.load(dir) })
	return a.projects[dir], false
}

func (a *App) load(dir string) *Project {
	p := &Project{App: a, Dir: dir}
	s := settings.Load(&p.files, settings.Where{System: a.System, Home: a.Home, Project: dir})
	p.Settings = s
	mask.AddPrograms(s.Programs)
	p.Endpoint, _ = jev.Endpoint{BaseURL: s.Jev.BaseURL, Model: s.Jev.Model}.Resolve() // its error is among s.Problems
	if p.link = a.link(s); p.link.err != nil {
		s.Problems = append(s.Problems, p.link.err)
	}

	policy := guard.Policy{
		Rules: s.Rules, Programs: s.Programs, Own: slices.Concat(s.Own, binaries()),
		Protected: s.Paths.Protected, Secrets: s.Paths.Secrets,
	}
	if len(s.Problems) == 0 {
		policy.Excepted, policy.Workspace = s.Excepted, s.Paths.Workspace
	}
	p.Config = guard.Config{
		Policy: policy, Jev: p.guardJev, State: a.State, Broken: errors.Join(s.Problems...), Observe: s.Observe, Approve: s.Approve, Remark: s.LapsedTrust,
		Bands: s.Authorize.Bands, Timeout: s.Authorize.Timeout, Unattended: s.Authorize.DenyAsks,
		Forget: s.Authorize.Forget, IgnoreRequests: s.Authorize.IgnoreRequests, HidingOff: s.Secrets.AreShown(),
		UndoOff: s.Undo.IsOff(), Undo: undo.Store{
			Dir: filepath.Join(a.State, "undo"), Home: a.Home, MaxSize: int64(s.Undo.MaxSize), Days: s.Undo.Days, Workspaces: a.Workspaces,
		},
	}
	p.start()
	return p
}

// start falls back on the built-in policy, which is always valid.
func (p *Project) start() {
	var err error
	if p.Engine, err = guard.New(p.Config); err != nil {
		p.Settings.Problems = append(p.Settings.Problems, err)
		p.Config = guard.Config{
			Policy: guard.Policy{Rules: p.Settings.Rules, Own: binaries()},
			State:  p.Config.State, Undo: p.Config.Undo, Unattended: p.Config.Unattended, Broken: errors.Join(p.Settings.Problems...),
		}
		p.Engine, _ = guard.New(p.Config)
	}
}

// binaries are the running program and its companion.
var binaries = sync.OnceValue(func() []string {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	return slices.Compact([]string{paths.Program(self, "sayso"), self, paths.Program(self, "sayso-hook")})
})
