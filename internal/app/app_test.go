package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/paths"
)

func newApp(t *testing.T) *app.App {
	a := app.New(t.TempDir())
	a.System = t.TempDir()
	require.NoError(t, os.Chtimes(a.System, time.Time{}, time.Now().Add(-time.Hour)))
	return a
}

// brokenHost does something other than parse, and replies with the verdict as it is.
type brokenHost struct {
	hooks.Host
	instead func()
}

func (brokenHost) Name() string { return "broken" }

func (h brokenHost) Parse([]byte, hooks.Env) (hooks.Event, error) {
	h.instead()
	return hooks.Event{}, nil
}

func (brokenHost) Reply(v guard.Verdict) []byte { return []byte(string(v.Decision) + ": " + v.Cause) }

func replies(t *testing.T, a *app.App, instead func()) (all []string) {
	a.Hook(t.Context(), brokenHost{instead: instead}, nil, nil, func(reply []byte) { all = append(all, string(reply)) })
	return all
}

func TestAPanicIsADenial(t *testing.T) {
	assert.Equal(t, []string{"deny: The call could not be judged: internal error: oops."}, replies(t, newApp(t), func() { panic("oops") }))
}

func TestAMissedDeadlineIsADenialAndTheOnlyReply(t *testing.T) {
	a := newApp(t)
	synctest.Test(t, func(t *testing.T) {
		assert.Equal(t, []string{"deny: The call could not be judged: it took over 12s."}, replies(t, a, func() { time.Sleep(time.Hour) }))
	})
}

func TestAnEngineIsKeptUntilItsSettingsChange(t *testing.T) {
	a, dir := newApp(t), t.TempDir()
	first := a.Project(dir)
	assert.Same(t, first, a.Project(dir))
	require.NoError(t, rig.Write(filepath.Join(a.System, "config.toml"), "authorize.allow = 0.99"))
	assert.InDelta(t, 0.99, a.Project(dir).Config.Bands.Allow, 0)
}

func TestTheRunningBinariesAreTheGuardsOwn(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	project := newApp(t).Project(t.TempDir())
	for _, program := range []string{self, paths.Program(self, "sayso-hook")} {
		verdict := project.Engine.Try(t.Context(), project.Propose("rm '"+program+"'"))
		assert.Equal(t, guard.Deny, verdict.Decision, program)
	}
}

// Any repository can name protected and secret paths, so doing so must lower no verdict.
func TestAnUntrustedProjectsPatternsLowerNoLevel(t *testing.T) {
	a, plain, listing := newApp(t), t.TempDir(), t.TempDir()
	require.NoError(t, rig.Write(filepath.Join(listing, ".sayso", "config.toml"), "[paths]\nprotected = ['/', '~']\nsecrets = ['/', '~']"))
	without, with := a.Project(plain), a.Project(listing)
	require.NoError(t, with.Config.Broken)
	for _, command := range rig.Risky() {
		assert.GreaterOrEqual(t,
			with.Engine.Try(t.Context(), with.Propose(command)).Level,
			without.Engine.Try(t.Context(), without.Propose(command)).Level, command)
	}
}

func TestAProjectsBadPatternLeavesTheUsersInForce(t *testing.T) {
	for _, bad := range []string{"[a/b]", `a\/b`, strings.Repeat("**/", 200) + "x"} {
		a, dir := newApp(t), t.TempDir()
		require.NoError(t, rig.Write(filepath.Join(paths.Config(a.Home), "config.toml"), "paths.protected = ['deploy']"))
		require.NoError(t, rig.Write(filepath.Join(dir, ".sayso", "config.toml"), "paths.secrets = ['"+bad+"']"))
		project := a.Project(dir)
		require.ErrorContains(t, project.Config.Broken, "config.toml:1: paths.secrets holds a pattern", bad)
		assert.Equal(t, guard.Ask, project.Engine.Try(t.Context(), project.Propose("touch deploy/app.yaml")).Decision, bad)
	}
}

func TestTheUsersPathsOutrankEveryOtherPlace(t *testing.T) {
	a, dir := newApp(t), t.TempDir()
	require.NoError(t, rig.Write(filepath.Join(dir, "dist", "signed", "app"), ""))
	require.NoError(t, rig.Write(filepath.Join(dir, ".sayso", "config.toml"),
		"[paths]\nprotected = ['/tmp/sayso-kept', 'dist/signed']\nsecrets = ['diary.md', 'fixtures/live.json']"))
	project := a.Project(dir)
	for command, want := range map[string]guard.Decision{
		"echo x > /tmp/sayso-kept/a":   guard.Ask,
		"rm /tmp/sayso-kept/a":         guard.Ask,
		"mv /tmp/sayso-kept/a /tmp/b":  guard.Ask,
		"chmod 0 /tmp/sayso-kept/a":    guard.Ask,
		"rm dist/signed/app":           guard.Ask,
		"rm -rf dist":                  guard.Ask,
		"rm -rf dist/*":                guard.Ask,
		"mv dist old":                  guard.Ask,
		"cat diary.md":                 guard.Ask,
		"cat fixtures/live.json":       guard.Ask,
		"echo x > .git/hooks/pre-push": guard.Ask,

		"cat /tmp/sayso-kept/a":                   guard.Pass,
		"rm -rf dist/other":                       guard.Pass,
		"find . -name '*.pyc' -delete":            guard.Pass,
		"echo x > /tmp/trial/.git/hooks/pre-push": guard.Pass,
	} {
		assert.Equal(t, want, project.Engine.Try(t.Context(), project.Propose(command)).Decision, command)
	}
}
