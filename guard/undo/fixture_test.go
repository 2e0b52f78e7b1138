//go:build unix

package undo_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/undo"
)

// bench is a home folder with a project in it. Its commands really run, on files that the test made.
type bench struct {
	t             testing.TB
	home, project string
	config        guard.Config
	engine        *guard.Engine
	calls         int
}

// eachWay runs a test as the resident, which watches the workspace, and as a process that does not.
func eachWay(t *testing.T, test func(t *testing.T, b *bench)) {
	t.Parallel()
	for name, workspaces := range map[string]*undo.Workspaces{"watched": {}, "unwatched": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.reside(workspaces)
			test(t, b)
		})
	}
}

func newBench(t testing.TB) *bench {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	b := benchAt(t, top+"/me")
	require.NoError(t, os.MkdirAll(b.project, 0o755))
	return b
}

func benchAt(t testing.TB, home string) *bench {
	b := &bench{t: t, home: home, project: home + "/project"}
	state := home + "/.local/state/sayso"
	b.configure(func(c *guard.Config) { c.State, c.Undo = state, undo.Store{Dir: state + "/undo", Home: home} })
	return b
}

func (b *bench) reside(workspaces *undo.Workspaces) {
	b.configure(func(c *guard.Config) { c.Undo.Workspaces = workspaces })
	b.t.Cleanup(workspaces.Close)
}

// finish reports a call's end, and waits for what the resident does after its reply.
func (b *bench) finish(result call.Result) {
	require.NoError(b.t, b.engine.Finished(b.t.Context(), result))
	b.config.Undo.Workspaces.Wait()
}

func (b *bench) configure(change func(*guard.Config)) {
	change(&b.config)
	var err error
	b.engine, err = guard.New(b.config)
	require.NoError(b.t, err)
}

func (b *bench) try(command string) (string, error) {
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir, cmd.Env = b.project, []string{
		"HOME=" + b.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=me", "GIT_AUTHOR_EMAIL=me@example.com", "GIT_COMMITTER_NAME=me", "GIT_COMMITTER_EMAIL=me@example.com",
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// sh is what the human does.
func (b *bench) sh(command string) string {
	b.t.Helper()
	output, err := b.try("set -e; " + command)
	require.NoError(b.t, err, "%s: %s", command, output)
	return output
}

// withWork makes a repository with a commit, and work of every sort that no commit holds.
func (b *bench) withWork() *bench {
	b.sh(`git init -q -b main; mkdir src docs; printf '.env\n*.db*\nnode_modules/\ndist/\n' > .gitignore
		echo one > src/a.c; echo two > src/b.c; echo clean > docs/clean.md; ln -s src/a.c link; git add -A; git commit -qm start
		echo edited >> src/a.c; echo staged >> src/b.c; git add src/b.c; echo more >> src/b.c
		echo draft > draft.md; echo KEY=1 > .env; chmod 600 .env; mkdir -p notes/empty; echo idea > notes/idea.md`)
	return b
}

func (b *bench) propose(actions ...call.Action) (guard.Verdict, call.Result) {
	b.calls++
	c := call.Call{Conversation: "talk", ID: fmt.Sprint(b.calls), Actions: actions, Home: b.home, Project: b.project, Dir: b.project}
	return b.engine.Judge(b.t.Context(), c), call.Result{Conversation: c.Conversation, ID: c.ID}
}

// callAs has the guard judge one thing, runs the command whether or not it was asked about, and reports the end.
func (b *bench) callAs(action call.Action, command string) guard.Verdict {
	b.t.Helper()
	verdict, result := b.propose(action)
	require.NotEqual(b.t, guard.Deny, verdict.Decision, verdict.Message())
	_, _ = b.try(command) // a call that fails may still have changed something
	b.finish(result)
	return verdict
}

func (b *bench) call(command string) guard.Verdict {
	b.t.Helper()
	return b.callAs(call.Shell{Command: command}, command)
}

var opaque = call.Shell{Command: "mytool"}

func (b *bench) store() undo.Store {
	store, _ := b.engine.Undo()
	return store
}

// undo returns the undo's own id, and why it left each item that it did, by name.
func (b *bench) undo(choice undo.Choice, force bool) (id string, refused map[string]string, err error) {
	choice.Dir, choice.Environ = b.project, []string{"PATH=" + os.Getenv("PATH")}
	plan, err := b.store().Choose(b.t.Context(), choice)
	if err != nil {
		return "", nil, err
	}
	defer plan.Close()
	id, refused = ledger.NewID(), map[string]string{}
	_, err = plan.Apply(b.t.Context(), undo.Call{ID: id, Workspace: undo.Name(b.project)}, force)
	for _, step := range plan.Steps {
		if !step.Takes(force) {
			refused[strings.TrimPrefix(string(step.Path), b.project+"/")+string(step.Ref+step.Staged)] = step.Problem + step.Conflict
		}
	}
	return id, refused, err
}

// undoAll takes back the call with this id, or else the latest, and wants nothing refused.
func (b *bench) undoAll(id string) string {
	b.t.Helper()
	id, refused, err := b.undo(undo.Choice{ID: id}, false)
	require.NoError(b.t, err)
	assert.Empty(b.t, refused)
	return id
}

// snapshot is all that undo promises to bring back, in home and in the project's repository.
func (b *bench) snapshot() map[string]string {
	all := map[string]string{}
	require.NoError(b.t, filepath.WalkDir(b.home, func(name string, entry fs.DirEntry, err error) error {
		require.NoError(b.t, err)
		if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".local") {
			return fs.SkipDir
		}
		info, err := entry.Info()
		target, _ := os.Readlink(name)
		content := []byte(target)
		if entry.Type().IsRegular() {
			content, err = os.ReadFile(name)
		}
		all[strings.TrimPrefix(name, b.project+"/")] = fmt.Sprintf("%v %s", info.Mode(), content)
		return err
	}))
	listed, _ := b.try(`test -d .git && cat .git/HEAD && git ls-files --stage && git for-each-ref && git stash list --format='%H %gs'; cat .git/MERGE_HEAD`)
	for i, line := range strings.Split(listed, "\n") {
		all[fmt.Sprintf("(git) %02d", i)] = line
	}
	return all
}

func (b *bench) storeSize() (size int64) {
	require.NoError(b.t, filepath.WalkDir(b.config.Undo.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && entry.Type().IsRegular() {
			size += info.Size()
		}
		return err
	}))
	return size
}
