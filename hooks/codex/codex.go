// Package codex adapts the Codex CLI.
package codex

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

const name = "codex"

// Host is the Codex CLI.
type Host struct {
	rollouts *transcript.Follower[*rollout]
	headers  *lru.Cache[string, header] // by path; a rollout's first row never changes
}

// New returns a host that has read no rollout yet.
func New() *Host {
	headers, _ := lru.New[string, header](256) // fails only for a size below 1
	return &Host{transcript.NewFollower(newRollout), headers}
}

// Name implements [hooks.Host].
func (*Host) Name() string { return name }

// Parse implements [hooks.Host].
func (h *Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := pretool.Parse(payload)
	if err != nil || p.Event != pretool.Before && !p.IsResult() {
		return hooks.Event{}, err
	}
	// The model chooses the payload's cwd. The hook's own is the conversation's.
	start, _ := h.header(p.Transcript) // an ephemeral conversation has no rollout
	project := cmp.Or(start.dir, paths.Absolute(env.Vars["PWD"]), p.Dir)
	if p.IsResult() {
		return afterCall(p, p.Result(name, project, env)), nil
	}
	c := env.NewCall(name)
	c.Conversation, c.ID, c.Tool, c.Dir, c.Project, c.CannotAsk = p.Session, p.CallID, p.Tool, p.Dir, project, true
	c.Turn, c.Input = h.rootTurn(p), p.Input.Raw
	if p.Tool == "Bash" {
		var command string
		command, err = pretool.Text(p.Tool, p.Input, "command")
		c.Actions = commandIn(h.languages(p, env), command)
	} else {
		c.Actions, err = actions(p.Tool, p.Input)
	}
	if err != nil {
		return hooks.Event{}, err
	}
	c.AddedLater = func(context.Context) []string { return start.addedByHuman(env.Home) }
	c.Scratch = []string{filepath.Join(configDir(env.Home), "memories")}
	c.History = func(ctx context.Context) (call.History, error) { return h.history(ctx, p) }
	return hooks.Event{Call: c}, nil
}

// Reply implements [hooks.Host]. Codex runs a call that a hook asks about, and takes "allow" for a failure.
func (*Host) Reply(v guard.Verdict) []byte {
	if v.Decision == guard.Pass {
		return nil
	}
	v.Decision = guard.Deny
	return pretool.Reply(guard.Deny, v.Message())
}

// actions says what a tool other than the shell would do.
func actions(tool string, input gjson.Result) ([]call.Action, error) {
	// The hook gets a namespace joined to the front of the name.
	switch strings.TrimPrefix(strings.TrimPrefix(tool, "multi_agent_v1"), "collaboration") {
	case "apply_patch":
		return hooks.PatchActions(input.Get("command").Str)
	case "view_image":
		path, err := pretool.Text(tool, input, "path")
		return []call.Action{call.Read{Path: path}}, err

	// These touch only the host's own records, or steer agents whose calls are hooked.
	case "update_plan", "request_user_input", "request_permissions", "tool_search", "web_search", "list_agent_models",
		"create_goal", "get_goal", "update_goal", "spawn_agent", "send_input", "send_message", "followup_task",
		"wait", "wait_agent", "list_agents", "resume_agent", "interrupt_agent", "close_agent",
		"request_user_input_async", "send_message_to_user_async", "get_context_remaining", "new_context",
		"wait_for_environment", "environment_info", "list_available_plugins_to_install":
		return nil, nil
	default:
		return []call.Action{pretool.Tool(tool, input)}, nil
	}
}
