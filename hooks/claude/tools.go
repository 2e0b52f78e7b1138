package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// actions says what a tool would do.
func actions(p pretool.Payload, where folders) ([]call.Action, error) {
	var err error
	need := func(key string) string {
		text, missing := pretool.Text(p.Tool, p.Input, key)
		err = cmp.Or(err, missing)
		return text
	}
	optional := func(key string) string { return p.Input.Get(key).Str }

	var action call.Action
	switch p.Tool {
	case "Bash":
		action = call.Shell{Command: need("command")}
	case "Monitor":
		if optional("command") == "" && p.Input.Get("ws").Exists() {
			action = call.Fetch{URL: need("ws.url")}
		} else {
			action = call.Shell{Command: need("command")}
		}
	case "PowerShell":
		action = call.Code{Language: "powershell", Source: need("command")}
	case "Read":
		action = call.Read{Path: where.expand(need("file_path"))}
	case "Write":
		action = call.Write{Path: where.expand(need("file_path")), Content: need("content")}
	case "Edit":
		action = call.Edit{Path: where.expand(need("file_path")), Replacements: replacements(p.Input)}
	case "MultiEdit":
		action = call.Edit{Path: where.expand(need("file_path")), Replacements: replacements(p.Input.Get("edits").Array()...)}
	case "NotebookEdit":
		action = call.Edit{Path: where.expand(need("notebook_path"))}
	case "Grep":
		if optional("output_mode") != "content" {
			return nil, nil
		}
		action = pretool.NewArgs(p.Tool, p.Input).Grep(call.Search{Path: where.expand(cmp.Or(optional("path"), ".")), Pattern: need("pattern"), Glob: optional("glob")})
	case "WebFetch":
		action = call.Fetch{URL: need("url")}
	case "ExitWorktree":
		if !p.Input.Get("discard_changes").Bool() {
			return nil, nil
		}
		action = call.Shell{Command: "git worktree remove --force ."}
	case "Skill":
		return inlineCommands(optional("skill"), optional("args"), p.Dir, where)

	// These yield only names, touch only the host's own records, or start agents whose calls are hooked.
	case "Glob", "LSP", "WebSearch", "ToolSearch", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode",
		"EnterWorktree", "Agent", "Task", "Workflow", "SendMessage", "SendUserMessage", "PushNotification",
		"TeamCreate", "TeamDelete", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop",
		"BashOutput", "KillShell", "CronCreate", "CronDelete", "CronList", "ScheduleWakeup", "StructuredOutput",
		"ListMcpResourcesTool", "ReadMcpResourceDirTool", "RefreshMcpTools", "ReportFindings", "ReadNotifications",
		"WaitForMcpServers", "ListAgents", "ProposeGoal", "propose_skills", "ShowOnboardingRolePicker", "OfferChromeSetup":
		return nil, nil
	default:
		action = pretool.Tool(p.Tool, p.Input)
	}
	return []call.Action{action}, err
}

// isApprovable reports whether a tool does no more than its actions say. A skill also
// grants itself tools, and the host asks before a command may leave its sandbox.
func isApprovable(p pretool.Payload) bool {
	switch p.Tool {
	case "Bash":
		return !p.Input.Get("dangerouslyDisableSandbox").Bool()
	case "Read", "Grep", "Write", "Edit", "MultiEdit", "NotebookEdit", "WebFetch":
		return true
	}
	return strings.HasPrefix(p.Tool, "mcp__")
}

func replacements(edits ...gjson.Result) []call.Replacement {
	var all []call.Replacement
	for _, edit := range edits {
		all = append(all, call.Replacement{Old: edit.Get("old_string").Str, New: edit.Get("new_string").Str, All: edit.Get("replace_all").Bool()})
	}
	return all
}
