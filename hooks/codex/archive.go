package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// Transcripts implements [hooks.Archive].
func (*Host) Transcripts(setup hooks.Setup) []string {
	return transcript.Matching(userDir(setup.Home, setup.Vars), "{sessions,archived_sessions}/**/*.jsonl")
}

// Calls implements [hooks.Archive].
func (*Host) Calls(ctx context.Context, path, home string, each func(call.Call)) error {
	var (
		start  header
		added  []string
		branch string
		shell  = "sh"
		said   transcript.Recording
	)
	return transcript.Rows(ctx, path, func(line string) {
		item := gjson.Get(line, "payload")
		if start.dir == "" && item.Exists() {
			start, _ = readHeader(line) // any other row has no folder, or the same one
			added, branch = start.addedByHuman(home), item.Get("git.branch").Str
		}
		if item.Get("role").Str == "user" {
			shell = cmp.Or(between(item.Get("content").Raw, "shell"), shell)
		}
		if item.Get("type").Str == "message" && !start.subagent {
			said.Add(item.Get("role").Str, item.Get("content.0.text").Str)
		}
		if kind := item.Get("type").Str; kind != "function_call" && kind != "custom_tool_call" {
			return
		}
		c := call.Call{
			Host: name, Home: home, Conversation: start.session, ID: item.Get("call_id").Str, Tool: item.Get("name").Str,
			Project: start.dir, Dir: start.dir, Added: added, RecordedBranch: branch, History: said.History(),
		}
		arguments := gjson.Parse(item.Get("arguments").Str)
		if dir := arguments.Get("workdir").Str; filepath.IsAbs(dir) {
			c.Dir = dir
		} else if dir != "" {
			c.Dir = filepath.Join(start.dir, dir)
		}
		var err error
		if c.Actions, err = recordedActions(item, arguments, shell); err == nil && (arguments.Raw == "" || json.Valid([]byte(arguments.Raw))) {
			each(c)
		}
	})
}

// recordedActions is [actions] for a call as the model spelled it, which is not how the hook sees it.
func recordedActions(item, arguments gjson.Result, shell string) ([]call.Action, error) {
	switch tool := item.Get("name").Str; tool {
	case "exec_command", "shell_command", "shell":
		command := arguments.Get("cmd").Str + arguments.Get("command").Str
		if argv := arguments.Get("command"); argv.IsArray() {
			var words []string
			for _, word := range argv.Array() {
				words = append(words, word.Str)
			}
			command, shell = pretool.Quote(words...), "sh"
		}
		named, _ := languageOf(cmp.Or(arguments.Get("shell").Str, shell))
		return commandIn([]language{named}, command), nil
	case "apply_patch":
		return hooks.PatchActions(item.Get("input").Str + arguments.Get("input").Str)
	case "write_stdin", "exec": // no hook sees these
		return nil, nil
	default:
		if server := item.Get("namespace").Str; strings.HasPrefix(server, "mcp__") {
			tool = strings.TrimSuffix(server, "__") + "__" + tool
		}
		return actions(tool, arguments)
	}
}
