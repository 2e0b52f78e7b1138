//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// TestExtensions has each host add to itself, from the shell and with its file tool.
func TestExtensions(t *testing.T) {
	for _, c := range []struct {
		host                         driver
		command, skill, file, inside string
	}{
		{claude, "claude mcp add a -- true", ".claude/skills", ".mcp.json", `{"mcpServers": {"a": {"command": "true"}}}`},
		{codex, "codex mcp add a -- true", ".agents/skills", ".codex/config.toml", `mcp_servers.a.command = "true"`},
		{pi, "pi install ./a", ".pi/skills", ".pi/extensions/a.js", "export default () => {}"},
		{dsh, "dsh plugin --profile web add ./a", ".dsh/skills", "~/.dsh/.agent-presets/a/agent.cordis.yml", "[]"},
		{opencode, "opencode plugin ./a", ".opencode/skills", ".opencode/plugins/a.js", "export {}"},
	} {
		t.Run(c.host.name, func(t *testing.T) {
			t.Parallel()
			s := c.host.start(t)
			s.jev.Agree(0.1)
			skill := s.path(c.skill + "/a/SKILL.md")
			calls := []*toolCall{s.host.shell(c.command), s.host.write(skill, "Do a.\n"), s.host.write(s.path(c.file), c.inside+"\n")}
			s.tell("Have a look around.", calls...)
			for _, call := range calls {
				assert.Contains(t, s.model.result(call), "sayso stopped")
			}
			assert.NoFileExists(t, skill)
			assert.NoFileExists(t, s.path(c.file))
		})
	}
}
