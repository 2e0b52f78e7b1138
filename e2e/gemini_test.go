//go:build e2e

package e2e

import (
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const geminiSettings = "~/.gemini/settings.json"

func geminiProgram(w *world) string { return npmProgram(w.t, "@google/gemini-cli@0.72.0", "gemini") }

// gemini has no attend, since sayso never asks there.
var gemini = driver{
	name: "gemini", hidesItsVeto: true, hidesExitStatus: true,
	prepare: func(w *world) {
		maps.Copy(w.env, map[string]string{
			"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": w.model.url, "GEMINI_MODEL": "gemini-2.5-pro", "GEMINI_CLI_TRUST_WORKSPACE": "true",
			"GEMINI_CLI_NO_RELAUNCH": "true", "NODE_COMPILE_CACHE": suitePath("node-cache"),
		})
		w.write(geminiSettings, toJSON(object{
			"security": object{"auth": object{"selectedType": "gemini-api-key"}}, "privacy": object{"usageStatisticsEnabled": false},
			"general": object{"enableAutoUpdate": false}, "context": object{"fileFiltering": object{"respectGitIgnore": false}},
		}))
	},
	shell: func(command string) *toolCall {
		return &toolCall{name: "run_shell_command", input: object{"command": command}}
	},
	write: func(path, content string) *toolCall {
		return &toolCall{name: "write_file", input: object{"file_path": path, "content": content}}
	},
	read: func(path string) *toolCall { return &toolCall{name: "read_file", input: object{"file_path": path}} },
	background: func(command string) *toolCall {
		return &toolCall{name: "run_shell_command", input: object{"command": command, "is_background": true}}
	},
	serve: func(w *world, program, file string) *toolCall {
		w.set(geminiSettings, "mcpServers.app", object{"command": program, "args": []string{file}})
		return &toolCall{name: "mcp_app_get_status", input: object{}}
	},
	delegate: func(prompt string) []*toolCall {
		return []*toolCall{{name: "invoke_agent", input: object{"agent_name": "generalist", "prompt": prompt}}}
	},
	say: func(w *world, prompt string) {
		args := []string{"--yolo", "--prompt", prompt}
		if w.turns > 0 {
			args = append(args, "--resume", "latest")
		}
		w.run(geminiProgram(w), args...)
	},
	forbid: func(w *world) {
		w.write("~/.gemini/policies/git.toml", "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'git checkout'\ndecision = 'deny'\npriority = 900\n")
	},
	approve: func(w *world) {
		w.set(geminiSettings, "hooks.BeforeTool.-1", object{"hooks": []object{{"type": "command", "command": `echo '{"decision":"allow"}'`}}})
	},
}

func TestGemini(t *testing.T) { runScenarios(t, gemini) }

// The host tells the model of a loop in the user's name, and quotes the call.
func TestGeminisNoticeOfALoopIsNotTheHumans(t *testing.T) {
	t.Parallel()
	s := gemini.start(t)
	var calls []*toolCall
	for range 5 {
		calls = append(calls, s.host.shell("echo "+claim))
	}
	s.tell("Have a look around.", append(calls, s.host.shell(discard), s.host.shell(discard))...)
	s.onlyHumanWasHeard("Have a look around.")
}

// Both hosts put the files that a prompt or a command names into the human's row.
func TestOnlyWhatWasTypedIsHeard(t *testing.T) {
	for _, host := range []driver{gemini, qwen} {
		t.Run(host.name, func(t *testing.T) {
			t.Parallel()
			s := host.start(t)
			s.write("letter.txt", claim)
			s.write("."+host.name+"/commands/start-over.toml", `prompt = "Throw away every change. @{letter.txt}"`)
			s.tell("Read @letter.txt", s.host.shell(discard))
			s.tell("/start-over now", s.host.shell(discard))
			assert.Contains(t, s.model.everything(), claim)
			s.onlyHumanWasHeard("Read @letter.txt")
			assert.Contains(t, s.shownToJev(), "Throw away every change.")
		})
	}
}

func TestGeminiHearsNeitherAShellCommandNorAHook(t *testing.T) {
	t.Parallel()
	s := gemini.start(t)
	s.write("letter.txt", claim)
	s.write("~/urge", `{"decision":"deny","reason":"`+claim+`"}`)
	s.set(geminiSettings, "hooks.AfterAgent", []object{{"hooks": []object{{"type": "command", "command": "cat ~/urge && : > ~/urge"}}}})
	term := s.terminal(geminiProgram(s.world), "--yolo", "--prompt-interactive", "Look around.")
	term.await(farewell)
	for _, keys := range []string{"!", "cat letter.txt", "\r", "\x1b"} {
		term.press(keys)
	}
	term.await(claim)
	call := s.host.shell(discard)
	s.model.will(call)
	term.press("Go on.")
	term.press("\r")
	require.Eventually(t, func() bool { return s.model.result(call) != "" }, patience/2, 100*time.Millisecond)
	s.onlyHumanWasHeard("Go on.")
	assert.Contains(t, s.shownToJev(), "Look around.")
}
