// Command speed measures the table in docs/speed.md. It needs Linux, and npm for
// the rows that involve Node, and cargo for doover. Commands are only ever sent as text.
//
//	go run ./e2e/speed [-commands FILE.jsonl] [-runs N] [-only PART]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// bench is a scratch machine with the binaries built, and what to send them.
type bench struct {
	*rig.Machine
	root     string
	commands []string
	runs     int
}

var parts = []struct {
	name    string
	measure func(*bench) error
}{
	{"processes", (*bench).processes},
	{"engine", (*bench).engine},
	{"jev", (*bench).jev},
	{"large", (*bench).large},
	{"crowd", (*bench).crowd},
	{"memory", (*bench).memory},
	{"shim", (*bench).shim},
	{"undo", (*bench).undo},
	{"output", (*bench).output},
}

func main() {
	file := flag.String("commands", "", `a JSONL file of {"command": …} to use; those that do not pass are left out`)
	runs := flag.Int("runs", 3000, "how many calls to time")
	only := flag.String("only", "", "measure one part: processes, engine, jev, large, crowd, memory, shim, undo or output")
	flag.Parse()
	if err := run(*file, max(*runs, 10), *only); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run(file string, runs int, only string) (err error) {
	root, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	bin := filepath.Join(root, "bin")
	if err := rig.Build(bin, rig.Module+"/e2e/speed/empty"); err != nil {
		return err
	}
	b := &bench{root: root, commands: rig.Routine(), runs: runs}
	if b.Machine, err = rig.New(bin, root); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	if file != "" {
		if b.commands, err = readCommands(file); err != nil {
			return err
		}
	}
	if err := b.keepRoutine(); err != nil {
		return err
	}

	fmt.Printf("%d commands, %d runs, %s on %s/%s, %d cores\n\n", len(b.commands), runs, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| What | Measured | Target | Met |\n|---|---|---|---|")
	for _, part := range parts {
		if only == "" || only == part.name {
			if err := part.measure(b); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

func readCommands(file string) ([]string, error) {
	text, err := textfile.Read(file, 1<<30)
	if err != nil {
		return nil, err
	}
	var commands []string
	for i, line := range strings.Split(text, "\n") {
		if command := gjson.Get(line, "command"); command.Type == gjson.String {
			commands = append(commands, command.Str)
		} else if strings.TrimSpace(line) != "" {
			return nil, fmt.Errorf("%s:%d: the line has no command", file, i+1)
		}
	}
	return commands, nil
}

func note(what, measured string) { fmt.Printf("| %s | %s | | |\n", what, measured) }

func row(what, measured, target string, met bool) {
	fmt.Printf("| %s | %s | %s | %s |\n", what, measured, target, map[bool]string{true: "yes", false: "**no**"}[met])
}
