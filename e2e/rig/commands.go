package rig

import (
	_ "embed" // for the lists of commands
	"strings"
)

var (
	//go:embed routine.txt
	routine string
	//go:embed risky.txt
	risky string
)

// Routine lists commands of the kind that agents run all day. None needs a say-so.
func Routine() []string { return split(routine) }

// Risky lists commands that need a say-so or meet a hard rule.
func Risky() []string { return split(risky) }

// split takes the commands apart at blank lines.
func split(list string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(list, "\r\n", "\n")), "\n\n")
}
