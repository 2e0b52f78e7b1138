package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// actions says what a tool would do, and moves the call to the folder that it names.
func actions(c *call.Call, p pretool.Payload) (all []call.Action, err error) {
	args := pretool.NewArgs(p.Tool, p.Input)
	file := func() string { return resolve(args.Text("file_path"), p.Dir) }
	if mcp := p.All.Get("mcp_context"); mcp.Exists() {
		return args.One(call.Tool{Server: mcp.Get("server_name").Str, Name: cmp.Or(mcp.Get("tool_name").Str, p.Tool), Arguments: json.RawMessage(p.Input.Raw)})
	}
	switch p.Tool {
	case shellTool:
		c.Dir = args.Folder("dir_path", p.Dir)
		return args.One(pretool.Command(args.Text("command"), "bash"))
	case "read_file":
		return args.One(call.Read{Path: file()})
	case "write_file":
		return args.One(call.Write{Path: file(), Content: args.Text("content")})
	case "replace":
		path, change := file(), call.Replacement{Old: args.Text("old_string"), New: args.Text("new_string"), All: args.Get("allow_multiple").Bool()}
		if change.Old != "" && !filepath.IsAbs(path) && !exists(p.Dir, path) {
			return nil, fmt.Errorf("there is no %s here, and the host would edit any file whose path ends so; give the whole path", path)
		}
		return args.One(call.Edit{Path: path, Replacements: []call.Replacement{change}})
	case "grep_search", "search_file_content":
		if args.Get("names_only").Bool() {
			return nil, nil
		}
		search := call.Search{Path: resolve(args.Or("dir_path", "."), p.Dir), Pattern: "(?i)" + args.Text("pattern"), Glob: args.Or("include_pattern", "")}
		// With few matches, the host adds up to this many lines unasked.
		search.Around = int(max(50, args.Get("context").Int(), args.Get("before").Int(), args.Get("after").Int()))
		if args.Get("fixed_strings").Bool() {
			search.Pattern = ""
		}
		return args.One(search)
	case "read_many_files":
		if !args.Get("include").Exists() {
			return nil, fmt.Errorf("the input of %s has no %q", p.Tool, "include")
		}
		for _, pattern := range args.Get("include").Array() {
			base, glob := splitPattern(pattern.Str)
			if glob == "" && !isDir(p.Dir, base) {
				all = append(all, call.Read{Path: base})
			} else {
				all = append(all, call.Search{Path: base, Glob: glob})
			}
		}
		return all, nil
	case "web_fetch":
		for word := range strings.FieldsSeq(args.Or("prompt", "") + " " + args.Or("url", "")) {
			if strings.Contains(word, "://") {
				all = append(all, call.Fetch{URL: word})
			}
		}
		return all, args.Err()

	// These yield only names, touch only the host's own records, or start agents whose calls are hooked.
	case "glob", "list_directory", "google_web_search", "write_todos", "update_topic", "enter_plan_mode", "exit_plan_mode", "ask_user",
		"activate_skill", "get_internal_docs", "invoke_agent", "complete_task", "list_background_processes", "read_background_output", "list_mcp_resources",
		"tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize":
		return nil, nil
	}
	return args.One(args.Tool())
}

// resolve reads a path as the host does, which forgives a model's "@", "file://" and "%20".
func resolve(path, dir string) string {
	path = strings.ReplaceAll(path, "\x00", "")
	if first, _, _ := strings.Cut(filepath.ToSlash(path), "/"); len(path) > 1 && path[0] == '@' && (first == "@" && !exists(dir, path) || !exists(dir, first)) {
		path = strings.TrimLeft(path[1:], `/\`)
	}
	path = strings.TrimPrefix(path, "file://")
	if decoded, err := url.PathUnescape(path); err == nil {
		return decoded
	}
	return path
}

func exists(dir, path string) bool {
	_, err := os.Stat(filepath.Join(dir, path))
	return err == nil
}

func isDir(dir, path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// splitPattern parts the folder before a pattern's first wildcard from the rest.
func splitPattern(pattern string) (base, glob string) {
	if !strings.ContainsAny(pattern, "*?[{") {
		return pattern, ""
	}
	return doublestar.SplitPattern(pattern)
}
