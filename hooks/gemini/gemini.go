// Package gemini adapts Gemini CLI.
package gemini

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

const name, usualDir, shellTool = "gemini", ".gemini", "run_shell_command"

// Host is Gemini CLI.
type Host struct {
	pretool.Registry
	chats *transcript.Follower[*chat]
}

// New returns a host that has read no transcript yet.
func New() *Host { return &Host{registry(), transcript.NewFollower(newChat)} }

// Parse implements [hooks.Host].
func (h *Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := pretool.Parse(payload)
	if err != nil || p.Event != pretool.Before && !p.IsResult() {
		return hooks.Event{}, err
	}
	p.CallID = pretool.InputID(p.Input)
	if p.IsResult() {
		return afterCall(p, p.Result(name, p.Dir, env)), nil
	}
	c, dir := p.Call(name, p.Dir, env), h.Dir(env)
	// A project's .env can set variables, but not move the transcript: DIR/tmp/PROJECT/chats/FILE.
	if chats := filepath.Dir(paths.Absolute(p.Transcript)); filepath.Base(chats) == "chats" {
		c.Scratch, dir = []string{filepath.Dir(chats)}, filepath.Join(chats, "..", "..", "..")
		c.Moved = map[string]string{usualDir: dir}
	}
	c.CannotAsk, c.Background = true, p.Input.Get("is_background").Bool()
	_ = h.chats.Read(context.Background(), p.Transcript, func(t *chat) { c.Turn = t.Turn() }) // History reports the error
	c.AddedLater = func(context.Context) []string { return pretool.Included(filepath.Join(dir, h.File), env.Home) }
	c.History = func(ctx context.Context) (history call.History, err error) {
		err = h.chats.Read(ctx, p.Transcript, func(t *chat) {
			history = t.History([]string{filepath.Join(p.Dir, usualDir), dir}, filepath.Join(dir, "GEMINI.md"), filepath.Join(p.Dir, "GEMINI.md"))
		})
		return history, err
	}
	c.Actions, err = actions(c, p)
	return hooks.Event{Call: c}, err
}

// Reply implements [hooks.Host]. It never asks: without a terminal the host would
// wait for ever, and with one the dialog would take the place of the host's own denial.
func (*Host) Reply(v guard.Verdict) []byte {
	if v.Decision == guard.Pass {
		return nil
	}
	v.Decision = guard.Deny
	return deny(v.Message())
}

func deny(reason string) []byte {
	return pretool.Encode(map[string]any{"decision": "deny", "reason": reason})
}

// afterCall is the event for a result. The model gets the reason of a denial in the place of the output.
func afterCall(p pretool.Payload, r *call.Result) hooks.Event {
	failure := p.Response.Get("error.message")
	if r.Failed = failure.Exists(); p.Tool != "ask_user" {
		r.Output = slices.Compact(append(pretool.Parts(p.Response.Get("llmContent")), pretool.Parts(failure)...))
	}
	r.Background = p.Tool == shellTool && strings.HasPrefix(p.Response.Get("returnDisplay").Str, "Command moved to background")
	return hooks.Event{Result: r, Show: func(texts []string) []byte {
		if texts == nil {
			return nil
		}
		return deny(pretool.Instead(texts))
	}}
}
