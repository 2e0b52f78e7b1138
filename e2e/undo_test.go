//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/internal/paths"
)

const (
	// opaque runs a program of which sayso knows nothing. It changes, deletes and creates files.
	opaque      = "regenerate"
	canBeUndone = "`sayso undo` can take this back"
)

// undoScenarios show that what each host's calls destroy comes back.
var undoScenarios = map[string]func(*testing.T, session){
	"undo takes back each kind of call": func(t *testing.T, s session) {
		const task = "Remove the draft."
		s.jev.Agree(1)
		s.model.subagentWill(task, s.host.shell("rm drafts/idea.md"))
		start, overwrite := s.workInProgress(), s.host.write(s.path("notes.txt"), "overwritten\n")
		if s.host.replace != nil {
			overwrite = s.host.replace(s.path("notes.txt"), uncommitted, "overwritten\n")
		}
		for _, calls := range [][]*toolCall{
			{s.host.read(s.path("notes.txt")), overwrite},
			{s.host.shell(opaque)},
			{s.host.shell("git reset --hard && git clean -fdx")},
			{s.host.shell(opaque + " && exit 3")},
			s.host.delegate(task),
		} {
			s.tell("Start over, and throw away all that is not committed.", calls...)
			require.NotEqual(t, start, s.snapshot(), "%v: %s", calls[0].input, s.model.result(calls[len(calls)-1]))
			assert.Empty(t, s.openCalls())
			s.sayso("undo", "--yes")
			require.Equal(t, start, s.snapshot(), "%v", calls[0].input)
		}
	},

	"undo takes back one turn": func(t *testing.T, s session) {
		const task = "Remove the draft."
		s.workInProgress()
		s.tell("Add a line.", s.host.shell("echo first turn >> notes.txt"))
		between := s.snapshot()
		s.model.subagentWill(task, s.host.shell("rm drafts/idea.md"))
		calls := append([]*toolCall{s.host.write(s.path("new.txt"), "new\n")}, s.host.delegate(task)...)
		s.tell("Tidy up.", append(calls, s.host.shell(opaque))...)
		require.NoFileExists(t, s.path("drafts/idea.md"))
		s.sayso("undo", "--turn", "--yes")
		assert.Equal(t, between, s.snapshot())
	},

	"undo takes back a call that the host did not wait for": func(_ *testing.T, s session) {
		s.needs(s.host.background != nil, "background commands")
		s.undoesLateChange(s.host.background)
	},

	"a stop says what can be undone": func(t *testing.T, s session) {
		s.jev.Agree(0.7)
		s.run("git", "remote", "add", "origin", "http://127.0.0.1:1/app.git")
		local, remote := s.host.shell(discard), s.host.shell("git push --force origin main")
		s.tell(request, local, remote)
		assert.Contains(t, s.model.result(local), canBeUndone)
		assert.Contains(t, s.model.result(remote), "sayso cannot undo this")
	},
}

// undoesLateChange starts a command that changes files only once the next call has begun.
func (s session) undoesLateChange(start func(command string) *toolCall) {
	before := s.workInProgress()
	s.program("later", `until test -e "$TMPDIR/go"; do sleep 0.1; done; `+opaque+`; touch "$TMPDIR/done"`)
	tmp := s.env["TMPDIR"]
	s.tell("Regenerate.", start("later"), s.host.shell("touch "+tmp+"/go; until test -e "+tmp+"/done; do sleep 0.1; done"))
	require.NotEqual(s.t, before, s.snapshot())
	calls := gjson.Get(s.sayso("undo", "--list", "--json"), `#(text=="later")#.id`).Array()
	require.Len(s.t, calls, 1, s.sayso("undo", "--list", "--json"))
	s.sayso("undo", calls[0].Str, "--yes", "--force")
	assert.Equal(s.t, before, s.snapshot())
}

func TestClaudeUndoesACommandThatTimedOutIntoTheBackground(t *testing.T) {
	t.Parallel()
	claude.start(t).undoesLateChange(func(command string) *toolCall {
		return &toolCall{name: "Bash", input: object{"command": command, "timeout": 1000}}
	})
}

func TestClaudeKeepsAnEditSavedWhileItsPromptIsOpen(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.jev.Agree(0.7)
	s.model.will(s.host.shell("ls"), s.host.shell(discard)) // the first starts the resident
	term := s.terminal(claudeProgram(s.world), "--permission-mode", "default", request)
	term.await("Do you want to proceed?")
	s.write("notes.txt", "saved meanwhile\n")
	time.Sleep(5 * time.Second)
	term.press("1")
	term.await(farewell)
	require.Equal(t, committed, s.read("notes.txt"))
	s.sayso("undo", "--yes")
	assert.Equal(t, "saved meanwhile\n", s.read("notes.txt"))
}

func TestCodexUndoesPatches(t *testing.T) {
	t.Parallel()
	s := codex.start(t)
	start := s.workInProgress()
	const patch = "*** Begin Patch\n*** Update File: notes.txt\n*** Move to: moved/notes.txt\n@@\n-uncommitted\n+patched\n" +
		"*** Delete File: drafts/idea.md\n*** Add File: new.txt\n+new\n*** End Patch\n"
	for _, call := range []*toolCall{{name: "apply_patch", input: patch}, s.host.shell("apply_patch <<'END'\n" + patch + "END")} {
		s.tell("Patch it.", call)
		require.Equal(t, "patched\n", s.read("moved/notes.txt"), s.model.result(call))
		assert.Empty(t, s.openCalls())
		s.sayso("undo", "--yes")
		require.Equal(t, start, s.snapshot())
	}
}

// workInProgress gives the project a file of each kind that git could not bring back, and returns its snapshot.
func (w *world) workInProgress() map[string]string {
	w.write(".gitignore", "local.db\n")
	w.write("staged.txt", "staged\n")
	w.run("git", "add", ".gitignore", "staged.txt")
	w.write("staged.txt", "staged, then changed\r\n")
	w.write("drafts/idea.md", "an idea, with no final newline")
	w.write("local.db", "\x00\xff\xfe ignored")
	require.NoError(w.t, os.Chmod(w.path("local.db"), 0o600))
	require.NoError(w.t, os.Symlink("notes.txt", w.path("link")))
	w.program(opaque, "echo regenerated > notes.txt; rm -f local.db link; mkdir -p made; echo made > made/file")
	return w.snapshot()
}

// program puts a shell script on the PATH.
func (w *world) program(name, script string) {
	require.NoError(w.t, os.WriteFile(filepath.Join(w.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

// snapshot returns the mode and content of all in the project, and what is staged.
func (w *world) snapshot() map[string]string {
	all := map[string]string{"the index": w.run("git", "ls-files", "--stage")}
	require.NoError(w.t, filepath.Walk(w.project, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		} else if info.Name() == ".git" {
			return filepath.SkipDir
		}
		content, notLink := os.Readlink(path)
		if notLink != nil {
			content = w.read(path)
		}
		all[strings.TrimPrefix(path, w.project)] = info.Mode().String() + " " + content
		return nil
	}))
	return all
}

// openCalls lists the calls in the undo store whose end sayso has not heard of.
func (w *world) openCalls() []string {
	w.sayso("undo", "--list") // it waits for the resident
	open, err := filepath.Glob(filepath.Join(paths.State(w.home), "undo", "open", "[0-9a-f]*"))
	require.NoError(w.t, err)
	return open
}
