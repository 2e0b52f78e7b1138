// Package pretool is the hook protocol that Claude Code made and other hosts adopted, each with changes:
// the payload, the reply, and the "hooks" object of a settings file.
package pretool

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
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
	AfterFailure = "PostToolUseFailure"
)

// Payload is what a host writes to a hook's standard input.
type Payload struct {
	Event, Session, Transcript, Dir string
	Prompt, Agent                   string
	Tool, CallID, OuterID           string
	Input, Response                 gjson.Result
	Took                            time.Duration

	// All is the whole payload, for the fields that only one host has.
	All gjson.Result
}

// Parse reads a payload, and checks that a tool call has what judgement needs.
func Parse(data []byte) (Payload, error) {
	var p Payload
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // Cursor sends one on Windows
	// The standard library's check also bounds the nesting; gjson's does not.
	if !json.Valid(data) {
		return p, errors.New("the host's payload is not valid JSON")
	}
	p.All = gjson.ParseBytes(data)
	for key, value := range p.All.ForEach {
		switch key.Str {
		case "hook_event_name":
			p.Event = usualName(value.Str)
		case "session_id", "conversation_id":
			p.Session = value.Str
		case "transcript_path":
			p.Transcript = value.Str
		case "cwd":
			p.Dir = value.Str
		case "prompt_id", "turn_id", "generation_id":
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
		case "duration_ms", "duration":
			p.Took = time.Duration(max(value.Int(), 1)) * time.Millisecond
		}
	}
	return p, p.Check()
}

func usualName(event string) string {
	switch event {
	case "BeforeTool", "preToolUse":
		return Before
	case "AfterTool", "postToolUse":
		return After
	case "postToolUseFailure":
		return AfterFailure
	}
	return event
}

// Check says what keeps a payload from being judged or ignored.
func (p Payload) Check() error {
	switch {
	case p.Event == "":
		return errors.New("the host's payload has no hook_event_name")
	case p.Event == Before && p.Tool == "":
		return errors.New("the host's payload has no tool_name")
	case p.Event == Before && p.Dir != "" && !filepath.IsAbs(p.Dir):
		return errors.New("the cwd in the host's payload is not an absolute path")
	case p.Event != Before && !p.IsResult() && p.Tool != "" && p.Event != "PermissionRequest" && p.Event != "PermissionDenied":
		return fmt.Errorf("the host's event %q names a tool, and sayso does not know it", p.Event)
	}
	return nil
}

// InputID stands for a call in a host that gives it no id. The same arguments come again with its result.
func InputID(input gjson.Result) string {
	sum := sha256.Sum256([]byte(input.Raw))
	return hex.EncodeToString(sum[:8])
}

// Call is what a payload before a call reports, without the actions.
func (p Payload) Call(host, project string, env hooks.Env) *call.Call {
	c := env.NewCall(host)
	c.Conversation, c.ID, c.Turn, c.Tool, c.Input, c.Project, c.Dir = p.Session, p.CallID, p.Prompt, p.Tool, p.Input.Raw, project, p.Dir
	return c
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

// Stop is the decision for a verdict that is no pass.
func Stop(v guard.Verdict) guard.Decision {
	if v.Decision == guard.Ask {
		return guard.Ask
	}
	return guard.Deny
}

// sample returns a function that builds the payload for a shell command in dir.
func sample(event, tool, dir string) func(command string) []byte {
	return func(command string) []byte {
		return Encode(map[string]any{
			"hook_event_name": event, "session_id": hooks.Probe, "cwd": dir,
			"tool_name": tool, "tool_input": map[string]any{"command": command},
		})
	}
}

// Encode writes a reply.
func Encode(value map[string]any) []byte {
	data, _ := json.Marshal(value) // strings and valid JSON always encode
	return append(data, '\n')
}
