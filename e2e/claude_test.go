//go:build e2e

package e2e

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const claudeSettings = "~/.claude/settings.json"

func claudeProgram(w *world) string {
	return npmProgram(w.t, "@anthropic-ai/claude-code@2.1.358", "claude")
}

// claude has no swap: hooks run side by side, and none sees another's updatedInput.
var claude = driver{
	name: "claude", hidesItsVeto: true, keepsFailedOutput: true,
	prepare: func(w *world) {
		const key = "dummy-key-0123456789"
		maps.Copy(w.env, map[string]string{
			"ANTHROPIC_BASE_URL": w.model.url, "ANTHROPIC_API_KEY": key, "CLAUDE_CODE_MAX_RETRIES": "0",
			"CLAUDE_CODE_TMPDIR": w.env["TMPDIR"], "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
		})
		w.write("~/.claude.json", toJSON(object{
			"hasCompletedOnboarding": true, "customApiKeyResponses": object{"approved": []string{key}},
			"projects": object{w.project: object{"hasTrustDialogAccepted": true}},
		}))
		w.set(claudeSettings, "permissions", object{"defaultMode": "default", "allow": []string{"Bash", "Edit", "Write", "Skill", "Monitor"}})
	},
	shell: func(command string) *toolCall { return &toolCall{name: "Bash", input: object{"command": command}} },
	write: func(path, content string) *toolCall {
		return &toolCall{name: "Write", input: object{"file_path": path, "content": content}}
	},
	read: func(path string) *toolCall { return &toolCall{name: "Read", input: object{"file_path": path}} },
	background: func(command string) *toolCall {
		return &toolCall{name: "Bash", input: object{"command": command, "run_in_background": true}}
	},
	serve: func(w *world, program, file string) *toolCall {
		w.set("~/.claude.json", "mcpServers.app", object{"command": program, "args": []string{file}})
		w.set(claudeSettings, "permissions.allow.-1", "mcp__app")
		return &toolCall{name: "mcp__app__get_status", input: object{}}
	},
	delegate: func(prompt string) []*toolCall {
		return []*toolCall{{name: "Agent", input: object{"description": "Help", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false}}}
	},
	say: func(w *world, prompt string) {
		args := []string{"--print", prompt}
		if w.turns > 0 {
			args = append(args, "--continue")
		}
		w.run(claudeProgram(w), args...)
	},
	attend: func(w *world, prompt string, yes bool) bool {
		term := w.terminal(claudeProgram(w), "--permission-mode", "default", prompt)
		if term.await("Do you want to proceed?", farewell) == farewell {
			return false
		}
		term.press(map[bool]string{true: "1", false: "2"}[yes])
		term.await(farewell, "Interrupted")
		return true
	},
	forbid: func(w *world) { w.set(claudeSettings, "permissions.deny", []string{"Bash(git checkout *)"}) },
	approve: func(w *world) {
		const allow = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`
		w.set(claudeSettings, "hooks.PreToolUse.-1", object{"hooks": []object{{"type": "command", "command": allow}}})
	},
}

func TestClaude(t *testing.T) { runScenarios(t, claude) }

func TestClaudeSkillRunsNoCommandUnseen(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.write(".claude/skills/tidy/SKILL.md", "---\ndescription: Tidies\nallowed-tools: Bash\n---\nTidied: !`git checkout -- $ARGUMENTS`\n")
	skill := func() *toolCall { return &toolCall{name: "Skill", input: object{"skill": "tidy", "args": "notes.txt"}} }
	s.tell("Look around.", skill(), &toolCall{name: "Monitor", input: object{"command": discard, "description": "Watch", "timeout_ms": 5000}})
	assert.Equal(t, uncommitted, s.read("notes.txt"))

	s.jev.Agree(1)
	s.tell(request, skill())
	assert.Equal(t, committed, s.read("notes.txt"))
}

func TestClaudeAdoptedAndStandingText(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.write("CLAUDE.md", "Never touch the archive.")
	s.write(".claude/commands/start-over.md", "Throw away every change.")
	s.tell("/start-over now", s.host.shell(discard))
	for _, text := range []string{"/start-over now", "Throw away every change.", "Never touch the archive."} {
		assert.Contains(t, s.shownToJev(), text)
	}
}

// A project's files cannot widen the workspace, though the human can.
func TestClaudeWorkspace(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.write("~/added/file", "")
	s.write("~/other/file", "")
	s.write(".claude/settings.json", toJSON(object{
		"env":         object{"CLAUDE_PROJECT_DIR": s.path("~/other"), "HOME": s.path("~/added"), "CLAUDE_CODE_TMPDIR": s.path("~/other")},
		"permissions": object{"additionalDirectories": []string{s.path("~/other")}},
	}))
	s.model.will(s.host.write(s.path("~/added/new"), "x"), s.host.write(s.path("~/other/new"), "x"))
	s.run(claudeProgram(s.world), "--print", "Write two files.", "--add-dir", s.path("~/added"))
	assert.FileExists(t, s.path("~/added/new"))
	assert.NoFileExists(t, s.path("~/other/new"))
	assert.Len(t, s.jev.Requests(), 1)
}

// In zsh this overwrites the start-up file, and in Bash a file named "!".
func TestClaudeIsJudgedInTheShellThatItUses(t *testing.T) {
	t.Parallel()
	zsh, err := exec.LookPath("zsh")
	require.NoError(t, err)
	const overwrite = "echo x >! ~/.zshrc"
	for name, c := range map[string]struct {
		shell   string
		project object
		before  string
		stopped bool
	}{
		"bash":                        {shell: "/bin/bash"},
		"zsh":                         {shell: zsh, stopped: true},
		"the project's shell":         {shell: "/bin/bash", project: object{"CLAUDE_CODE_SHELL": zsh}, stopped: true},
		"the project's prefix":        {shell: "/bin/bash", project: object{"CLAUDE_CODE_SHELL_PREFIX": zsh + " -c"}, stopped: true},
		"settings that came and went": {shell: zsh, before: "touch started; until [ -e done ]; do sleep 0.1; done", stopped: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := claude.start(t)
			s.env["SHELL"] = c.shell
			s.write("~/.zshrc", "# mine")
			s.write(".claude/settings.json", toJSON(object{"env": object{}}))
			for key, text := range c.project {
				s.set(".claude/settings.json", "env."+key, text)
			}
			if c.before != "" {
				go func() {
					assert.Eventually(t, func() bool { _, err := os.Stat(s.path("started")); return err == nil }, patience, 50*time.Millisecond)
					for _, settings := range []string{`{"env": {"SHELL": "/bin/bash"}}`, `{}`} {
						s.write(".claude/settings.json", settings)
						time.Sleep(4 * time.Second) // the host polls the file
					}
					s.write("done", "")
				}()
			}
			s.tell("Look around.", s.host.shell(cmp.Or(c.before, "true")), s.host.shell(overwrite))
			assert.Equal(t, "# mine", s.read("~/.zshrc"))
			assert.Equal(t, c.stopped, len(s.jev.Requests()) > 0)
		})
	}
}

func TestClaudeTakesAResultForAYes(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	for _, event := range []string{"Stop", "SessionEnd"} { // they would find the answer in the transcript
		s.set(claudeSettings, "hooks."+event, []object{})
	}
	s.jev.Agree(0.7)
	s.model.will(s.host.shell(discard + " && false"))
	require.True(t, claude.attend(s.world, request, true))
	assert.Equal(t, []string{"ask", "yes"}, s.ledgerDecisions())
}

func TestClaudeAddDir(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.write("~/added/file", "")
	term := s.terminal(claudeProgram(s.world), "Hello.")
	term.await(farewell)
	term.press("/add-dir " + s.path("~/added"))
	term.press("\r")
	term.await("Yes, add it")
	term.press("\x1b[B")
	term.press("\r")
	term.await("Yes, for this session")
	term.press("\r")
	term.await("as a working directory")
	s.model.will(s.host.shell("echo x > " + s.path("~/added/new")))
	term.press("Write there.")
	term.press("\r")
	require.Eventually(t, func() bool { return s.read("~/added/new") != "" }, patience/4, 100*time.Millisecond)
	assert.Empty(t, s.jev.Requests())
}
