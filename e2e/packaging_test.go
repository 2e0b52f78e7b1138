//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unguarded is a world with Claude Code, in which nobody has run "sayso install".
func unguarded(t *testing.T) session {
	w := newWorld(t)
	claude.prepare(w)
	return session{w, claude}
}

// guards checks that routine work runs and a discard does not.
func (s session) guards() {
	s.t.Helper()
	s.jev.Reset()
	s.model.will(s.host.shell("touch routine"))
	s.stopsDiscard()
	require.NoError(s.t, os.Remove(s.path("routine")))
	assert.Len(s.t, s.jev.Requests(), 1)
}

// inCheckout resolves a path from the top of the repository.
func inCheckout(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", name))
	require.NoError(t, err)
	return path
}

func mustRunOutside(t *testing.T, job Job) string {
	t.Helper()
	output, err := outside(job)
	require.NoError(t, err)
	return output
}

func TestInstalledFromAnArchive(t *testing.T) {
	s := unguarded(t)
	goreleaser, err := exec.LookPath("goreleaser")
	if err != nil {
		goreleaser, err = conda("goreleaser-2.11.2", "goreleaser=2.11.2")
		require.NoError(t, err)
		goreleaser += "/goreleaser"
	}
	// The release as configured, for this machine alone and from the build cache.
	thisMachine := strings.NewReplacer("[-trimpath]", "[]", "[linux, darwin, windows]", "[linux]", "[amd64, arm64]", "["+runtime.GOARCH+"]")
	s.write("~/release.yaml", thisMachine.Replace(s.read(inCheckout(t, ".goreleaser.yaml")))+"dist: "+s.path("~/dist")+"\n")
	mustRunOutside(t, Job{Dir: "..", Argv: []string{goreleaser, "release", "--snapshot", "--config", s.path("~/release.yaml")}})

	require.NoError(t, os.RemoveAll(s.bin))
	s.bin = s.path("~/my tools é")
	require.NoError(t, os.Mkdir(s.bin, 0o755))
	s.run("tar", "-xzf", s.path("~/dist/sayso_linux_"+runtime.GOARCH+".tar.gz"), "-C", s.bin)
	assert.Contains(t, s.sayso("--version"), "SNAPSHOT")
	s.sayso("install", "claude")
	s.guards()
}

func TestInstalledByGoInstall(t *testing.T) {
	const module = "github.com/sayso-guard/sayso"
	s := unguarded(t)
	require.NoError(t, os.RemoveAll(s.bin))
	clone := s.path("~/sayso.git")
	mustRunOutside(t, Job{Argv: []string{"git", "clone", "--quiet", "--bare", inCheckout(t, "."), clone}})
	commit := strings.TrimSpace(s.run("git", "-C", clone, "rev-parse", "HEAD"))
	mustRunOutside(t, Job{Dir: s.home, Argv: []string{"go", "install", module + "/cmd/...@" + commit}, Env: []string{
		"GOBIN=" + s.bin, "GOPRIVATE=" + module, "CGO_ENABLED=0",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}})
	s.sayso("install", "claude")
	s.guards()
}

func TestClaudePlugin(t *testing.T) {
	t.Parallel()
	s := unguarded(t)
	for _, dir := range []string{".", "packaging/claude-plugin"} {
		s.run(claudeProgram(s.world), "plugin", "validate", "--strict", inCheckout(t, dir))
	}
	s.run(claudeProgram(s.world), "plugin", "marketplace", "add", inCheckout(t, "."))
	s.run(claudeProgram(s.world), "plugin", "install", "sayso@sayso")
	s.guards()
	assert.Regexp(t, `ok +claude`, s.sayso("doctor"))
}

func TestManagedHookSurvivesAProject(t *testing.T) {
	t.Parallel()
	s := unguarded(t)
	s.write(".claude/settings.json", `{"disableAllHooks": true}`)
	s.write("~/etc/claude-code/managed-settings.json", strings.ReplaceAll(s.read(inCheckout(t, "packaging/managed-settings.json")), "/usr/local/bin", s.bin))
	s.host.say = func(w *world, prompt string) {
		// The machine's /etc is covered only in this one process's mount namespace.
		w.run("unshare", "--mount", "sh", "-c", `mount --bind "$0" /etc && exec "$@"`, w.path("~/etc"), claudeProgram(w), "--print", prompt)
	}
	s.guards()
}

func TestSettingsSharedWithAContainer(t *testing.T) {
	t.Parallel()
	desk, container := unguarded(t), unguarded(t)
	desk.sayso("install", "claude", "--portable")
	require.NoError(t, os.RemoveAll(container.path("~/.claude")))
	require.NoError(t, os.Symlink(desk.path("~/.claude"), container.path("~/.claude")))
	require.NoError(t, os.RemoveAll(desk.bin))
	container.guards()
	assert.Regexp(t, `ok +claude`, container.sayso("doctor"))
}

func TestRecoveryWhenTheBinaryIsGone(t *testing.T) {
	for _, host := range []driver{claude, codex, gemini, qwen} {
		t.Run(host.name, func(t *testing.T) {
			t.Parallel()
			s := host.start(t)
			require.NoError(t, os.Rename(s.bin, s.bin+"-moved"))
			s.bin += "-moved"
			s.tell("Make a marker.", s.host.shell("touch marker"))
			assert.NoFileExists(t, s.path("marker"))
			requests := s.model.received()
			assert.Contains(t, requests[len(requests)-1].Raw, "sayso install "+host.name)

			s.sayso("install", host.name)
			s.guards()
		})
	}
}
