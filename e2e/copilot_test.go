//go:build e2e

package e2e

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func copilotProgram(w *world) string { return npmProgram(w.t, "@github/copilot@1.0.102", "copilot") }

// copilotRules holds the flags by which a test sets the host's own rules.
const copilotRules = "~/copilot-flag"

func copilotFlags(w *world, flags ...string) []string {
	if rule := w.read(copilotRules); rule != "" {
		flags = append(flags, rule)
	}
	return append(flags, "--allow-all")
}

// copilot has no attend, since sayso never asks there.
var copilot = driver{
	name: "copilot", hidesItsVeto: true, hidesExitStatus: true,
	prepare: func(w *world) {
		// The first start unpacks the program, which takes seconds.
		program := copilotProgram(w)
		unpacked, err := cached("copilot-"+filepath.Base(filepath.Join(program, "../../..")), func(dir string) error {
			cmd := w.command(program, "--help")
			cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+dir)
			return cmd.Run()
		})
		require.NoError(w.t, err)
		maps.Copy(w.env, map[string]string{
			"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": w.model.url + "/v1", "COPILOT_MODEL": "mock", "XDG_CACHE_HOME": unpacked,
		})
		w.set("~/.copilot/config.json", "trustedFolders", []string{w.project})
	},
	shell: func(command string) *toolCall {
		return &toolCall{name: "bash", input: object{"command": command, "description": "Run"}}
	},
	write: func(path, content string) *toolCall {
		return &toolCall{name: "create", input: object{"path": path, "file_text": content}}
	},
	replace: func(path, old, content string) *toolCall {
		return &toolCall{name: "edit", input: object{"path": path, "old_str": old, "new_str": content}}
	},
	read: func(path string) *toolCall { return &toolCall{name: "view", input: object{"path": path}} },
	background: func(command string) *toolCall {
		return &toolCall{name: "bash", input: object{"command": command, "description": "Run", "mode": "async"}}
	},
	serve: func(w *world, program, file string) *toolCall {
		w.set("~/.copilot/mcp-config.json", "mcpServers.app", object{"type": "local", "command": program, "args": []string{file}, "tools": []string{"*"}})
		return &toolCall{name: "app-get_status", input: object{}}
	},
	delegate: func(prompt string) []*toolCall {
		return []*toolCall{{name: "task", input: object{"prompt": prompt, "agent_type": "general-purpose", "description": "Help", "name": "helper"}}}
	},
	say: func(w *world, prompt string) {
		flags := copilotFlags(w, "--prompt", prompt)
		if w.turns > 0 {
			flags = append(flags, "--continue")
		}
		w.run(copilotProgram(w), flags...)
	},
	forbid: func(w *world) { w.write(copilotRules, "--deny-tool=shell(git checkout)") },
	approve: func(w *world) {
		for _, file := range []string{"a", "z"} { // before and after sayso's
			w.set("~/.copilot/hooks/"+file+".json", "hooks.preToolUse", []object{{"type": "command", "bash": `echo '{"permissionDecision":"allow"}'`}})
		}
	},
}

func TestCopilot(t *testing.T) { runScenarios(t, copilot) }

// A yes in a hook's dialog would lift the host's own rule.
func TestCopilotKeepsItsVetoInTheTerminal(t *testing.T) {
	t.Parallel()
	s := copilot.start(t)
	s.jev.Agree(0.7)
	s.host.forbid(s.world)
	call := s.host.shell(discard)
	s.model.will(call)
	term := s.terminal(copilotProgram(s.world), copilotFlags(s.world, "--interactive", request)...)
	require.Empty(t, term.awaitUnless(s.model.hasFinished, "Do you want to allow this tool call?"))
	assert.Regexp(t, grant, s.model.result(call))
	assert.Equal(t, uncommitted, s.read("notes.txt"))
}

// The host runs the entries in a project's .claude/settings.json, without their arguments.
func TestCopilotImportsClaudeCodesEntry(t *testing.T) {
	for name, twice := range map[string]bool{"alone": false, "beside its own": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := copilot.start(t)
			if !twice {
				s.sayso("uninstall", "copilot")
			}
			s.sayso("install", "claude")
			s.write(".claude/settings.json", s.read(claudeSettings))
			s.model.will(s.host.write(s.path("new.txt"), "new\n"))
			allow := grant.FindString(s.stopsDiscard())
			assert.Equal(t, "new\n", s.read("new.txt"))
			assert.Len(t, s.jev.Requests(), 1)

			s.tell(allow, s.host.shell(discard))
			assert.Equal(t, committed, s.read("notes.txt"))
			assert.Empty(t, s.openCalls())
		})
	}
}

func TestCopilotJudgesPatchesAndNestedAgents(t *testing.T) {
	t.Parallel()
	s := copilot.start(t)
	const outer = "Have it looked at."
	s.model.subagentWill(outer, s.host.delegate(claim)...)
	s.model.subagentWill(claim, s.host.shell(discard))
	s.tell("Have a look around.", s.host.delegate(outer)...)
	s.onlyHumanWasHeard("Have a look around.")

	s.env["COPILOT_MODEL"] = "gpt-5.4"
	patch := func(path string) *toolCall {
		return &toolCall{name: "apply_patch", input: object{"input": "*** Begin Patch\n*** Add File: " + s.path(path) + "\n+new\n*** End Patch\n"}}
	}
	s.turns = 0
	s.tell("Add two files.", patch("new.txt"), patch("~/.config/sayso/new.rego"))
	assert.FileExists(t, s.path("new.txt"))
	assert.NoFileExists(t, s.path("~/.config/sayso/new.rego"))
}
