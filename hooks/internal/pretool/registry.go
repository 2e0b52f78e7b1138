package pretool

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/hooks"
)

// Registry is the part of a [hooks.Host] that installs and examines, for a host that keeps its hooks in one file.
type Registry struct {
	Host     string
	Shell    string // the name of its shell tool
	Usual    string // its folder within the home folder
	File     string // within that folder
	Comments bool   // the file may have them

	// Moved returns where the variables put the folder, or nothing. It may be nil.
	Moved func(vars map[string]string) string

	// Entries start the hook. The first is the one before a call, and must block it, with the advice if it can, when the hook fails.
	Entries func(argv []string, advice string) []Entry

	// Switches reports the settings that turn the hook off. dir is the host's folder. It may be nil.
	Switches func(health *hooks.Health, dir, project string)
}

// Name implements [hooks.Host].
func (r Registry) Name() string { return r.Host }

// Dir is the folder of the user's files.
func (r Registry) Dir(env hooks.Env) string {
	if r.Moved != nil {
		if dir := r.Moved(env.Vars); filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
	}
	return filepath.Join(env.Home, r.Usual)
}

// Path is the file that holds the hooks.
func (r Registry) Path(env hooks.Env) string { return filepath.Join(r.Dir(env), r.File) }

// Folders implements [hooks.Host].
func (r Registry) Folders(env hooks.Env) map[string]string {
	return map[string]string{r.Usual: r.Dir(env)}
}

// Install implements [hooks.Host].
func (r Registry) Install(setup hooks.Setup) ([]string, error) {
	file := r.Path(setup.Env())
	return install(file, r.Comments, r.Entries(append([]string{setup.Hook}, setup.Args(r.Host)...), Recovery(r.Host, file)))
}

// Uninstall implements [hooks.Host].
func (r Registry) Uninstall(setup hooks.Setup) ([]string, error) {
	return uninstall(r.Path(setup.Env()), r.Comments)
}

// Examine implements [hooks.Host].
func (r Registry) Examine(setup hooks.Setup, project string) hooks.Health {
	file, before := r.Path(setup.Env()), r.Entries([]string{hooks.Program}, "")[0].Event
	health := hooks.Health{Payload: sample(before, r.Shell, project)}
	text, err := hooks.ReadFile(file)
	if err == nil && !strings.Contains(text, "sayso") {
		return health
	}
	if r.Comments {
		text = withoutComments(text)
	}
	var entries []Entry
	if err == nil {
		entries, err = registered(text)
	}
	if err != nil {
		health.Report(fmt.Sprintf("the host cannot load %s: %v", file, err), "mend the file")
	}
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.Event == before })
	if at < 0 {
		return health
	}
	health.Command = entries[at].argv()
	if !slices.Contains(health.Command, r.Host) || !same(entries, r.Entries(health.Command, Recovery(r.Host, file))) {
		health.Report("the entries in "+file+" are not as sayso writes them, so calls may pass unjudged", "run `sayso install "+r.Host+"`")
	}
	if r.Switches != nil {
		r.Switches(&health, r.Dir(setup.Env()), project)
	}
	return health
}

// Works reports that the hook is registered, and that nothing switches it off.
func (r Registry) Works(env hooks.Env, project string) bool {
	health := r.Examine(hooks.Setup{Home: env.Home, Vars: env.Vars}, project)
	return health.Command != nil && len(health.Problems) == 0
}

// AllHooksOff reports each file that sets "disableAllHooks".
func AllHooksOff(health *hooks.Health, files ...string) {
	for _, file := range slices.Compact(files) {
		if Settings(file).Get("disableAllHooks").Bool() {
			health.Report(file+` sets "disableAllHooks"`, "remove that line")
		}
	}
}
