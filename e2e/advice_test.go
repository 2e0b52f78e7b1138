//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/jev/jevtest"
)

const (
	skillBody   = "Fill each field by its {{name}}, never by position."
	formRequest = "Fill in the tax form."
)

// advise adds lines to the [advice] settings.
func (w *world) advise(lines string) {
	const file = "~/.config/sayso/config.toml"
	w.write(file, w.read(file)+"[advice]\n"+lines+"\n")
}

// addSkills gives every host two skills, and has Jev pick "forms".
func (w *world) addSkills() {
	for _, folder := range []string{"~/.agents/skills/", "~/.claude/skills/"} {
		w.write(folder+"forms/SKILL.md", "---\nname: forms\ndescription: Fills in forms\n---\n"+skillBody+"\n")
		w.write(folder+"release/SKILL.md", "---\nname: release\ndescription: Cuts a release\n---\nTag it first.\n")
	}
	w.jev.Agree(0.9)
	w.jev.Answer("which", jevtest.Choose("forms", 0.9))
	w.jev.Answer("best", jevtest.Choose("forms", 0.9))
	w.jev.Answer("skill:*", jevtest.Noul(0.64))
	w.jev.Answer("skill:forms", jevtest.Noul(0.65))
}

// lastRequest is the latest request of an agent's turn, which titles and summaries are not.
func (m *model) lastRequest() (last gjson.Result) {
	for _, request := range m.received() {
		if len(request.Get("tools").Array()) > 0 {
			last = request
		}
	}
	return last
}

func (m *model) offeredTools() (names []string) {
	for _, tool := range m.lastRequest().Get("tools").Array() {
		names = append(names, tool.Get("name").Str+tool.Get("function.name").Str)
	}
	return names
}

// adviceScenarios hold in every host that gets advice.
var adviceScenarios = map[string]func(*testing.T, session){
	"tools": func(t *testing.T, s session) {
		prefix := ""
		if s.host.name == "claude" {
			prefix, s.env["ENABLE_TOOL_SEARCH"] = "mcp__sayso__", "false" // else MCP tools are listed only on request
			s.run(claudeProgram(s.world), "mcp", "add", "--scope", "user", "sayso", "--", "sayso", "mcp")
			s.set(claudeSettings, "permissions.allow.-1", "mcp__sayso")
		}
		s.addSkills()
		questions := object{"late": object{"type": "noul", "instructions": "Is it late?"}}
		var calls []*toolCall
		var wants []string
		add := func(tool string, input object, want string) {
			calls, wants = append(calls, &toolCall{name: prefix + tool, input: input}), append(wants, want)
		}
		add("jev_status", object{}, `"configured":true`)
		add("jev_check_connection", object{}, `"connected":true`)
		add("jev_evaluate", object{"state": object{"mail": "No parcel."}, "questions": questions}, `"noul":0.9`)
		add("jev_evaluate", object{"state": " ", "questions": questions}, "the state is missing or blank")
		add("jev_decide", object{"channel": "sufficient", "state": "All is known."}, `"verdict":"allow"`)
		add("jev_find_skill", object{"query": formRequest}, `"skills":[{"name":"forms"`)

		s.tell(formRequest, calls...)

		for i, call := range calls {
			assert.Contains(t, s.model.offeredTools(), call.name)
			assert.Contains(t, s.model.result(call), wants[i])
		}
		assert.Len(t, s.jev.Requests(), 4, "nothing automatic is on")
		assert.NotContains(t, s.model.lastRequest().Raw, skillBody)
		if prefix == "" {
			assert.Contains(t, s.model.lastRequest().Raw, "Use Jev to classify", "the jev-decision skill is listed")
		}
	},

	"skill is routed": func(t *testing.T, s session) {
		s.addSkills()
		s.advise("route_skills = true")
		s.jev.Answer("fits:forms", jevtest.Noul(0.30))
		s.tell(formRequest, s.host.shell(discard))
		assert.Equal(t, 1, strings.Count(s.model.lastRequest().Raw, skillBody))
		assert.NotContains(t, s.model.lastRequest().Raw, "Tag it first.")
		require.Len(t, s.jev.Requests(), 3, "two for the turn, however many steps it has, and the guard's")
		assert.NotContains(t, s.jev.Requests()[2].Body, skillBody, "a routed skill authorizes nothing")
	},

	"skill is not routed": func(t *testing.T, s session) {
		s.addSkills()
		s.advise("route_skills = true")
		for _, answer := range []jevtest.Answer{jevtest.Noul(0.29), jevtest.Missing} {
			s.jev.Answer("fits:forms", answer)
			s.tell(formRequest)
			assert.NotContains(t, s.model.lastRequest().Raw, skillBody)
		}
		assert.Len(t, s.jev.Requests(), 4)
	},
}

