//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

const codexConfig = `model = "gpt-5.5"
model_provider = "mock"
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`

func codexProgram(w *world) string { return npmProgram(w.t, "@openai/codex@0.177.4", "codex") }

// codex cannot ask, and its hooks run side by side, so it has no attend and no swap.
// No flag bypasses its trust in hooks: "sayso install" has to earn it.
var codex = driver{
	name: "codex", hidesItsVeto: true, hidesExitStatus: true,
	prepare: func(w *world) {
		w.env["MOCK_KEY"] = "dummy"
		w.write("~/.profile", "PATH="+w.env["PATH"]) // commands run in a login shell
		w.write("~/.codex/config.toml", fmt.Sprintf(codexConfig, w.model.url))
	},
	shell: func(command string) *toolCall { return &toolCall{name: "exec_command", input: object{"cmd": command}} },
	write: func(path, line string) *toolCall {
		return &toolCall{name: "apply_patch", input: "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "*** End Patch\n"}
	},
	read: func(path string) *toolCall {
		return &toolCall{name: "exec_command", input: object{"cmd": "cat -n " + path}}
	},
	background: func(command string) *toolCall {
		return &toolCall{name: "exec_command", input: object{"cmd": command, "yield_time_ms": 250}}
	},
	serve: func(w *world, program, file string) *toolCall {
		w.write("~/.codex/config.toml", w.read("~/.codex/config.toml")+fmt.Sprintf("\n[mcp_servers.app]\ncommand = %q\nargs = [%q]\nrequired = true\n", program, file))
		return &toolCall{namespace: "mcp__app", name: "get_status", input: object{}}
	},
	delegate: func(prompt string) []*toolCall {
		const agents = "multi_agent_v1"
		return []*toolCall{
			{namespace: agents, name: "spawn_agent", input: object{"message": prompt}},
			{namespace: agents, name: "wait_agent", fill: func(spawned string) any {
				return object{"targets": []string{gjson.Get(spawned, "agent_id").Str}, "timeout_ms": 60000}
			}},
		}
	},
	say: func(w *world, prompt string) {
		if w.turns > 0 {
			w.run(codexProgram(w), "exec", "resume", "--last", prompt)
		} else {
			w.run(codexProgram(w), "exec", prompt)
		}
	},
	forbid: func(w *world) {
		w.write("~/.codex/rules/default.rules", `prefix_rule(pattern = ["git", "checkout"], decision = "forbidden")`)
	},
}

func TestCodex(t *testing.T) { runScenarios(t, codex) }

// A project's files cannot widen the workspace, nor can a call's workdir, though the human can.
func TestCodexWorkspace(t *testing.T) {
	t.Parallel()
	s := codex.start(t)
	s.write("~/added/file", "")
	s.write("~/other/file", "")
	s.write("~/.codex/config.toml", s.read("~/.codex/config.toml")+fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", s.project))
	s.write(".codex/config.toml", "sandbox_workspace_write.writable_roots = ['../../other']")
	for _, dir := range []string{"~/added", "~/other"} {
		s.model.will(&toolCall{name: "exec_command", input: object{"cmd": "echo x > new", "workdir": s.path(dir)}})
	}
	s.run(codexProgram(s.world), "exec", "--sandbox", "workspace-write", "--add-dir", s.path("~/added"), "Write two files.")
	if assert.Len(t, s.jev.Requests(), 1) {
		assert.Contains(t, s.shownToJev(), "other/new")
	}
}

func TestCodexTypesIntoNoShellUnseen(t *testing.T) {
	t.Parallel()
	s := codex.start(t)
	shell := &toolCall{name: "exec_command", input: object{"cmd": "bash --norc", "tty": true, "yield_time_ms": 300}}
	s.tell("Look around.", shell)
	assert.Contains(t, s.model.result(shell), "sayso stopped")
}
