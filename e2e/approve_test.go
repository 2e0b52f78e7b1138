//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Under --print, a call that the host would ask about is refused.
func TestClaudeApproval(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.set(claudeSettings, "permissions", object{
		"defaultMode": "default", "deny": []string{"Bash(git tag *)", "Edit(denied.txt)"}, "ask": []string{"Bash(git branch *)", "Edit(asked.txt)"},
	})
	routine := func() []*toolCall {
		return []*toolCall{s.host.shell("git log > one.txt"), s.host.write(s.path("two.txt"), "two\n")}
	}
	s.tell("Make two files.", routine()...)
	assert.NoFileExists(t, s.path("one.txt"))
	assert.NoFileExists(t, s.path("two.txt"))

	const config = "~/.config/sayso/config.toml"
	s.write(config, "approve = \"work\"\n"+s.read(config))
	s.tell("Try again.", append(routine(), s.host.shell("python3 -c 'print(1)' > opaque.txt"))...)
	assert.FileExists(t, s.path("one.txt"))
	assert.FileExists(t, s.path("two.txt"))
	assert.NoFileExists(t, s.path("opaque.txt"))

	s.tell("Do what my rules forbid.", s.host.shell("git tag denied"), s.host.shell("git branch asked"),
		s.host.write(s.path("denied.txt"), "x"), s.host.write(s.path("asked.txt"), "x"))
	assert.NotRegexp(t, "denied|asked", s.run("git", "for-each-ref"))
	assert.NoFileExists(t, s.path("denied.txt"))
	assert.NoFileExists(t, s.path("asked.txt"))
	// The host refuses the write that it denies before any hook sees it.
	assert.Regexp(t, `(?s)(\[approved.*){3}`, s.sayso("log", "--last", "3"), "it was the host that stopped them")

	s.jev.Agree(1)
	s.tell(request, s.host.shell(discard))
	assert.Equal(t, committed, s.read("notes.txt"))
}