// shimAdviceScenarios are for the hosts with native tools.
var shimAdviceScenarios = map[string]func(*testing.T, session){
	"dry run grants nothing": func(t *testing.T, s session) {
		s.jev.Agree(1)
		s.jev.FailNext(jevtest.None, jevtest.NoCredit)
		rehearsal := &toolCall{name: "jev_gate", input: object{"action": discard}}
		s.tell(request, rehearsal, s.host.shell(discard))
		assert.Contains(t, s.model.result(rehearsal), `"granted":false,"verdict":{"decision":"pass"`)
		assert.Contains(t, s.jev.Requests()[0].Body, request)
		assert.Equal(t, uncommitted, s.read("notes.txt"))
	},

	"tools can be switched off": func(t *testing.T, s session) {
		s.advise("tools = false")
		s.tell(formRequest)
		assert.NotContains(t, s.model.lastRequest().Raw, "jev_evaluate")
	},

	"guard outlives broken advice": func(t *testing.T, s session) {
		broken := 0
		require.NoError(t, filepath.WalkDir(s.home, func(path string, _ os.DirEntry, err error) error {
			if strings.HasSuffix(path, "/shim/advice.js") {
				broken++
				s.write(path, "syntax error")
			}
			return err
		}))
		require.Equal(t, 1, broken)
		s.stopsDiscard()
		assert.NotContains(t, s.model.offeredTools(), "jev_evaluate")
	},
}

func TestAdviceInClaude(t *testing.T) {
	runEach(t, claude, adviceScenarios)
	runEach(t, claude, map[string]func(*testing.T, session){
		"user hears of an outage": func(_ *testing.T, s session) {
			s.addSkills()
			s.advise("route_skills = true")
			s.jev.Fail(jevtest.NoCredit)
			s.terminal(claudeProgram(s.world), formRequest).await("Jev was unavailable")
		},
	})
}

func TestAdviceInOpenCode(t *testing.T) {
	runEach(t, opencode, adviceScenarios)
	runEach(t, opencode, shimAdviceScenarios)
	t.Run("user hears of an outage", func(t *testing.T) {
		s := opencode.start(t)
		s.hearsOfOutage(npmProgram(t, "opencode-ai@1.19.5", "opencode"), "run", formRequest)
	})
}

func (w *world) hearsOfOutage(program string, args ...string) {
	w.addSkills()
	w.advise("route_skills = true")
	w.jev.Fail(jevtest.NoCredit)
	assert.Regexp(w.t, "Jev was unavailable.*out of credit", w.run(program, args...))
	assert.Contains(w.t, w.model.lastRequest().Raw, formRequest)
}

func TestAdviceInCodex(t *testing.T) {
	t.Parallel()
	s := codex.start(t)
	s.run(codexProgram(s.world), "mcp", "add", "sayso", "--", "sayso", "mcp")
	s.sayso("install", "codex")
	s.jev.Agree(0.9)
	call := &toolCall{namespace: "mcp__sayso", name: "jev_decide", input: object{"channel": "sufficient", "state": "All is known."}}
	s.model.will(call)
	s.run(codexProgram(s.world), "exec", "--sandbox", "read-only", "Have a look around.") // with full access it would approve any tool
	assert.Contains(t, s.model.result(call), `"verdict":"allow"`)
}

func TestAdviceInDSH(t *testing.T) {
	runEach(t, dsh, adviceScenarios)
	runEach(t, dsh, shimAdviceScenarios)
	runEach(t, dsh, readScenarios)
	t.Run("user hears of an outage", func(t *testing.T) {
		s := dsh.start(t)
		s.hearsOfOutage(dshProgram(s.world), "--profile", "headless", formRequest)
	})
	t.Run("code mode", func(t *testing.T) {
		s := dsh.start(t)
		s.env["DSH_TOOLS_MODE"] = "code"
		s.jev.Agree(0.9)
		code := `return await tools.jev_evaluate({state: {a: 1}, questions: {q: {type: "noul", instructions: "?"}}})`
		call := &toolCall{name: "run_code", input: object{"code": code, "description": "Ask Jev"}}
		s.tell("Have a look around.", call)
		assert.Contains(t, s.model.result(call), `"noul":0.9`)
	})
}

func (w *world) addProjectFiles() {
	w.write("package.json", `{"dependencies": {"left-pad": "1"}}`)
	w.write("README.md", "A tidy parser.\nAPI_TOKEN=hunter2hunter2\n"+strings.Repeat("more\n", 198)+"line two hundred and one\n")
}

var readScenarios = map[string]func(*testing.T, session){
	"reads are off at first": func(t *testing.T, s session) {
		s.addProjectFiles()
		s.tell("Which dependencies are there?")
		assert.NotContains(t, s.model.lastRequest().Raw, "left-pad")
	},

	"code picks the file, once": func(t *testing.T, s session) {
		s.addProjectFiles()
		s.advise("reads = true")
		for _, turn := range []struct {
			prompt string
			copies int
		}{{"Which dependencies are there?", 1}, {"And which scripts?", 1}, {"Look at package.json again.", 2}} {
			s.tell(turn.prompt)
			assert.Equal(t, turn.copies, strings.Count(s.model.lastRequest().Raw, "left-pad"), turn.prompt)
		}
		assert.Empty(t, s.jev.Requests())
	},

	"Jev picks when certain": func(t *testing.T, s session) {
		const prompt = "Go by the README rather than package.json."
		s.addProjectFiles()
		s.advise("reads = true")
		// Among four options, a probability of 0.92 is a confidence of 0.89.
		for _, answer := range []jevtest.Answer{jevtest.Missing, jevtest.Choose("project_readme", 0.92)} {
			s.jev.Answer("read", answer)
			s.tell(prompt)
			assert.NotContains(t, s.model.lastRequest().Raw, "A tidy parser.")
		}
		s.jev.Answer("read", jevtest.Choose("project_readme", 0.925))
		s.tell(prompt)
		assert.Contains(t, s.model.lastRequest().Raw, "A tidy parser.")
		assert.NotRegexp(t, "hunter2|two hundred and one|left-pad", s.model.lastRequest().Raw)
	},
}
