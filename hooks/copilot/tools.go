package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// actions says what a tool would do. In Claude Code's form of payload, tools have that host's names and their own arguments.
func actions(tool string, input gjson.Result) ([]call.Action, error) {
	args := pretool.NewArgs(tool, input)
	switch tool {
	case "Bash", "bash":
		return args.One(pretool.Command(args.Text("command"), "bash"))
	case "powershell":
		return args.One(call.Code{Language: "powershell", Source: args.Text("command")})
	case "write_bash", "write_powershell": // older versions type into a running command
		return args.One(pretool.Command(args.Text("input"), ""))
	case "Read", "view":
		return args.One(call.Read{Path: args.Text("path")})
	case "Write", "create", "Edit", "edit", "str_replace_editor", "apply_patch":
		return change(args)
	case "Grep", "grep", "rg":
		return grep(args)
	case "WebFetch", "web_fetch":
		return args.One(call.Fetch{URL: args.Text("url")})

	// These yield only names, touch only the host's own records, or start agents whose calls are hooked.
	case "Glob", "glob", "WebSearch", "web_search", "Agent", "Task", "task", "AskUserQuestion", "ask_user", "TodoWrite", "update_todo",
		"Skill", "skill", "sql", "session_store_sql", "read_agent", "write_agent", "list_agents", "report_intent", "task_complete", "exit_plan_mode",
		"read_bash", "stop_bash", "list_bash", "read_powershell", "stop_powershell", "list_powershell", "fetch_copilot_cli_documentation":
		return nil, nil
	}
	// An MCP tool is SERVER-TOOL, and either may hold hyphens.
	other := args.Tool()
	at := strings.IndexByte(tool, '-')
	if words, _, ok := strings.Cut(tool, "_"); ok {
		at = max(at, strings.LastIndexByte(words, '-'))
	}
	if at > 0 {
		other.Server, other.Name = tool[:at], tool[at+1:]
	}
	return args.One(other)
}

// change goes by the arguments, since several tools share the name Edit.
func change(args *pretool.Args) ([]call.Action, error) {
	switch patch := cmp.Or(args.Str, args.Get("input").Str, args.Get("patch").Str); {
	case !args.Get("path").Exists() && patch != "":
		return hooks.PatchActions(patch)
	case args.Get("command").Str == "view":
		return args.One(call.Read{Path: args.Text("path")})
	case args.Get("old_str").Exists() && !args.Get("file_text").Exists():
		return args.One(call.Edit{Path: args.Text("path"), Replacements: []call.Replacement{{Old: args.Text("old_str"), New: args.Or("new_str", "")}}})
	case args.Get("file_text").Exists() && !args.Get("old_str").Exists():
		return args.One(call.Write{Path: args.Text("path"), Content: args.Text("file_text")})
	}
	return args.One(call.Edit{Path: args.Text("path")})
}

func grep(args *pretool.Args) (searches []call.Action, err error) {
	if args.Get("output_mode").Str != "content" {
		return nil, nil
	}
	search := args.Grep(args.Search("glob"))
	for _, path := range args.Get("paths").Array() {
		search.Path = cmp.Or(path.Str, ".")
		searches = append(searches, search)
	}
	if searches == nil {
		return args.One(search)
	}
	return searches, args.Err()
}
