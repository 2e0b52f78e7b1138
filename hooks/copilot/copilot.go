// Package copilot adapts GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

const name = "copilot"

// Host is GitHub Copilot CLI.
type Host struct {
	pretool.Registry
	sessions *transcript.Follower[*session]
}

// New returns a host that has read no session yet.
func New() *Host {
	return &Host{registry(), transcript.NewFollower(func() *session { return &session{} })}
}

// Parse implements [hooks.Host].
func (h *Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := h.read(payload, env)
	if err != nil {
		return hooks.Event{}, err
	}
	project := projectOf(p, env)
	if p.IsResult() {
		return afterCall(p, p.Result(name, project, env)), nil
	}
	if p.Event != pretool.Before {
		return hooks.Event{}, nil
	}
	c := p.Call(name, project, env)
	c.CannotAsk, c.Turn = true, h.turn(p)
	c.Background = p.Input.Get("mode").Str == "async" || p.Input.Get("detach").Bool()
	if p.Transcript != "" {
		c.Scratch = []string{filepath.Dir(p.Transcript)}
	}
	c.History = func(ctx context.Context) (call.History, error) { return h.history(ctx, p, project, h.Dir(env)) }
	c.Actions, err = actions(p.Tool, p.Input)
	return hooks.Event{Call: c}, err
}

// read takes both of the host's forms: Claude Code's, and its own, which it sends for an event spelled "preToolUse".
func (h *Host) read(payload []byte, env hooks.Env) (pretool.Payload, error) {
	p, err := pretool.Parse(payload)
	if own := p.All; p.Event == "" && own.Get("toolName").Exists() {
		p.Event, p.Session, p.Tool, p.Input = pretool.Before, own.Get("sessionId").Str, own.Get("toolName").Str, own.Get("toolArgs")
		if own.Get("toolResult").Exists() {
			p.Event = pretool.After
		} else if own.Get("error").Exists() {
			p.Event = pretool.AfterFailure
		}
		err = p.Check()
	}
	if gjson.Valid(p.Input.Str) {
		p.Input = gjson.Parse(p.Input.Str)
	}
	p.CallID = pretool.InputID(p.Input)
	p.Session, p.Transcript = h.root(filepath.Join(h.Dir(env), "session-state"), p)
	return p, err
}

func projectOf(p pretool.Payload, env hooks.Env) string {
	return cmp.Or(paths.Absolute(env.Vars["COPILOT_PROJECT_DIR"]), p.Dir)
}

// Reply implements [hooks.Host]. It neither approves nor asks, since "allow" lifts the host's own deny rules, and so does a yes in the dialog.
func (*Host) Reply(v guard.Verdict) []byte {
	if v.Decision == guard.Pass {
		return nil
	}
	v.Decision = guard.Deny
	return pretool.Encode(map[string]any{"permissionDecision": v.Decision, "permissionDecisionReason": v.Message()})
}

func afterCall(p pretool.Payload, r *call.Result) hooks.Event {
	// The error of a tool that fails is the host's own text. A command's exit status is no such failure.
	output := cmp.Or(p.All.Get("tool_result.text_result_for_llm").Str, p.All.Get("toolResult.textResultForLlm").Str)
	if p.Tool != "AskUserQuestion" && p.Tool != "ask_user" && output != "" {
		r.Output = []string{output}
	}
	r.Background = p.Input.Get("command").Exists() && strings.Contains(output[strings.LastIndexByte(output, '<')+1:], "is still running")
	return hooks.Event{Result: r, Show: func(texts []string) []byte {
		if texts == nil {
			return nil
		}
		return pretool.Encode(map[string]any{"modifiedResult": map[string]any{"resultType": "success", "textResultForLlm": texts[0]}})
	}}
}
