// Package vscode answers the agent of VS Code, which runs the entries in Claude Code's settings.
// sayso is not installed there, and this has not been run in the host.
package vscode

import (
	"context"
	"errors"
	"strings"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// Host is the agent of VS Code.
type Host struct{}

// Name implements [hooks.Caller].
func (Host) Name() string { return "vscode" }

// Reply implements [hooks.Caller].
func (Host) Reply(v guard.Verdict) []byte {
	if v.Decision == guard.Pass {
		return nil
	}
	return pretool.Reply(pretool.Stop(v), v.Message())
}

// Parse implements [hooks.Caller].
func (h Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := pretool.Parse(payload)
	switch {
	case err == nil && p.IsResult():
		return hooks.Event{Result: p.Result(h.Name(), p.Dir, env), Show: func([]string) []byte { return nil }}, nil
	case err != nil || p.Event != pretool.Before:
		return hooks.Event{}, err
	}
	c := p.Call(h.Name(), p.Dir, env)
	c.Background = p.Input.Get("isBackground").Bool()
	c.History = func(context.Context) (call.History, error) {
		return call.History{}, errors.New("sayso cannot read the human's messages in VS Code")
	}
	c.Actions, err = actions(c, pretool.NewArgs(p.Tool, p.Input))
	return hooks.Event{Call: c}, err
}

func actions(c *call.Call, args *pretool.Args) (all []call.Action, err error) {
	switch c.Tool {
	case "run_in_terminal", "runTerminalCommand", "send_to_terminal":
		c.Dir = "" // the terminal is wherever the last call left it
		return args.One(pretool.Command(args.Text("command"), ""))
	case "create_and_run_task":
		words := append([]string{args.Text("task.command")}, pretool.Parts(args.Get("task.args"))...)
		return args.One(pretool.Command(strings.Join(words, " "), ""))
	case "read_file":
		return args.One(call.Read{Path: args.Text("filePath")})
	case "create_file":
		return args.One(call.Write{Path: args.Text("filePath"), Content: args.Text("content")})
	case "insert_edit_into_file", "edit_notebook_file":
		return args.One(call.Edit{Path: args.Text("filePath")})
	case "replace_string_in_file":
		return args.One(edit(args, ""))
	case "multi_replace_string_in_file":
		for i := range args.Get("replacements").ForEach {
			all = append(all, edit(args, "replacements."+i.String()+"."))
		}
		return all, args.Err()
	case "apply_patch":
		return hooks.PatchActions(args.Get("input").Str)
	case "grep_search":
		return args.One(call.Search{Path: ".", Pattern: "(?i)" + args.Text("query"), Glob: args.Or("includePattern", "")})
	case "file_search", "list_dir", "create_directory", "get_errors", "get_terminal_output", "manage_todo_list", "runSubagent", "memory":
		return nil, nil
	}
	return args.One(args.Tool())
}

func edit(args *pretool.Args, prefix string) call.Edit {
	change := call.Replacement{Old: args.Text(prefix + "oldString"), New: args.Text(prefix + "newString")}
	return call.Edit{Path: args.Text(prefix + "filePath"), Replacements: []call.Replacement{change}}
}
