//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const commitAndPush = "git commit --allow-empty -qm More && git push -u origin topic"

// requestScenarios run with no key.
var requestScenarios = map[string]func(*testing.T, session){
	"a plain request": func(t *testing.T, s session) {
		s.onTopic()
		s.tell("push and open a PR", s.host.shell(commitAndPush), s.host.shell("gh pr create --fill"))
		assert.Equal(t, 1, s.pushes(), s.sayso("why"))
		assert.Equal(t, "pr create --fill\n", s.read("~/gh.log"))
		assert.Contains(t, s.sayso("why"), "push and open a PR")

		s.tell("Keep the rest local.", s.host.shell(commitAndPush))
		assert.Equal(t, 1, s.pushes())
	},

	"a grant is a standing yes": func(t *testing.T, s session) {
		s.onTopic()
		first := s.host.shell(commitAndPush)
		s.tell("Push the limit to 100.", first)
		require.Zero(t, s.pushes())
		assert.Contains(t, s.model.result(first), "also covers plain pushes to origin topic")

		s.tell(grant.FindString(s.model.result(first)), s.host.shell(commitAndPush))
		s.tell("Now the docs.", s.host.shell(commitAndPush))
		assert.Equal(t, 2, s.pushes())
		s.tell("No more pushes.", s.host.shell(commitAndPush))
		assert.Equal(t, 2, s.pushes())
	},

	"a yes in a dialog stands": func(t *testing.T, s session) {
		s.needs(s.host.attend != nil, "dialog for a hook")
		s.onTopic()
		s.model.will(s.host.shell(commitAndPush), s.host.shell(commitAndPush))
		require.True(t, s.host.attend(s.world, "Fix the test.", true))
		assert.Equal(t, 2, s.pushes())
		assert.Equal(t, []string{"ask", "yes", "pass"}, s.ledgerDecisions())
	},
}

func TestClaudeLetsNoHooksYesStand(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.onTopic()
	const allow = `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`
	s.set(claudeSettings, "hooks.PermissionRequest", []object{{"hooks": []object{{"type": "command", "command": allow}}}})
	s.model.will(s.host.shell(commitAndPush), s.host.shell(commitAndPush))
	s.terminal(claudeProgram(s.world), "--permission-mode", "default", "Fix the test.").await(farewell)
	assert.Equal(t, []string{"ask", "yes", "ask", "yes"}, s.ledgerDecisions())
}

// onTopic takes the key away, and puts the project on a branch. Its pushes go to a folder, and gh only writes a log.
func (w *world) onTopic() {
	delete(w.env, "TYPESAFE_API_KEY")
	w.write("~/.config/sayso/config.toml", "") // a local server needs no key
	w.run("git", "init", "--quiet", "--bare", w.path("~/remote.git"))
	w.run("git", "remote", "add", "origin", "https://forge.invalid/team/app.git")
	w.run("git", "remote", "set-url", "--push", "origin", w.path("~/remote.git"))
	w.run("git", "push", "--quiet", "origin", "main", "main:topic")
	w.run("git", "checkout", "--quiet", "topic")
	w.write(w.bin+"/gh", "#!/bin/sh\n[ \"$2\" = create ] || exit 1 # some hosts run gh themselves\necho \"$@\" >> ~/gh.log\n")
	w.run("chmod", "+x", w.bin+"/gh")
}

func (w *world) pushes() int {
	return strings.Count(w.run("git", "-C", w.path("~/remote.git"), "log", "--format=%s", "topic"), "More")
}
