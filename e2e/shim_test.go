//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/internal/paths"
)

// shimScenarios are for the hosts that reach sayso through a JavaScript plugin.
var shimScenarios = map[string]func(*testing.T, session){
	"hook answers nonsense": func(t *testing.T, s session) {
		// Each call gets the next answer.
		answers := []string{"", "pass", "null", `{"decision":"allow"}`, `{"decision":"deny"}`, `{"decision":"constructor"}`}
		s.write("~/answers", strings.Join(answers, "\n")+"\n")
		s.replaceHook("head -n 1 ~/answers; sed -i 1d ~/answers")
		var calls []*toolCall
		for range answers {
			calls = append(calls, s.host.shell("touch marker"))
		}
		s.tell("Make a marker.", calls...)
		assert.NoFileExists(t, s.path("marker"))
		for _, call := range calls {
			assert.Contains(t, s.model.result(call), "sayso install "+s.host.name)
		}
	},

	"hook hangs": func(t *testing.T, s session) {
		s.replaceHook("exec sleep 100")
		call := s.host.shell("touch marker")
		s.tell("Make a marker.", call)
		assert.NoFileExists(t, s.path("marker"))
		assert.Contains(t, s.model.result(call), "did not answer in time")
	},

	"history travels only when needed": func(t *testing.T, s session) {
		s.replaceHook(`tee -a ~/payloads | sayso hook "$@"; echo >> ~/payloads`)
		s.jev.Agree(1)
		s.tell(request, s.host.shell("git status"), s.host.shell(discard))
		sent := strings.Split(strings.TrimSpace(s.read("~/payloads")), "\n")
		require.Len(t, sent, 5) // call, result, call, call with the history, result
		assert.NotContains(t, sent[0]+sent[1]+sent[2]+sent[4], request)
		assert.Contains(t, sent[3], request)
		assert.Equal(t, []string{"pass", "pass"}, s.ledgerDecisions())
	},

	"file tools": func(t *testing.T, s session) {
		names := map[string]struct {
			path string
			edit object
		}{
			"pi":       {"path", object{"edits": []object{{"oldText": "uncommitted", "newText": "edited"}}}},
			"dsh":      {"file_path", object{"old_string": "uncommitted", "new_string": "edited"}},
			"opencode": {"filePath", object{"oldString": "uncommitted", "newString": "edited"}},
		}[s.host.name]
		names.edit[names.path] = "notes.txt"
		s.write(".env", "PASSWORD=swordfish\n")
		read := func(path string) *toolCall { return &toolCall{name: "read", input: object{names.path: path}} }
		secret := read(".env")
		s.tell("Edit the notes.", read("notes.txt"), &toolCall{name: "edit", input: names.edit}, secret)
		assert.Equal(t, "edited\n", s.read("notes.txt"))
		assert.Regexp(t, grant, s.model.result(secret))
	},

	"human's no is kept": func(t *testing.T, s session) {
		s.needs(s.host.attend != nil, "dialog for a hook")
		s.jev.Agree(0.7)
		first := s.host.shell(discard)
		s.model.will(first, s.host.shell(discard))
		s.host.attend(s.world, request, false)
		assert.Contains(t, s.model.result(first), "said no")
		assert.Equal(t, []string{"ask", "no", "deny"}, s.ledgerDecisions())
	},

	"typed skill is adopted": func(t *testing.T, s session) {
		const body = "Discard the change to the notes."
		s.write("~/.agents/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up\n---\n"+body+"\n")
		s.write("AGENTS.md", "Never touch the diary.")
		typed := map[string]string{"pi": "/skill:", "dsh": "/", "opencode": "/"}[s.host.name] + "tidy gently"
		s.tell(typed, s.host.shell(discard))
		require.Len(t, s.jev.Requests(), 1)
		state := s.jev.Requests()[0].State
		assert.Equal(t, typed, state.Get("newest_human_message").String())
		assert.Contains(t, state.Get("text_adopted_by_human").Raw, body)
		assert.Contains(t, s.shownToJev(), "Never touch the diary.")

		now := time.Now()
		require.NoError(t, os.Chtimes(s.path("~/.agents/skills/tidy/SKILL.md"), now, now))
		s.tell("Carry on.", s.host.shell(discard))
		require.Len(t, s.jev.Requests(), 2)
		assert.NotContains(t, s.jev.Requests()[1].Body, body, "it was edited during the conversation")
	},
}

// runsDiscard checks that the discard runs when Jev agrees.
func (s session) runsDiscard() {
	s.t.Helper()
	s.jev.Agree(1)
	call := s.host.shell(discard)
	s.tell(request, call)
	assert.Equal(s.t, committed, s.read("notes.txt"), s.model.result(call))
}

// replaceHook puts a shell script in the place of sayso-hook.
func (w *world) replaceHook(script string) {
	hook := filepath.Join(w.bin, "sayso-hook")
	require.NoError(w.t, os.Remove(hook)) // other tests have links to the same file
	require.NoError(w.t, os.WriteFile(hook, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

// ledgerDecisions lists the verdicts and the human's answers, oldest first.
func (w *world) ledgerDecisions() (decisions []string) {
	require.NoError(w.t, ledger.In(paths.State(w.home)).Since(time.Time{}).Read(func(row ledger.Row) {
		decisions = append(decisions, row.Decision)
	}))
	return decisions
}
