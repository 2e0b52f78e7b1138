package pretool

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
)

// Args are a tool's arguments as the model wrote them. Names are matched
// exactly, as the hosts match them: "Command" is not "command".
type Args struct {
	gjson.Result
	tool string
	err  error
}

// NewArgs wraps the arguments of a call to the named tool.
func NewArgs(tool string, arguments gjson.Result) *Args { return &Args{Result: arguments, tool: tool} }

// Text returns an argument that the tool cannot do without. [Args.Err] reports its lack.
func (a *Args) Text(name string) string {
	text, err := Text(a.tool, a.Result, name)
	a.err = cmp.Or(a.err, err)
	return text
}

// Or is [Args.Text] for an argument that may be left out.
func (a *Args) Or(name, fallback string) string {
	if a.Get(name).Type == gjson.Null {
		return fallback
	}
	return cmp.Or(a.Text(name), fallback)
}

// Err names the first argument that should have been text and was not.
func (a *Args) Err() error { return a.err }

// Tool is the action of an MCP tool, or of one that the adapter does not know.
func (a *Args) Tool() call.Tool { return Tool(a.tool, a.Result) }

// Search is the action of a "grep" tool, whose file filter has the given name.
func (a *Args) Search(filter string) call.Search {
	return call.Search{Path: a.Or("path", "."), Pattern: a.Text("pattern"), Glob: a.Or(filter, "")}
}

// Grep adds the options by which ripgrep shows further lines.
func (a *Args) Grep(s call.Search) call.Search {
	for _, around := range []string{"-A", "-B", "-C", "context"} {
		s.Around = max(s.Around, int(a.Get(around).Int()))
	}
	if a.Get("-i").Bool() {
		s.Pattern = "(?i)" + s.Pattern
	}
	s.Type, s.Multiline = a.Get("type").Str, a.Get("multiline").Bool()
	return s
}

// Workdir is [Args.Folder] for the usual name.
func (a *Args) Workdir(dir string) string { return a.Folder("workdir", dir) }

// Folder is the folder that an argument names, seen from dir. It is empty when unknown.
func (a *Args) Folder(name, dir string) string {
	switch workdir := a.Or(name, "."); {
	case filepath.IsAbs(workdir):
		return workdir
	case dir == "":
		return ""
	default:
		return filepath.Join(dir, workdir)
	}
}

// One is the action of a tool that has just one. Its error is [Args.Err].
func (a *Args) One(action call.Action) ([]call.Action, error) { return []call.Action{action}, a.err }

// Command runs a line in a host that uses PowerShell on Windows, and the given shell elsewhere.
func Command(line, dialect string) call.Action {
	if runtime.GOOS == "windows" {
		return call.Code{Language: "powershell", Source: line}
	}
	return call.Shell{Command: line, Dialect: dialect}
}
