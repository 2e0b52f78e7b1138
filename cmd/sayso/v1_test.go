//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recordedRoot is where testdata/v1/record.sh ran the first release.
const recordedRoot = "/tmp/sayso-v1"

// TestVersion1 runs testdata/v1/script/*.txtar on the settings and state that the first release wrote.
func TestVersion1(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "v1", "script"),
		Setup: restoreRecording,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo": repo, "exits": exits, "fill": fill, "propose": propose, "capture": capture,
		},
	})
}

// restoreRecording copies the files to $WORK. It changes only what ties them to
// a place and a time: paths, the hash of a path that names a trust record, and when grants expire.
func restoreRecording(env *testscript.Env) error {
	hook, err := exec.LookPath("sayso-hook")
	if err != nil {
		return err
	}
	trustName := func(root string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(root+"/project"))) }
	moved := strings.NewReplacer(recordedRoot+"/bin", filepath.Dir(hook), recordedRoot, env.WorkDir, trustName(recordedRoot), trustName(env.WorkDir))
	expiry := regexp.MustCompile(`"expires":"\d{4}`)
	recording := os.DirFS(filepath.Join("testdata", "v1", "recorded"))
	if err := scratchHome(env); err != nil {
		return err
	}
	return fs.WalkDir(recording, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(env.WorkDir, moved.Replace(name))
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(path, 0o700)
		}
		data, err := fs.ReadFile(recording, name)
		if err != nil {
			return err
		}
		return os.WriteFile(path, []byte(expiry.ReplaceAllString(moved.Replace(string(data)), `"expires":"2999`)), 0o600)
	})
}

// TestVersion1LibraryExample builds that release's examples/embed against today's packages.
func TestVersion1LibraryExample(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "embed")
	output, err := exec.Command("go", "build", "-o", program, "./testdata/v1/embed").CombinedOutput()
	require.NoError(t, err, "%s", output)
	for command, want := range map[string]string{"ls": "pass", "git push --force": "ask", "rm -rf ~": "deny"} {
		judge := exec.Command(program, command)
		judge.Dir, judge.Env = t.TempDir(), []string{"HOME=/home/example"}
		output, err := judge.Output()
		require.NoError(t, err)
		assert.Regexp(t, "^"+want+" ", string(output))
	}
}
