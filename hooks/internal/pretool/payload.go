// Package pretool is the hook protocol that Claude Code made and Codex adopted:
// the payload, the reply, and the "hooks" object of a settings file.
package pretool

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
)

// The events around a tool call.
const (
	Before       = "PreToolUse"
	After        = "PostToolUse"
	AfterFailure = "PostToolUseFailure" // Claude Code only
)

// Payload is what a host writes to a hook's standard input.
type Payload struct {
	Event, Session, Transcript, Dir string
	Prompt, Agent                   string
	Tool, CallID, OuterID           string
	Input, Response                 gjson.Result
	Took                            time.Duration
}

// Parse reads a payload, and checks that a tool call has what judgement needs.
func Parse(data []byte) (Payload, error) {
	var p Payload
	// The standard library's check also bounds the nesting; gjson's does not.
	if !json.Valid(data) {
		return p, errors.New("the host's payload is not valid JSON")
	}
	for key, value := range gjson.ParseBytes(data).ForEach {
		switch key.Str {
		case "hook_event_name":
			p.Event = value.Str
		case "session_id":
			p.Session = value.Str
		case "transcript_path":
			p.Transcript = value.Str
		case "cwd":
			p.Dir = value.Str
		case "prompt_id", "turn_id":
			p.Prompt = value.Str
		case "agent_id":
			p.Agent = value.Str
		case "tool_name":
			p.Tool = value.Str
		case "tool_use_id":
			p.CallID = value.Str
		case "tool_input":
			p.Input = value
		case "parent_tool_use_id":
			p.OuterID = value.Str
		case "tool_response", "error":
			p.Response = value
		case "duration_ms":
			p.Took = time.Duration(max(value.Int(), 1)) * time.Millisecond
		}
	}
	switch {
	case p.Event == "":
		return p, errors.New("the host's payload has no hook_event_name")
	case p.Event == Before && p.Tool == "":
		return p, errors.New("the host's payload has no tool_name")
	case p.Event == Before && p.Dir != "" && !filepath.IsAbs(p.Dir):
		return p, errors.New("the cwd in the host's payload is not an absolute path")
	}
	return p, nil
}

// IsResult reports whether the payload comes after a tool call.
func (p Payload) IsResult() bool { return p.Event == After || p.Event == AfterFailure }

// Result is what such a payload reports, without the output.
func (p Payload) Result(host, project string, env hooks.Env) *call.Result {
	r := env.NewResult(host)
	r.Conversation, r.ID, r.Tool, r.Project, r.Dir, r.Failed = p.Session, p.CallID, p.Tool, project, p.Dir, p.Event == AfterFailure
	r.Took = p.Took
	r.Input = p.Input.Raw
	return r
}

// Text returns an argument that the tool cannot do without.
func Text(tool string, input gjson.Result, key string) (string, error) {
	value := input.Get(key)
	if value.Type != gjson.String {
		return "", fmt.Errorf("the input of %s has no text in %q", tool, key)
	}
	return value.Str, nil
}

// Tool describes a call to an MCP tool, or to one that the adapter does not know.
func Tool(name string, input gjson.Result) call.Tool {
	tool := call.Tool{Name: name, Arguments: json.RawMessage(input.Raw)}
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		if server, name, ok := strings.Cut(rest, "__"); ok {
			tool.Server, tool.Name = server, name
		}
	}
	return tool
}

// Reply gives the decision "allow", "ask" or "deny".
func Reply(decision guard.Decision, reason string) []byte {
	return Encode(map[string]any{"hookSpecificOutput": map[string]any{
		"hookEventName":            Before,
		"permissionDecision":       decision,
		"permissionDecisionReason": reason,
	}})
}

// sample returns a function that builds the payload for a shell command in dir.
func sample(dir string) func(command string) []byte {
	return func(command string) []byte {
		return Encode(map[string]any{
			"hook_event_name": Before, "session_id": hooks.Probe, "cwd": dir,
			"tool_name": "Bash", "tool_input": map[string]any{"command": command},
		})
	}
}

// Encode writes a reply.
func Encode(value map[string]any) []byte {
	data, _ := json.Marshal(value) // strings and valid JSON always encode
	return append(data, '\n')
}
