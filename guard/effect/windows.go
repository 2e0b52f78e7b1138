package effect

import (
	"maps"
	"path"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/lang/windows"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

var _ windows.Session = (*interpreter)(nil)

// Start implements [windows.Session].
func (i *interpreter) Start(call lang.Call, env map[string]value.Value) (value.Value, bool) {
	if env != nil {
		defer func(inherited map[string]value.Value) { i.cmd.Env = inherited }(i.cmd.Env)
		all := map[string]value.Value{}
		maps.Copy(all, i.cmd.Env)
		maps.Copy(all, env)
		i.cmd.Env = all
	}
	return i.Call(call)
}

// Stat implements [windows.Session].
func (i *interpreter) Stat(path string) (exists, folder bool) {
	if value.HasHole(path) || len(path) > maxPathLength {
		return false, false
	}
	folder = i.IsDir(path)
	return folder || !strings.ContainsAny(path, "*?[") && i.places.Expand(path) != nil, folder
}

// Include implements [windows.Session].
func (i *interpreter) Include(call lang.Call, read func(code, file string)) bool {
	r := &run{machine: i.machine, cmd: i.command(call), name: path.Base(call.Name)}
	file := r.resolve(value.Of(call.Name), place.Reading)
	if r.written[file.Resolved] == nil && !file.Exists || file.Folder || r.unopened(file) {
		return false
	}
	code := r.load(r.readFile(value.Of(call.Name)))
	r.runsUnseen(i.tables[0], code)
	defer func(outer string) { i.file = outer }(i.file)
	i.file = file.Resolved
	read(code.Text, file.Resolved)
	return true
}

// runWindowsScript runs a file that is given by its path, if its extension says that PowerShell or cmd reads it.
func (r *run) runWindowsScript(file *place.Path) (output value.Value, isScript bool) {
	var language string
	switch strings.ToLower(path.Ext(file.Resolved)) {
	case ".ps1":
		language = "powershell"
	case ".bat", ".cmd":
		language = "cmd"
	default:
		return output, false
	}
	r.nested(&program.Clause{}, func() value.Value {
		return r.runFile(language, shell.Script{Code: r.load(r.readFile(r.cmd.Args[0])), File: file.Resolved, Args: r.cmd.Args[1:]})
	})
	return value.Join(r.printed, ""), true
}
