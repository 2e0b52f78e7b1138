// Command embed judges the shell command in its arguments, with the guard as a library.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
)

func main() {
	engine, _ := guard.New(guard.Config{}) // the zero value is valid: built-in policy, no Jev, no state
	home, _ := os.UserHomeDir()
	dir, _ := os.Getwd()
	command := call.Shell{Command: strings.Join(os.Args[1:], " ")}
	verdict := engine.Judge(context.Background(), call.Call{Actions: []call.Action{command}, Dir: dir, Project: dir, Home: home})
	fmt.Println(verdict.Decision, verdict.Message())
}
