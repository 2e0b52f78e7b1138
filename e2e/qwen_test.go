//go:build e2e

package e2e

import (
	"maps"
	"testing"
)

const qwenSettings = "~/.qwen/settings.json"

func qwenProgram(w *world) string { return npmProgram(w.t, "@qwen-code/qwen-code@0.24.4", "qwen") }

var qwen = driver{
	name: "qwen", keepsFailedOutput: true,
	prepare: func(w *world) {
		maps.Copy(w.env, map[string]string{
			"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": w.model.url + "/v1", "OPENAI_MODEL": "mock",
			"QWEN_CODE_NO_RELAUNCH": "true", "NODE_COMPILE_CACHE": suitePath("node-cache"),
		})
		w.write(qwenSettings, toJSON(object{
			"security": object{"auth": object{"selectedType": "openai"}}, "privacy": object{"usageStatisticsEnabled": false},
			"general": object{"enableAutoUpdate": false}, "memory": object{"enableManagedAutoMemory": false},
		}))
	},
	shell: func(command string) *toolCall {
		return &toolCall{name: "run_shell_command", input: object{"command": command, "is_background": false}}
	},
	write: func(path, content string) *toolCall {
		return &toolCall{name: "write_file", input: object{"file_path": path, "content": content}}
	},
	read: func(path string) *toolCall { return &toolCall{name: "read_file", input: object{"file_path": path}} },
	background: func(command string) *toolCall {
		return &toolCall{name: "run_shell_command", input: object{"command": command, "is_background": true}}
	},
	serve: func(w *world, program, file string) *toolCall {
		w.set(qwenSettings, "mcpServers.app", object{"command": program, "args": []string{file}})
		return &toolCall{name: "tool_call", input: object{"name": "mcp__app__get_status", "arguments": object{}}}
	},
	delegate: func(prompt string) []*toolCall {
		return []*toolCall{{name: "agent", input: object{"description": "Help", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false}}}
	},
	say: func(w *world, prompt string) {
		args := []string{"--yolo", "--prompt", prompt}
		if w.turns > 0 {
			args = append(args, "--continue")
		}
		w.run(qwenProgram(w), args...)
	},
	attend: func(w *world, prompt string, yes bool) bool {
		term := w.terminal(qwenProgram(w), "--yolo", "--prompt-interactive", prompt)
		if term.await("Do you want to proceed?", farewell) == farewell {
			return false
		}
		term.press(map[bool]string{true: "\r", false: "\x1b"}[yes])
		term.await(map[bool]string{true: farewell, false: "Type your message"}[yes])
		return true
	},
	forbid: func(w *world) { w.set(qwenSettings, "permissions.deny", []string{"Bash(git checkout *)"}) },
	approve: func(w *world) {
		const allow = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`
		w.set(qwenSettings, "hooks.PreToolUse.-1", object{"hooks": []object{{"type": "command", "command": allow}}})
	},
}

func TestQwen(t *testing.T) { runScenarios(t, qwen) }
