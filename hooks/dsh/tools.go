package dsh

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/shim"
	"github.com/sayso-guard/sayso/internal/paths"
)

func describe(c *call.Call, r shim.Request) (err error) {
	c.Background = r.Args.Get("run_in_background").Bool() || c.Tool == "terminal_send" || c.Tool == "cordis_define"
	switch c.Tool {
	case "bash", "pwsh":
		c.Dir = r.Args.Workdir(c.Dir)
		// The persistent shell has the same name and takes no folder. It is wherever the last call left it.
		if parameters := shim.Texts(r.Facts.Get("parameters")); len(parameters) > 0 && !slices.Contains(parameters, "workdir") {
			c.Dir = ""
		}
	case "terminal_send":
		c.Dir = ""
	case "capability_resolve", "capability_decide", "plugin_review", "plugin_install", "plugin_remove":
		if r.Facts.Get("asksItself").Bool() { // Capability Evolution's own, which put each change to the human
			return nil
		}
	case "run_code", "workflow", "cordis_define": // run inside DSH, which may have started far from the session's folder
		c.Dir = paths.Absolute(r.Facts.Get("processDir").Str)
	}
	c.Actions, err = actions(c.Tool, r.Args)
	return err
}

// IsBuiltin reports whether a tool is one of DSH's own.
func IsBuiltin(tool string) bool {
	does, _ := actions(tool, &shim.Args{}) // a tool that finds fault with its arguments is known
	return !slices.ContainsFunc(does, func(action call.Action) bool {
		_, unknown := action.(call.Tool)
		return unknown
	})
}

func actions(tool string, args *shim.Args) ([]call.Action, error) {
	switch tool {
	case "bash":
		return one(call.Shell{Command: args.Text("command"), Dialect: "bash"})
	case "terminal_send":
		return one(call.Shell{Command: args.Text("text")})
	case "pwsh":
		return one(call.Code{Language: "powershell", Source: args.Text("command")})
	case "read", "read_image":
		return one(call.Read{Path: args.Text("file_path")})
	case "write":
		return one(call.Write{Path: args.Text("file_path"), Content: args.Text("content")})
	case "edit":
		change := call.Replacement{Old: args.Text("old_string"), New: args.Text("new_string"), All: args.Get("replace_all").Bool()}
		return one(call.Edit{Path: args.Text("file_path"), Replacements: []call.Replacement{change}})
	case "str_replace_editor":
		return editor(args)
	case "apply_patch":
		return hooks.PatchActions(patchText(args))
	case "grep":
		search := args.Search("include")
		search.SkipsHidden = true
		return one(search)
	case "web_fetch":
		return one(call.Fetch{URL: args.Text("url")})

	// None of these is confined: each can reach all that Node can.
	case "run_code":
		return one(javascript(args.Text("code")))
	case "workflow":
		return one(javascript(args.Text("script")))
	case "cordis_define": // cordis_run starts the code later, but carries only ids
		return []call.Action{javascript(args.Or("code.host", "")), javascript(args.Or("code.client", ""))}, nil

	case "glob", "web_search", "skill", "todo_write", "ask_user_question", "exit_plan_mode", "working_directory",
		"job_list", "job_output", "job_kill", "get_goal", "create_goal", "update_goal",
		"schedule_create", "schedule_list", "schedule_delete",
		"subagent", "subagent_fork", "ralph", "send_message", "interrupt_agent", "list_agents", "report",
		"cordis_inspect_list", "cordis_inspect_query", "cordis_inspect_self", "cordis_run", "cordis_stop", "cordis_undefine":
		return nil, nil
	default:
		return one(args.Tool())
	}
}

func editor(args *shim.Args) ([]call.Action, error) {
	switch command, path := args.Text("command"), args.Text("path"); command {
	case "view":
		return one(call.Read{Path: path})
	case "create":
		return one(call.Write{Path: path, Content: args.Text("file_text")})
	case "str_replace":
		return one(call.Edit{Path: path, Replacements: []call.Replacement{{Old: args.Text("old_str"), New: args.Or("new_str", "")}}})
	case "insert":
		return one(call.Edit{Path: path})
	default:
		return nil, fmt.Errorf("str_replace_editor has no command %q", command)
	}
}

// patchText joins every text argument, because the name of the one that holds the patch is not published.
func patchText(args *shim.Args) string {
	return strings.Join(shim.Texts(args.Get("@values")), "\n")
}

func javascript(source string) call.Code { return call.Code{Language: "javascript", Source: source} }

func one(action call.Action) ([]call.Action, error) { return []call.Action{action}, nil }
