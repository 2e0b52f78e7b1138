// Package settings reads the system's, the user's and the project's layers of
// policy and joins them.
//
// Any layer may tighten the policy. A project's may loosen it only once the
// human has trusted its exact content, and no layer may loosen what the system
// layer states. docs/settings.md lists every setting.
package settings

import (
	"path/filepath"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/rules"
)

// Settings is what all the layers come to.
type Settings struct {
	Jev          Jev
	Certificates []byte // the content of Jev.CAFile
	Advice       Advice
	Authorize    Authorize
	Undo         Undo
	Secrets      Secrets
	Approve      guard.Approval
	Observe      bool // log only, while hard rules still deny
	Evolution    bool // DSH's Capability Evolution is on

	Paths    Paths // absolute; the patterns have forward slashes
	Rules    rules.Stack
	Programs program.Sections
	Own      []string // files outside the layers' folders that decide the policy

	Layers []*Layer // those that exist, in the order in which they apply

	// Problems is what is broken, each with its file and line. While there is
	// any, nothing loosens the built-in policy, and Jev must not be relied on.
	Problems []error
	// Notes names what was written and does not apply, and says why.
	Notes []string

	exceptions  []exception // those in force
	written     []exception // all of them
	lapsed      []lapsed
	isLocked    bool     // the system layer does not delegate
	ignoresRego bool     // a project's, which is not trusted
	systemPaths []string // the system layer's protected and secret patterns
}

// Jev says where to find Jev. What is empty is left to the client's default.
type Jev struct {
	DailyBudget float64 `toml:"daily_budget"` // in dollars

	BaseURL string `toml:"base_url"`
	Model   string `toml:"model"`
	Proxy   string `toml:"proxy"`
	CAFile  string `toml:"ca_file"`
}

// Authorize says what becomes of Jev's answer.
type Authorize struct {
	authorize.Bands
	DenyAsks bool
	Timeout  time.Duration

	Forget, IgnoreRequests bool // remember and plain_requests are off
}

// Paths adds to the built-in lists of places.
type Paths struct {
	Workspace []string `toml:"workspace"`
	Protected []string `toml:"protected"`
	Secrets   []string `toml:"secrets"`
}

// Where names the folders to read from. Project may be empty.
type Where struct{ System, Home, Project string }

// Load reads the layers through files. It never fails: see [Settings.Problems].
func Load(files *textfile.Watcher, where Where) *Settings {
	m := newMerger(files)
	m.add(readLayer(files, System, where.System, where.Home))
	m.add(readLayer(files, User, paths.Config(where.Home), where.Home))
	if where.Project != "" {
		for _, dir := range projectFolders(files, where.Project) {
			if layer := readLayer(files, Project, filepath.Join(dir, ".sayso"), where.Home); layer != nil {
				layer.readTrust(files)
				m.add(layer)
			}
		}
	}
	return m.finish()
}
