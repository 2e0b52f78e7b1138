// Package cursor adapts Cursor. It follows the maker's documentation, and has not been run in the host.
package cursor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/internal/paths"
)

const name = "cursor"

// The events that deliver the conversation.
const prompted, responded = "beforeSubmitPrompt", "afterAgentResponse"

// Host is Cursor.
type Host struct{ pretool.Registry }

// New returns the host.
func New() Host {
	return Host{pretool.Registry{Host: name, Shell: "Shell", Usual: ".cursor", File: "hooks.json", Entries: entries}}
}

func entries(argv []string, _ string) (all []pretool.Entry) {
	for _, event := range []string{"preToolUse", "postToolUse", "postToolUseFailure", prompted, responded} {
		all = append(all, pretool.Entry{Event: event, Flat: true, Type: "command", Command: pretool.Line(argv), Timeout: pretool.Timeout})
	}
	all[0].FailClosed = true
	return all
}

// Guarded implements [hooks.Importer]. The host reads its hooks again whenever they change.
func (h Host) Guarded(_ []byte, env hooks.Env) bool { return h.Works(env, "") }

// Parse implements [hooks.Host].
func (Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := read(payload)
	if err != nil {
		return hooks.Event{}, err
	}
	var roots []string
	for _, root := range p.All.Get("workspace_roots").Array() {
		if runtime.GOOS == "windows" {
			root.Str = strings.TrimPrefix(root.Str, "/") // "/C:/…"
		}
		if dir := paths.Absolute(root.Str); dir != "" {
			roots = append(roots, dir)
		}
	}
	project := cmp.Or(append(roots, p.Dir)...)
	p.Dir = cmp.Or(p.Dir, project)
	switch {
	case p.Event == prompted || p.Event == responded:
		// The reply to an error would not stop the prompt, and a history that lacks it reports that itself.
		_ = record(env.Home, p)
		return hooks.Event{}, nil
	case p.IsResult():
		return afterCall(p, p.Result(name, project, env)), nil
	case p.Event != pretool.Before:
		return hooks.Event{}, nil
	}
	c := p.Call(name, project, env)
	c.CannotAsk, c.Added, c.Background = true, roots, p.Input.Get("is_background").Bool()
	c.History = func(ctx context.Context) (call.History, error) { return history(ctx, env.Home, project, p) }
	c.Actions, err = actions(c, pretool.NewArgs(p.Tool, p.Input))
	return hooks.Event{Call: c}, err
}

// read also takes the events for one kind of tool, which sayso does not register but a user may.
func read(payload []byte) (pretool.Payload, error) {
	p, err := pretool.Parse(payload)
	switch p.Event {
	case "beforeShellExecution":
		p.Event, p.Tool, p.Input = pretool.Before, "Shell", p.All.Get("{command}")
	case "beforeReadFile":
		p.Event, p.Tool, p.Input = pretool.Before, "Read", p.All.Get("{file_path}")
	case "beforeMCPExecution":
		p.Event, p.Tool = pretool.Before, "MCP:"+p.Tool
	default:
		if err == nil && strings.HasPrefix(p.Event, "before") && p.Event != prompted && p.Event != "beforeTabFileRead" {
			return p, fmt.Errorf("sayso does not know the host's event %q", p.Event)
		}
	}
	if gjson.Valid(p.Input.Str) {
		p.Input = gjson.Parse(p.Input.Str)
	}
	if p.All.Exists() {
		err = p.Check()
	}
	return p, err
}

// Reply implements [hooks.Host]. The host takes silence for a failure, and runs a call that a hook asks about.
func (Host) Reply(v guard.Verdict) []byte {
	if v.Decision == guard.Pass {
		return pretool.Encode(map[string]any{"permission": "allow", "continue": true}) // the second is for a prompt
	}
	v.Decision = guard.Deny
	return pretool.Encode(map[string]any{"permission": "deny", "user_message": v.Message(), "agent_message": v.Message()})
}

// actions says what a tool would do, and moves the call to the folder that it names.
func actions(c *call.Call, args *pretool.Args) ([]call.Action, error) {
	file := func() string {
		if path := args.Get("path").Str; path != "" && !args.Get("file_path").Exists() {
			return paths.ExpandHome(path, c.Home)
		}
		return paths.ExpandHome(args.Text("file_path"), c.Home)
	}
	switch c.Tool {
	case "Shell":
		c.Dir = args.Folder("working_directory", args.Folder("cwd", c.Dir))
		return args.One(pretool.Command(args.Text("command"), ""))
	case "Read", "ReadFile":
		return args.One(call.Read{Path: file()})
	case "Write", "Edit", "StrReplace":
		if content := args.Get("content"); content.Type == gjson.String {
			return args.One(call.Write{Path: file(), Content: content.Str})
		}
		return args.One(call.Edit{Path: file()})
	case "ApplyPatch":
		return hooks.PatchActions(cmp.Or(args.Str, args.Get("patch").Str, args.Get("input").Str))
	case "Delete":
		return args.One(call.Delete{Path: file()})
	case "Grep":
		if mode := args.Get("output_mode").Str; mode == "files_with_matches" || mode == "count" {
			return nil, nil
		}
		return args.One(args.Grep(call.Search{Path: args.Or("file_path", args.Or("path", ".")), Pattern: args.Or("pattern", ""), Glob: args.Or("glob", "")}))
	case "WebFetch":
		return args.One(call.Fetch{URL: args.Text("url")})
	case "Task", "Glob", "WebSearch", "TodoWrite":
		return nil, nil
	}
	if tool, ok := strings.CutPrefix(c.Tool, "MCP:"); ok { // the event does not name the server
		return args.One(call.Tool{Server: "mcp", Name: tool, Arguments: json.RawMessage(args.Raw)})
	}
	return args.One(args.Tool())
}

// afterCall is the event for a result. Only an MCP tool's output can be replaced.
func afterCall(p pretool.Payload, r *call.Result) hooks.Event {
	var output pretool.Output
	if response := p.All.Get("tool_output"); strings.HasPrefix(p.Tool, "MCP:") {
		if gjson.Valid(response.Str) {
			response = gjson.Parse(response.Str)
		}
		output = pretool.ReadOutput(response)
		r.Output = output.Texts
	}
	return hooks.Event{Result: r, Show: func(texts []string) []byte {
		if texts == nil {
			return []byte("{}\n")
		}
		return pretool.Encode(map[string]any{"updated_mcp_tool_output": output.With(texts)})
	}}
}
