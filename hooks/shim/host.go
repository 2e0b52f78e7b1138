// Package shim is what the hosts that load JavaScript plugins have in common: the
// protocol between a plugin and the hook, and putting the plugin's files in place.
//
// A shim carries data and holds no judgement. It sends a call without the
// conversation. Only when the verdict depends on what the human said does the
// hook answer "history", and the shim sends the call again with it. So routine
// calls cost the same however long the conversation is. After a call that it let
// through has run, it sends the result, and gets back what the model may see of the output.
package shim

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/paths"
)

// Host is a [hooks.Host] that is reached through a shim.
type Host struct {
	ID     string // the HOST of "sayso hook HOST"
	Folder Folder
	Others []Folder // where else it keeps conversations or credentials

	// Describe sets a call's actions, and whatever else only this host knows.
	Describe func(*call.Call, Request) error

	// History picks the human's words from a request's records.
	History func(context.Context, *call.Call, Request) (call.History, error)

	// Files is the shim's package. It is installed beside the client's, as in
	// the source, so the same imports serve in both places.
	Files fs.FS

	// Root, which will hold the two packages, and Registry, the file that makes
	// the host load them, are relative to the host's folder.
	Root, Registry string

	// Register and Unregister change the registry's text, which is empty for a
	// missing file. A registry that Unregister leaves empty is deleted.
	Register, Unregister func(text string) (string, error)

	// Obstacles, when set, reports the settings that keep an installed shim from loading.
	Obstacles func(health *hooks.Health, hostDir, project string)
}

// Name implements [hooks.Host].
func (h Host) Name() string { return h.ID }

// Request is the part of a call that differs from host to host.
type Request struct {
	Args    *Args
	Facts   gjson.Result
	Records gjson.Result // the conversation; absent unless the call needs the human's say-so
	HostDir string
}

// Folder is where a host keeps the user's files: Within, under Base in the
// user's home or under the folder that Variable names.
type Folder struct{ Variable, Base, Within string }

// In returns the folder for one user and environment.
func (f Folder) In(home string, vars map[string]string) string {
	base := paths.ExpandHome(vars[f.Variable], home)
	if !filepath.IsAbs(base) {
		base = filepath.Join(home, f.Base)
	}
	return filepath.Join(base, f.Within)
}
