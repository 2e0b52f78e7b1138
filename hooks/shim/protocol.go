package shim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// Args are a tool's arguments as the model wrote them.
type Args = pretool.Args

// Parse implements [hooks.Host].
func (h Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	// The standard library's check also bounds the nesting; gjson's does not.
	if !json.Valid(payload) {
		return hooks.Event{}, errors.New("the shim's payload is not valid JSON")
	}
	fields := gjson.ParseBytes(payload).Map()
	switch event := fields["event"].Str; event {
	case "call":
		c, err := h.call(fields, env)
		return hooks.Event{Call: c}, err
	case "result":
		r := env.NewResult(h.ID)
		r.Conversation, r.ID, r.Tool = fields["conversation"].Str, fields["id"].Str, fields["tool"].Str
		r.Project, r.Dir, r.Failed = projectOf(fields), fields["dir"].Str, fields["failed"].Type == gjson.True
		r.Input = fields["arguments"].Raw
		if r.Tool != "ask_user_question" && r.Tool != "question" { // the human's own answer
			r.Output, r.Unread = pretool.ReadOutput(fields["output"]).Texts, fields["unread"].Type == gjson.True
		}
		return hooks.Event{Result: r, Show: show}, nil
	case "answer":
		return hooks.Event{Answers: []hooks.Answer{{
			Conversation: fields["conversation"].Str, CallID: fields["id"].Str, Yes: fields["yes"].Type == gjson.True, Waits: true,
		}}}, nil
	default:
		return hooks.Event{}, fmt.Errorf("the shim sent the unknown event %q; run `sayso install %s` to renew it", event, h.ID)
	}
}

// show writes null out too, since a shim withholds the output on any other reply.
func show(output []string) []byte { return pretool.Encode(map[string]any{"output": output}) }

func projectOf(fields map[string]gjson.Result) string {
	return cmp.Or(fields["project"].Str, fields["dir"].Str)
}

func (h Host) call(fields map[string]gjson.Result, env hooks.Env) (*call.Call, error) {
	c := env.NewCall(h.ID)
	c.Conversation, c.ID, c.Tool = fields["conversation"].Str, fields["id"].Str, fields["tool"].Str
	c.Dir, c.Project, c.Turn = fields["dir"].Str, projectOf(fields), fields["turn"].Str
	c.Input = fields["arguments"].Raw
	c.CannotAsk = fields["canAsk"].Type != gjson.True
	c.Key = cmp.Or(fields["key"].Str, c.Key)
	if c.Tool == "" {
		return nil, errors.New("the shim's payload names no tool")
	}
	for _, dir := range []string{c.Dir, c.Project} {
		if dir != "" && !filepath.IsAbs(dir) {
			return nil, fmt.Errorf("the folder %q in the shim's payload is not an absolute path", dir)
		}
	}

	r := Request{pretool.NewArgs(c.Tool, fields["arguments"]), fields["facts"], fields["history"], h.Folder.In(env.Home, env.Vars)}
	failure := fields["historyError"]
	c.History = func(ctx context.Context) (call.History, error) {
		switch {
		case failure.Exists():
			return call.History{}, errors.New(failure.Str)
		case r.Records.Exists():
			return h.History(ctx, c, r)
		default:
			return call.History{}, call.ErrHistoryWithheld
		}
	}

	if err := h.Describe(c, r); err != nil || r.Args.Err() != nil {
		return nil, cmp.Or(r.Args.Err(), err)
	}
	return c, nil
}

// Reply implements [hooks.Host]. A pass is written out too, since a shim treats an empty reply as a fault.
func (Host) Reply(v guard.Verdict) []byte {
	var reply struct {
		Decision guard.Decision `json:"decision"`
		Message  string         `json:"message,omitempty"`
		Declined string         `json:"declined,omitempty"`
	}
	switch {
	case v.NeedsHistory:
		reply.Decision = "history"
	case v.Decision == guard.Pass:
		reply.Decision = guard.Pass
	case v.Decision == guard.Ask:
		reply.Decision, reply.Message = guard.Ask, v.Message()
		reply.Declined = "sayso asked the human about this call, and they said no. Do not try it another way; ask them what they want instead."
	default:
		reply.Decision, reply.Message = guard.Deny, v.Message()
	}
	data, _ := json.Marshal(reply) // strings always encode
	return append(data, '\n')
}

// sample returns a function that builds the payload for a shell command in dir.
// All these hosts call their shell "bash".
func sample(dir string) func(command string) []byte {
	return func(command string) []byte {
		data, _ := json.Marshal(map[string]any{ // maps of strings always encode
			"event": "call", "conversation": hooks.Probe, "dir": dir,
			"tool": "bash", "arguments": map[string]string{"command": command},
		})
		return data
	}
}
