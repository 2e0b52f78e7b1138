package qwen

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/paths"
)

// actions says what a tool would do, and moves the call to the folder that it names.
// The hook gets a file's path as the host has read it, and the tool inside a tool_call.
func actions(c *call.Call, tool string, input gjson.Result) ([]call.Action, error) {
	args := pretool.NewArgs(tool, input)
	switch tool {
	case shellTool, "monitor":
		c.Dir = args.Folder("directory", c.Dir)
		return args.One(command(args.Text("command"), runtime.GOOS, c.Variables))
	case "read_file", "zoom_image":
		return args.One(call.Read{Path: args.Text("file_path")})
	case "write_file":
		return args.One(call.Write{Path: args.Text("file_path"), Content: args.Text("content")})
	case "edit":
		change := call.Replacement{Old: args.Text("old_string"), New: args.Text("new_string"), All: args.Get("replace_all").Bool()}
		return args.One(call.Edit{Path: args.Text("file_path"), Replacements: []call.Replacement{change}})
	case "notebook_edit":
		return args.One(call.Edit{Path: args.Text("notebook_path")})
	case "grep_search":
		search := args.Search("glob")
		search.Path, search.Pattern = paths.ExpandHome(search.Path, c.Home), "(?i)"+search.Pattern
		return args.One(search)
	case "web_fetch":
		return args.One(call.Fetch{URL: args.Text("url")})
	case "exit_worktree":
		if !args.Get("discard_changes").Bool() {
			return nil, nil
		}
		return args.One(call.Shell{Command: "git worktree remove --force " + pretool.Quote(usualDir+"/worktrees/"+args.Text("name"))})
	case "tool_call":
		if inner := args.Text("name"); inner != tool {
			return actions(c, inner, args.Get("arguments"))
		}

	// These yield only names, touch only the host's own records, or start agents and scripts whose calls are hooked.
	case "glob", "list_directory", "lsp", "web_search", "tool_search", "todo_write", "save_memory", "skill", "ask_user_question",
		"enter_plan_mode", "exit_plan_mode", "enter_worktree", "agent", "list_agents", "send_message", "workflow", "exec",
		"task_create", "task_update", "task_list", "task_stop", "team_create", "team_delete", "team_plan_approval", "request_shutdown",
		"cron_create", "cron_list", "cron_delete", "loop_wakeup", "get_goal", "update_goal", "propose_goal",
		"structured_output", "record_artifact", "record_source", "report_findings", "display_image":
		return nil, nil
	}
	return args.One(args.Tool())
}

// command runs a line in the shell that the host would choose.
func command(line, system string, vars map[string]string) call.Action {
	msys, term, shell := vars["MSYSTEM"], vars["TERM"], strings.ToLower(cmp.Or(vars["ComSpec"], vars["COMSPEC"]))
	switch {
	case system != "windows", strings.HasPrefix(msys, "MINGW"), strings.HasPrefix(msys, "MSYS"), strings.Contains(term, "msys"), strings.Contains(term, "cygwin"):
		return call.Shell{Command: line, Dialect: "bash"}
	case strings.HasSuffix(shell, "powershell.exe"), strings.HasSuffix(shell, "pwsh.exe"):
		return call.Code{Language: "powershell", Source: line}
	}
	return call.Code{Language: "cmd", Source: line}
}
