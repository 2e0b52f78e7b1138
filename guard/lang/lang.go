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
//
// # Scripting languages
//
// Package tree parses all six into one tree, and one evaluator runs that on what
// is known of its values. The parser is our own because it must accept any
// text, TypeScript included, and cost nothing at start-up.
//
// An object (object.go) is text with holes, a list, a dict, a function, a class,
// an instance, something the code did not define, or one of several of these.
// Whatever can change is in a cell (state.go), so two names for a list see the
// same list. Every branch runs, and the cells that it set are merged afterwards.
// A loop over known items is unrolled, and any other is repeated until nothing
// changes. A function is followed at each call.
//
// What is not modelled widens to unknown: an operator or syntax without a rule,
// a list or a dict that is handed to unknown code, a value that keeps changing.
// Two things are assumed instead: that None is not used as a path, and that unknown
// code sets an instance's fields only when called as merge(instance, data) is.
//
// The given code is judged whole, with its dead branches and the functions that
// nothing calls. Of a module of the project (module.go), only what can be seen
// to run is: its top level, the functions that are called, and the branches
// that their arguments leave open. A handler that it merely registers is not,
// except for the subcommand that the command line names (option.go).
//
// In Ruby, Perl, PHP and awk the order of statements is not read, so a variable
// stands for every value that it is given anywhere.
//
// Work is counted in steps. Past a first limit the evaluator keeps less detail
// and follows no more modules, and past a second it returns [ErrTooComplex].
package lang

import (
	"context"
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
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

// Project is a [Machine] that also has the project's own modules.
type Project interface {
	// Module returns the code at a path, for the module that calls would be named after.
	// A Python package that is only a folder has an empty __init__.py.
	Module(name, path string) (code string, found bool)
}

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

	File     string // in which it is written
	Imported bool   // that is a module, not the given code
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

	Dir        string   // the working folder; with none, paths stay relative
	SearchPath []string // further folders with Python's modules
}

// PythonModule is the language of a [Program] whose Code is the name that follows "python -m".
const PythonModule = "python-module"

// ErrTooComplex is returned for code that is nested too deeply or is too long.
var ErrTooComplex = tree.ErrTooComplex

const (
	maxTokens  = tree.MaxTokens
	maxNesting = tree.MaxNesting
)

// Walk tells machine of each call in the program, in order. On an error, the
// calls before the trouble may have been reported.
func Walk(ctx context.Context, program Program, machine Machine) error {
	program.Code.Text = strings.ReplaceAll(strings.TrimPrefix(program.Code.Text, "\uFEFF"), "\r\n", "\n")
	if tree.Reads(program.Language) || program.Language == PythonModule {
		return walkScript(ctx, program, machine)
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
