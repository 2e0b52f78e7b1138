package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// propose plays pi: it gives the hook a shell command in $DIR or $WORK/project, after
// the human has said these things. With $HEADLESS set, the host cannot ask;
// with $FULL, no file can grow.
func propose(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: propose ID COMMAND [SAID…]")
	}
	type object = map[string]any
	entries := []object{}
	for i, text := range args[2:] {
		entries = append(entries,
			object{"id": fmt.Sprint("typed", i), "type": "custom", "customType": "sayso-input", "data": object{"text": text, "source": "interactive", "subagent": false}},
			object{"id": fmt.Sprint("prompt", i), "type": "message", "message": object{"role": "user", "content": text}})
	}
	tellHook(ts, object{
		"event": "call", "turn": ts.Getenv("TURN"), "conversation": "c1", "id": args[0], "dir": cmp.Or(ts.Getenv("DIR"), ts.MkAbs("project")), "canAsk": ts.Getenv("HEADLESS") == "",
		"tool": "bash", "arguments": object{"command": strings.ReplaceAll(args[1], "<ESC>", "\x1b")}, "history": object{"entries": entries},
	})
}

// perform plays pi through a whole call: it proposes a shell command, runs it for real whether or not sayso
// asks, and reports its end. The command may touch only what the script made. With $SILENT set, the end is not reported.
func perform(ts *testscript.TestScript, negated bool, args []string) {
	propose(ts, negated, args)
	dir := cmp.Or(ts.Getenv("DIR"), ts.MkAbs("project"))
	failure := ts.Exec("sh", "-c", `cd "$0" && eval "$1"`, dir, args[1])
	if ts.Getenv("SILENT") == "" {
		tellHook(ts, map[string]any{"event": "result", "conversation": "c1", "id": args[0], "dir": dir, "tool": "bash", "failed": failure != nil})
	}
}

// answer tells the hook what the human chose when asked about a proposed call.
func answer(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: answer ID yes|no")
	}
	tellHook(ts, map[string]any{"event": "answer", "conversation": "c1", "id": args[0], "yes": args[1] == "yes"})
}

func tellHook(ts *testscript.TestScript, event map[string]any) {
	payload, err := json.Marshal(event)
	ts.Check(err)
	hook := exec.Command("sayso", "hook", "pi")
	if ts.Getenv("FULL") != "" {
		hook = exec.Command("sh", "-c", "ulimit -f 0 && exec sayso hook pi")
	}
	for _, name := range []string{"HOME", "USERPROFILE", "PATH", "GOCOVERDIR", "TYPESAFE_API_KEY", "SAYSO_UNATTENDED"} {
		hook.Env = append(hook.Env, name+"="+ts.Getenv(name))
	}
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(string(payload)), ts.Stdout(), ts.Stderr()
	ts.Check(hook.Run())
}

// capture sets a variable to the first group of a pattern in the last command's output.
func capture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: capture NAME PATTERN")
	}
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
