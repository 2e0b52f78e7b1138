package guard_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
	"github.com/sayso-guard/sayso/rules"
)

var builtinInspector = sync.OnceValues(func() (*guard.Inspector, error) { return guard.NewInspector(guard.Policy{}) })

// madeUpKey looks like a real one, and is put together here so that no file holds it.
var madeUpKey = "sk-proj-" + masktest.Random(1)(48)

// desk is a home folder with a project in it, whose repository has one commit.
type desk struct {
	t             testing.TB
	home, project string
	past          effect.Footprint
	inspector     *guard.Inspector
}

func newDesk(t testing.TB) *desk {
	// Not under /tmp, so that a case about /tmp is not one about home as well.
	top, err := os.MkdirTemp("/var/tmp", "desk") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(top) })
	top, err = filepath.EvalSymlinks(top)
	require.NoError(t, err)
	d := &desk{t: t, home: top + "/me", project: top + "/me/project"}
	d.inspector, err = builtinInspector()
	require.NoError(t, err)
	d.write(".gitignore", "node_modules/\ndist/\n.env*\n")
	d.write("README.md", "demo\n")
	d.write("src/main.c", "one\n")
	d.git("init", "-q", "-b", "main")
	d.commit()
	return d
}

// busyDesk has uncommitted work everywhere, so that no fact lowers anything.
func busyDesk(t testing.TB) *desk {
	d := newDesk(t)
	for _, name := range []string{"README.md", "src/main.c", "src/draft.c", "notes.txt", "app.db"} {
		d.write(name, "uncommitted\n")
	}
	d.write(".env", "PORT=3000\nAPI_KEY="+madeUpKey+"\n")
	return d
}

// write takes a path relative to the project.
func (d *desk) write(name, content string) {
	path := filepath.Join(d.project, name)
	require.NoError(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(d.t, os.WriteFile(path, []byte(content), 0o755))
}

func (d *desk) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=me", "-c", "user.email=me@example.com"}, args...)...)
	cmd.Dir, cmd.Env = d.project, []string{"HOME=" + d.home, "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	require.NoError(d.t, err, "%s", output)
}

func (d *desk) commit() {
	d.git("add", "-A")
	d.git("commit", "-q", "--allow-empty", "-m", "work")
}

func (d *desk) call(actions ...call.Action) call.Call {
	return call.Call{Tool: "test", Actions: actions, Home: d.home, Project: d.project, Dir: d.project}
}

func (d *desk) inspectCall(c call.Call) guard.Inspection {
	inspection, err := d.inspector.Inspect(d.t.Context(), c, func() effect.Footprint { return d.past })
	require.NoError(d.t, err, c.Text())
	return inspection
}

func (d *desk) inspect(command string) guard.Inspection {
	return d.inspectCall(d.call(call.Shell{Command: command}))
}

// outcome is "pass", "gate" or "deny".
func outcome(inspection guard.Inspection) string {
	switch {
	case inspection.Level == rules.Forbidden:
		return "deny"
	case inspection.Level >= rules.Broad:
		return "gate"
	default:
		return "pass"
	}
}

func ruleIDs(inspection guard.Inspection) []string {
	var ids []string
	for _, f := range inspection.Findings {
		ids = append(ids, f.ID)
	}
	return ids
}
