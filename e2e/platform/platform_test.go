//go:build e2e

package platform

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/internal/paths"
)

var (
	bin        = flag.String("bin", "", "the folder of sayso and sayso-hook; by default they are built")
	otherDrive = flag.String("drive", "", `the top of a second drive that the tests may write to, such as D:\`)
)

const isWindows = runtime.GOOS == "windows"

func TestMain(m *testing.M) {
	flag.Parse()
	if *bin == "" {
		*bin, _ = os.MkdirTemp("", "sayso-bin-") // the build fails without it
		defer os.RemoveAll(*bin)
		if output, err := exec.Command("go", "build", "-o", *bin, "../../cmd/...").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %s", err, output))
		}
	}
	m.Run()
}

// user has a home folder with a project, which is a repository if the system has git.
type user struct {
	*testing.T
	home, project string
	calls         int
}

func newUser(t *testing.T) *user {
	root, err := os.MkdirTemp("", "s") //nolint:usetesting // a socket lies below it, so it must be short
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(root) }) // a resident leaves when its socket is gone
	u := &user{T: t, home: filepath.Join(root, "Zoë B")}
	u.start(filepath.Join(u.home, "App"))
	return u
}

func (u *user) start(project string) {
	u.project = project
	u.write("src/Main.go", "package main\r\n")
	if _, err := exec.LookPath("git"); err == nil {
		u.run("", "git", "init", "--quiet")
	}
}

func (u *user) write(name, content string) {
	name = filepath.Join(u.project, name)
	require.NoError(u, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(u, os.WriteFile(name, []byte(content), 0o644))
}

func (u *user) remove(names ...string) {
	for _, name := range names {
		require.NoError(u, os.Remove(filepath.Join(u.project, name)))
	}
}

// read returns "" for a missing file.
func (u *user) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.project, name))
	return string(data)
}

func (u *user) command(input, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), program, args...)
	cmd.Dir, cmd.Stdin = u.project, strings.NewReader(input)
	cmd.Env = []string{"HOME=" + u.home, "USERPROFILE=" + u.home, "PATH=" + os.Getenv("PATH"), "PATHEXT=.EXE"}
	return cmd
}

func (u *user) run(input, program string, args ...string) string {
	u.Helper()
	output, err := u.command(input, program, args...).CombinedOutput()
	require.NoError(u, err, "%v: %s", args, output)
	return string(output)
}

func program(name string) string { return paths.Program(filepath.Join(*bin, "any"), name) }

func (u *user) sayso(args ...string) string {
	u.Helper()
	return u.run("", program("sayso"), args...)
}

type object = map[string]any

// hook sends Claude Code's payload for an event of the latest call, and returns the reply.
func (u *user) hook(event, tool string, input object, output any) gjson.Result {
	u.Helper()
	payload, err := json.Marshal(object{
		"hook_event_name": event, "session_id": "s", "tool_use_id": fmt.Sprint("call", u.calls), "cwd": u.project,
		"tool_name": tool, "tool_input": input, "tool_response": output,
	})
	require.NoError(u, err)
	return gjson.Get(u.run(string(payload), program("sayso-hook"), "claude", "--home", u.home), "hookSpecificOutput")
}

// judge returns "pass", or the decision and its reason. The command is only ever text.
func (u *user) judge(tool, command string) string {
	u.Helper()
	u.calls++
	if reply := u.hook("PreToolUse", tool, object{"command": command}, nil); reply.Exists() {
		return reply.Get("permissionDecision").Str + ": " + reply.Get("permissionDecisionReason").Str
	}
	return "pass"
}

// act takes a command that must pass through both hooks, with do standing in for it.
func (u *user) act(tool, command string, do func()) {
	u.Helper()
	require.Equal(u, "pass", u.judge(tool, command))
	do()
	u.hook("PostToolUse", tool, object{"command": command}, object{"stdout": ""})
}

func (u *user) expect(tool string, want map[string]string) {
	u.Helper()
	for command, decision := range want {
		assert.Regexp(u, "^"+decision, u.judge(tool, command), command)
	}
}

func TestInstall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.sayso("install", "claude", "codex")
	report, _ := u.command("", program("sayso"), "doctor").CombinedOutput() // it may miss git or a key
	assert.Equal(t, 2, strings.Count(string(report), "the hook is registered, passes routine work and denies a hard rule"), string(report))
	assert.Equal(t, isWindows, strings.Contains(u.read("../.codex/hooks.json"), "$LASTEXITCODE"), "Codex on Windows runs hooks in PowerShell")

	u.sayso("uninstall", "claude", "codex")
	assert.NotContains(t, u.read("../.claude/settings.json")+u.read("../.codex/hooks.json")+u.read("../.codex/config.toml"), "sayso-hook")
}

func TestCheck(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.sayso("check", "go test ./...")
	output, err := u.command("", program("sayso"), "check", "rm -rf ~").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "delete-vital")
}

func TestHook(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".env", "PASSWORD=made-up-7f3a9c41d2e8\r\n")
	u.write("clean.bat", "@rd /s /q \"%~dp0%1\"\r\n")
	u.expect("Bash", map[string]string{"rm -rf node_modules; echo a > a.txt": "pass", "cat .env": "ask", "rm -rf ~/": "deny", "echo > ~/.config/sayso/config.toml": "deny"})
	u.expect("PowerShell", map[string]string{
		`if (Test-Path dist) { rm .\dist -r -fo }; "a" > src\a.txt`: "pass", `.\clean.bat node_modules`: "pass", `rm $env:TEMP\mine -r`: "pass",
		`.\clean.bat src`: "ask", `gci -Recurse | gc`: "ask", `gci $env:USERPROFILE | ri -r -fo`: "deny",
	})
	u.expect("Bash", map[string]string{"make": "pass"}) // or the result would be a yes to the last ask, which has its id
	shown := u.hook("PostToolUse", "Bash", object{"command": "make"}, object{"stdout": "it is made-up-7f3a9c41d2e8"}).Raw
	assert.Contains(t, shown, "it is ")
	assert.NotContains(t, shown, "7f3a9c41d2e8")
	assert.Contains(t, u.sayso("log"), "delete-vital")
}

func (u *user) undoes() {
	u.Helper()
	u.write("notes/Plan.txt", "mine\r\n")
	u.act("PowerShell", `Remove-Item notes\Plan.txt`, func() { u.remove("notes/Plan.txt") })
	u.sayso("undo", "--yes")
	assert.Equal(u, "mine\r\n", u.read("notes/Plan.txt"))

	u.act("Bash", "mytool tidy", func() {
		u.write("src/Main.go", "spoilt")
		u.remove("notes/Plan.txt", "notes")
	})
	u.sayso("undo", "--yes")
	assert.Equal(u, "package main\r\nmine\r\n", u.read("src/Main.go")+u.read("notes/Plan.txt"))
}

func TestUndo(t *testing.T) {
	t.Parallel()
	newUser(t).undoes()
}

func TestCase(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if !paths.IgnoreCase || u.read("SRC/MAIN.GO") == "" {
		t.Skip("case counts here")
	}
	u.write(".env", "PASSWORD=a\n")
	shouted := strings.ToUpper(filepath.ToSlash(u.home))
	u.expect("Bash", map[string]string{
		"echo a > '" + shouted + "/APP/a.txt'": "pass", "rm -r NODE_MODULES": "pass", "cat .ENV": "ask", "cat .EN*": "ask",
		"rm -rf '" + shouted + "'": "deny", "echo > ~/.CONFIG/Sayso/config.toml": "deny",
	})

	u.act("Bash", "rm '"+shouted+"/APP/SRC/main.GO'", func() { u.remove("src/Main.go") })
	u.sayso("undo", "--yes")
	entries, err := os.ReadDir(filepath.Join(u.project, "src"))
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Equal(t, "Main.go", entries[0].Name())
}

func TestDrives(t *testing.T) {
	if !isWindows {
		t.Skip("only Windows has them")
	}
	t.Parallel()
	u := newUser(t)
	drive, below := u.home[:1], filepath.ToSlash(u.home[2:])
	u.expect("Bash", map[string]string{
		"echo a > '/" + strings.ToLower(drive) + below + "/App/a.txt'": "pass", "rm -rf '/" + strings.ToLower(drive) + below + "'": "deny", "rm -rf /c/Windows": "deny",
	})
	u.expect("PowerShell", map[string]string{
		"'a' > '" + strings.ToLower(drive) + u.project[1:] + `\a.txt'`: "pass", "'a' > '" + u.project[2:] + `\a.txt'`: "pass", `'a' > Q:\a.txt`: "ask",
		`'a' > \\server\share\a.txt`: "ask", "gc .env.": "ask", "gc '.env::$DATA'": "ask", "rm -r " + drive + ":src": "ask",
		`rm -r \`: "deny", `rm -r Q:\`: "deny", `rm -r '\\?\` + u.home + "'": "deny", "rm -r '" + u.home[2:] + "'": "deny", "rm -r '" + u.home + ".'": "deny",
	})
	if *otherDrive != "" {
		project, err := os.MkdirTemp(*otherDrive, "app") //nolint:usetesting // that would be on the first drive
		require.NoError(t, err)
		defer os.RemoveAll(project)
		u.start(project)
		u.undoes()
	}
}
