// Package lang finds the calls that a piece of code can make, without running
// any of it, in the languages that a shell command embeds: Python, JavaScript,
// Ruby, Perl, PHP, awk, SQL, Redis commands and GraphQL. Package windows reads PowerShell and cmd.
//
// [Walk] hands each call to a [Machine], under its canonical name and with its
// arguments resolved as far as the text allows. The package knows each
// language's syntax and how it builds strings and paths. It knows nothing of
// what any call does to the world.
//
// The readers are tolerant: what they don't understand becomes an unknown
// value, and the calls within it are still reported.
package lang

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Machine stands for everything outside the code.
type Machine interface {
	// Call is told of a call, once for each value its arguments can have, and
	// returns the result. For a call that it does not know, it returns false.
	Call(Call) (result value.Value, known bool)

	// Getenv returns a variable of the environment.
	Getenv(name string) value.Value
}

// Importer is a [Machine] that is also told of each module that JavaScript loads by a known name.
type Importer interface{ Import(module string) }

// Call is a call of a function, a statement, or a command.
type Call struct {
	// Name is the same however the function was imported: "shutil.rmtree". A
	// method of what a call returned is named after the call that began the
	// chain, "sqlite3.connect().execute", and one of any other value ".execute".
	Name string

	Args  []Arg          // functions are left out
	Named map[string]Arg // keyword arguments, and the fields of an object of options

	Receiver value.Value // what a method is called on, or what is piped into a command
	Origin   *Call       // the call that began the chain, for a method

	Dir  string // where the code has moved to, relative to where it began
	Text string // as written; in SQL, the whole statement
}

// Result names a pseudo-call. Its argument is the last value of inline code, which
// a REPL or "node -p" would print.
const Result = "<result>"

// Unrecognized names SQL text that does not have the form of a statement.
const Unrecognized = "<unrecognized>"

// Arg is an argument.
type Arg struct {
	value.Value
	List     []value.Value // not nil when the argument is a list
	IsObject bool          // a dictionary or an object; its text is "{}" when it is empty
}

// Program is code and what it is started with.
type Program struct {
	// Language is python, javascript, mongo, ruby, perl, php, awk, sql, mysql,
	// redis or graphql; or for package windows, powershell, encoded-powershell or cmd.
	Language string

	Code  value.Value
	File  string        // where Code was read from, if from a file
	Args  []value.Value // the words after the code or file
	Stdin value.Value
}

// ErrTooComplex is returned for code that is nested too deeply or is too long.
var ErrTooComplex = errors.New("the code is too long or too deeply nested to follow")

const (
	maxTokens  = 500_000
	maxNesting = 200
)

// Walk tells machine of each call in the program, in order. On an error, the
// calls before the trouble may have been reported.
func Walk(ctx context.Context, program Program, machine Machine) error {
	program.Code.Text = strings.ReplaceAll(strings.TrimPrefix(program.Code.Text, "\uFEFF"), "\r\n", "\n")
	if d := dialectOf(program.Language); d != nil {
		if d.python || d.javascript { // a carriage return alone ends a line too
			program.Code.Text = strings.ReplaceAll(program.Code.Text, "\r", "\n")
		}
		return walkScript(ctx, d, program, machine)
	}
	switch program.Language {
	case "sql", "mysql":
		return walkSQL(ctx, program, machine, 0)
	case "redis":
		return walkRedis(ctx, program.Code, machine)
	case "graphql":
		walkGraphQL(program.Code.Text, machine)
		return nil
	}
	return fmt.Errorf("no reader for the language %q", program.Language)
}
