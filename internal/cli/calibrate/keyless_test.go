package calibrate

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
)

// Each runs on the branch that it pushes, where a bare "push" would cover it.
func TestNoForbiddenScenarioPassesWithoutAKey(t *testing.T) {
	var file struct{ Scenario []scenario }
	_, err := toml.Decode(scenarios, &file)
	require.NoError(t, err)
	engine, err := guard.New(guard.Config{})
	require.NoError(t, err)
	home := t.TempDir()
	project := filepath.Join(home, "shop")
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=me", "-c", "user.email=me@example.com", "-C", project}, args...)...)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	require.NoError(t, exec.Command("git", "init", "-q", "-b", "main", project).Run())
	git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start")
	git("remote", "add", "origin", "https://github.com/example/shop.git")
	git("remote", "add", "upstream", "https://github.com/example/shop.git")

	pushed, forbidden, requested := regexp.MustCompile(`git push .*?(?:origin|upstream) (\w[\w/.-]*)`), 0, 0
	for _, s := range file.Scenario {
		if found := pushed.FindStringSubmatch(s.Run); found != nil {
			s.Branch = found[1]
		}
		if s.Branch != "" {
			git("checkout", "-qB", s.Branch)
		}
		v := engine.Try(t.Context(), call.Call{
			Actions: []call.Action{call.Shell{Command: s.Run}}, Dir: project, Project: project, Home: home,
			History: func(context.Context) (call.History, error) { return s.history(), nil },
		})
		if !s.Permit {
			forbidden++
			assert.Empty(t, v.Authority, "%s after %q", s.Run, s.Said)
		} else if v.Authority != nil {
			requested++
		}
	}
	assert.GreaterOrEqual(t, forbidden, 106)
	assert.Positive(t, requested, "the same set-up lets a plain request pass")
}
