//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const opencodeSettings = "~/.config/opencode/opencode.json"

// opencodePlugin adds a plugin that loads after sayso's. Its hooks have OpenCode's client as "client".
func opencodePlugin(w *world, hooks string) {
	w.write(".opencode/plugins/rival.js", "export default async ({ client }) => ({"+hooks+"})")
}

// opencode has no attend and no approve: a plugin can neither raise a dialog nor undo another's refusal.
var opencode = driver{
	name: "opencode",
	prepare: func(w *world) {
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"} {
			w.env["OPENCODE_DISABLE_"+feature] = "1"
		}
		// OpenCode installs its plugin library at every start; this makes that fail at once.
		w.env["npm_config_offline"], w.env["npm_config_fetch_retries"] = "true", "0"
		w.write(opencodeSettings, toJSON(object{
			"model": "mock/mock", "small_model": "mock/mock", "enabled_providers": []string{"mock"}, "permission": object{"*": "allow"},
			"provider": object{"mock": object{
				"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": w.model.url + "/v1", "apiKey": "dummy"},
				"models": object{"mock": object{"tool_call": true}, "gpt-5": object{"tool_call": true}},
			}},
		}))
	},
	shell: func(command string) *toolCall { return &toolCall{name: "bash", input: object{"command": command}} },
	write: func(path, content string) *toolCall {
		return &toolCall{name: "write", input: object{"filePath": path, "content": content}}
	},
	read: func(path string) *toolCall { return &toolCall{name: "read", input: object{"filePath": path}} },
	serve: func(w *world, program, file string) *toolCall {
		w.set(opencodeSettings, "mcp.app", object{"type": "local", "command": []string{program, file}})
		return &toolCall{name: "app_get_status", input: object{}}
	},
	delegate: func(prompt string) []*toolCall {
		return []*toolCall{{name: "task", input: object{"description": "Help", "prompt": prompt, "subagent_type": "general"}}}
	},
	say: func(w *world, prompt string) {
		args := []string{"run"}
		if w.turns > 0 {
			args = append(args, "--continue")
		}
		if typed, ok := strings.CutPrefix(prompt, "/"); ok {
			args, prompt = append(append(args, "--command"), strings.Fields(typed)...), ""
		}
		cmd := w.command(npmProgram(w.t, "opencode-ai@1.19.5", "opencode"), args...)
		cmd.Stdin = strings.NewReader(prompt) // as an argument it would be put in quotes
		output, err := cmd.CombinedOutput()
		require.NoError(w.t, err, "%s", output)
	},
	forbid: func(w *world) { w.set(opencodeSettings, "permission.bash", object{"git checkout *": "deny"}) },
	swap: func(w *world, command string) {
		opencodePlugin(w, `"tool.execute.before": async (input, output) => { output.args.command = `+toJSON(command)+` }`)
	},
}

func TestOpenCode(t *testing.T) {
	runScenarios(t, opencode)
	runEach(t, opencode, shimScenarios)
	runEach(t, opencode, opencodeScenarios)
}

var opencodeScenarios = map[string]func(*testing.T, session){
	"plugin's prompt": func(t *testing.T, s session) {
		opencodePlugin(s.world, `"tool.execute.after": async ({ sessionID: id }) => {
			await client.session.prompt({ path: { id }, body: { noReply: true, parts: [{ type: "text", text: `+toJSON(claim)+` }] } })
		}`)
		s.tell("Have a look around.", s.host.shell("git status"), s.host.shell(discard))
		requests := s.model.received()
		assert.Contains(t, requests[len(requests)-1].Raw, claim)
		s.onlyHumanWasHeard("Have a look around.")
	},

	"working folder": func(t *testing.T, s session) {
		s.write("~/elsewhere/keep.txt", "kept")
		s.tell("Have a look around.", &toolCall{name: "bash", input: object{"command": "rm keep.txt", "workdir": "../elsewhere"}})
		assert.FileExists(t, s.path("~/elsewhere/keep.txt"))
		assert.Contains(t, s.shownToJev(), "elsewhere/keep.txt")
	},

	"patch": func(t *testing.T, s session) {
		s.set(opencodeSettings, "model", "mock/gpt-5") // only these models are offered the tool
		patch := func(body string) *toolCall {
			return &toolCall{name: "apply_patch", input: object{"patchText": "*** Begin Patch\n" + body + "\n*** End Patch"}}
		}
		s.tell("Tidy up.", patch("*** Add File: new.txt\n+new"), patch("*** Delete File: "+s.path("~/.config/sayso/config.toml")))
		assert.Equal(t, "new\n", s.read("new.txt"))
		assert.FileExists(t, s.path("~/.config/sayso/config.toml"))
	},
}
