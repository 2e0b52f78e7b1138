// Package qwen adapts Qwen Code.
package qwen

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

const name, usualDir, shellTool = "qwen", ".qwen", "run_shell_command"

// Host is Qwen Code.
type Host struct {
	pretool.Registry
	chats *transcript.Follower[*chat]
}

// New returns a host that has read no transcript yet.
func New() *Host { return &Host{registry(), transcript.NewFollower(newChat)} }

// Parse implements [hooks.Host].
func (h *Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := pretool.Parse(payload)
	if err != nil {
		return hooks.Event{}, err
	}
	p.CallID = cmp.Or(p.All.Get("tool_call_id").Str, p.CallID) // as in the transcript
	if p.IsResult() {
		return afterCall(p, p.Result(name, p.Dir, env)), nil
	}
	var event hooks.Event
	project := p.Dir
	// The payload's prompt_id is often missing, and comes again in a resumed conversation.
	behind := false
	_ = h.chats.Read(context.Background(), p.Transcript, func(t *chat) { // History reports the error
		p.Prompt, project, event.Answers = t.Turn(), cmp.Or(t.project, p.Dir), hooks.Refusals(p.Session, t.Refused())
		behind = t.idle && p.Agent == "" && !t.pending[p.CallID]
	})
	if p.Event != pretool.Before {
		return event, nil
	}
	if behind { // the call has overtaken the row of its prompt
		_ = h.chats.Await(context.Background(), p.Transcript, func(t *chat) bool {
			p.Prompt = t.Turn()
			return !t.idle
		})
	}
	c, dir := p.Call(name, project, env), h.Dir(env)
	c.Scratch = []string{filepath.Join(dir, "plans"), filepath.Join(dir, "memories"), filepath.Join(dir, "tmp")}
	if chats := filepath.Dir(paths.Absolute(p.Transcript)); filepath.Base(chats) == "chats" { // projects/SLUG/chats, which can be moved alone
		c.Scratch = append(c.Scratch, filepath.Join(chats, "..", "memory"))
		c.Moved = map[string]string{usualDir + "/projects": filepath.Join(chats, "..", "..")}
	}
	// Only the terminal's UI has this socket. Elsewhere, and in the background, an ask would be a denial without a code.
	c.CannotAsk = env.Vars["QWEN_CODE_MESSAGING_SOCKET"] == "" || p.Agent != ""
	c.Background = p.Tool == "monitor" || p.Input.Get("is_background").Bool()
	c.AddedLater = func(context.Context) []string { return pretool.Included(h.Path(env), env.Home) }
	c.History = func(ctx context.Context) (call.History, error) { return h.history(ctx, p, project, dir) }
	c.Actions, err = actions(c, p.Tool, p.Input)
	event.Call = c
	return event, err
}

// history waits for the call's own row, which comes after every word that led to it. A subagent's is in another file.
func (h *Host) history(ctx context.Context, p pretool.Payload, project, dir string) (history call.History, err error) {
	err = h.chats.Await(ctx, p.Transcript, func(t *chat) bool {
		history = t.History([]string{filepath.Join(project, usualDir), dir},
			filepath.Join(dir, "QWEN.md"), filepath.Join(project, "QWEN.md"), filepath.Join(project, "AGENTS.md"))
		return p.Agent != "" || t.pending[p.CallID]
	})
	if err == nil && len(history.Messages) == 0 {
		err = errors.New("the transcript holds no message that is marked as the human's")
	}
	return history, err
}

// Reply implements [hooks.Host]. It never approves, since the host has asked its own question before the hook runs.
func (*Host) Reply(v guard.Verdict) []byte {
	if v.Decision == guard.Pass {
		return nil
	}
	// A later hook's "allow" replaces the decision. Only then does the host look at "continue", and stop the call.
	return pretool.Encode(map[string]any{"continue": false, "stopReason": v.Message(), "hookSpecificOutput": map[string]any{
		"hookEventName": pretool.Before, "permissionDecision": pretool.Stop(v), "permissionDecisionReason": v.Message(),
	}})
}

// afterCall is the event for a result. When a hook says not to continue, the model gets its reason in the place of the output.
func afterCall(p pretool.Payload, r *call.Result) hooks.Event {
	output := p.Response.Get("llmContent")
	if r.Failed {
		output = p.Response
	}
	if p.Tool != "ask_user_question" {
		r.Output, r.Unread = pretool.Parts(output), !p.Response.Exists()
	}
	first, _, _ := strings.Cut(output.Str, "\n")
	r.Background = p.Tool == shellTool && !strings.HasPrefix(first, "Command: ") && strings.Contains(first, "promoted to background")
	return hooks.Event{Result: r, Show: func(texts []string) []byte {
		switch {
		case texts == nil:
			return nil
		case r.Failed:
			return pretool.Unhidden("Qwen Code", texts)
		}
		return pretool.Encode(map[string]any{"continue": false, "stopReason": pretool.Instead(texts)})
	}}
}
