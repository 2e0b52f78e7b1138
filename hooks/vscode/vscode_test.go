package vscode

import (
	"fmt"
	"testing"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/internal/hosttest"
)

func TestTools(t *testing.T) {
	payload := func(tool, input string) string {
		return fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":"/p","tool_name":%q,"tool_input":%s}`, tool, input)
	}
	edit := func(path string) call.Edit {
		return call.Edit{Path: path, Replacements: []call.Replacement{{Old: "x", New: "y"}}}
	}
	const change = `"oldString":"x","newString":"y"`
	hosttest.Tools(t, Host{}, payload, map[[2]string][]call.Action{
		{"create_and_run_task", `{"task":{"command":"git","args":["push"]}}`}:                                                    {call.Shell{Command: "git push"}},
		{"read_file", `{"filePath":"/a"}`}:                                                                                       {call.Read{Path: "/a"}},
		{"create_file", `{"filePath":"/a","content":"x"}`}:                                                                       {call.Write{Path: "/a", Content: "x"}},
		{"multi_replace_string_in_file", `{"replacements":[{"filePath":"/a",` + change + `},{"filePath":"/b",` + change + `}]}`}: {edit("/a"), edit("/b")},
		{"apply_patch", `{"input":"*** Begin Patch\n*** Delete File: /a\n*** End Patch"}`}:                                       {call.Delete{Path: "/a"}},
	})
}
