package main

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sayso-guard/sayso/internal/resident/client"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

func TestMain(m *testing.M) {
	// No script may find the real home folder.
	account = func() (*user.User, error) { return &user.User{HomeDir: os.Getenv("ACCOUNT_HOME")}, nil }
	testscript.Main(m, map[string]func(){
		"sayso":      main,
		"sayso-hook": func() { os.Exit(client.Main(os.Args[1:])) },
	})
}

// TestScripts runs testdata/script/*.txtar. Each starts in $WORK, with $HOME at
// $WORK/home. Besides testscript's own commands there are:
//
//	repo DIR              make DIR a git repository on main, and commit what it holds
//	exits N PROGRAM ARG…  run the program and check its exit status
//	fill FILE…            replace each $NAME in the files with the variable's value
//	propose, answer       play a host; see [propose] and [answer]
//	perform ID COMMAND    play a host, and run the command; see [perform]
//	capture NAME PATTERN  set a variable from the last output
//	jevtest …             see [jevtest.Command]
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "script"),
		Setup: scratchHome,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo":    repo,
			"exits":   exits,
			"fill":    fill,
			"propose": propose,
			"perform": perform,
			"answer":  answer,
			"capture": capture,
			"jevtest": jevtest.Command,
		},
	})
}

func scratchHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env.Setenv(role+"_NAME", "test")
		env.Setenv(role+"_EMAIL", "test@example.com")
	}
	return os.MkdirAll(home, 0o700)
}

func repo(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: repo DIR")
	}
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main", args[0]))
	ts.Check(ts.Exec("git", "-C", args[0], "add", "--all"))
	ts.Check(ts.Exec("git", "-C", args[0], "commit", "--quiet", "--allow-empty", "--message=Start"))
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG…")
	}
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func fill(ts *testscript.TestScript, negated bool, files []string) {
	if negated || len(files) == 0 {
		ts.Fatalf("usage: fill FILE…")
	}
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}
