// Package windows finds the commands that PowerShell and cmd can run, without running any.
//
// Both are parsed into one tree, and one evaluator follows every branch of it. A variable
// holds each value that it may have, and what is not modelled makes it unknown.
//
// A command is reported under its name, with what is piped in as the receiver; a redirection
// as ">" or ">>"; what reaches the terminal as "out-host"; and a .NET method as "type::name"
// or ".name", in lower case. A cmdlet for files is reported once for each path, under its
// full name and with every parameter named.
package windows

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"unicode/utf16"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// Session is a [lang.Machine] that can stand behind a shell.
type Session interface {
	lang.Machine

	// Start is Call, with the environment variables that the code has set.
	Start(call lang.Call, env map[string]value.Value) (result value.Value, known bool)

	// Stat says what is at an absolute path.
	Stat(path string) (exists, folder bool)

	// Include hands read the text of a script that runs in the same shell. It returns false for one that is not to be read.
	Include(call lang.Call, read func(code, file string)) bool
}

// diskless is the session of a machine that sees no files.
type diskless struct{ lang.Machine }

func (d diskless) Start(call lang.Call, _ map[string]value.Value) (value.Value, bool) {
	return d.Call(call)
}
func (diskless) Stat(string) (exists, folder bool)            { return false, false }
func (diskless) Include(lang.Call, func(string, string)) bool { return false }

const (
	maxSteps   = 4_000_000
	maxNesting = 200
)

// Reads reports whether the language is one of this package's.
func Reads(language string) bool {
	return language == "powershell" || language == "encoded-powershell" || language == "cmd"
}

// Walk is [lang.Walk] for the languages that this package [Reads].
func Walk(ctx context.Context, program lang.Program, machine lang.Machine) error {
	session, ok := machine.(Session)
	if !ok {
		session = diskless{machine}
	}
	r := newReader(ctx, session)
	code := program.Code.Text
	if program.Language == "encoded-powershell" {
		code = decode(code)
	}
	if program.Language == "cmd" {
		r.isCmd = true
		r.runBatch(code, program.File, program.Args)
	} else {
		r.runProgram(code, program)
	}
	return r.err
}

// decode reads the argument of -EncodedCommand: UTF-16 in base64.
func decode(encoded string) string {
	data, _ := base64.StdEncoding.DecodeString(encoded)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// cleaned is code without a byte order mark, and with one sort of line break.
func cleaned(code string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n"), "\r", "\n")
}
