// Package claude adapts Claude Code.
package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

const name = "claude"

// The events at which the guard learns what the human chose in dialogs.
const turnEnded, sessionEnded = "Stop", "SessionEnd"

// Host is Claude Code.
type Host struct {
	transcripts *transcript.Follower[*conversation]
}

// New returns a host that has read no transcript yet.
func New() *Host { return &Host{transcript.NewFollower(newConversation)} }

// Name implements [hooks.Host].
func (*Host) Name() string { return name }

// Parse implements [hooks.Host].
func (h *Host) Parse(payload []byte, env hooks.Env) (hooks.Event, error) {
	p, err := pretool.Parse(payload)
	// The host sets its variables itself, whatever a project's "env" block says.
	project := cmp.Or(paths.Absolute(env.Vars["CLAUDE_PROJECT_DIR"]), p.Dir)
	switch {
	case err != nil:
		return hooks.Event{}, err
	case p.Event == turnEnded || p.Event == sessionEnded:
		return hooks.Event{Answers: h.answers(p)}, nil
	case p.IsResult():
		return afterCall(p, p.Result(name, project, env)), nil
	case p.Event != pretool.Before:
		return hooks.Event{}, nil
	}
	c := env.NewCall(name)
	c.Project, c.Turn, c.Approvable = project, p.Prompt, isApprovable(p)
	c.Input = p.Input.Raw
	c.Background = p.Tool == "Monitor" || p.Input.Get("run_in_background").Bool()
	c.CannotAsk = env.Vars["CLAUDE_CODE_SESSION_ATTENDED"] == "0" && env.Vars["CLAUDE_CODE_ENTRYPOINT"] == "sdk-cli"
	c.AsksProgram = env.Vars["CLAUDE_CODE_ENTRYPOINT"] == "sdk-ts" || env.Vars["CLAUDE_CODE_ENTRYPOINT"] == "sdk-py"

	where := locate(env.Home, c.Project, p.Transcript)
	c.Moved = map[string]string{usualDir: where.config, usualDir + "/projects": filepath.Dir(where.store)}
	if err := describe(c, p, where); err != nil {
		return hooks.Event{}, err
	}
	for i, action := range c.Actions {
		if line, ok := action.(call.Shell); ok && p.Tool == "Bash" {
			line.Dialect = dialect(env.Vars, where)
			c.Actions[i] = line
		}
	}
	if tmp := paths.Absolute(cmp.Or(env.Vars["CLAUDE_CODE_TMPDIR"], env.Vars["TMPDIR"])); tmp != "" && p.Session != "" {
		c.Scratch = append(c.Scratch, where.scratchpad(tmp, p.Session))
	}
	if len(c.Actions) > 0 {
		c.Added = where.addedByUser()
	}
	var (
		once sync.Once
		seen record
	)
	read := func(ctx context.Context) record {
		once.Do(func() { seen = h.read(ctx, p, where) })
		return seen
	}
	c.AddedLater = func(ctx context.Context) []string { return read(ctx).added }
	c.History = func(ctx context.Context) (call.History, error) { return read(ctx).history, read(ctx).err }
	return hooks.Event{Call: c}, nil
}

// describe fills in what a call is, whether it is happening or was recorded.
func describe(c *call.Call, p pretool.Payload, where folders) (err error) {
	c.Conversation, c.ID, c.Tool, c.Dir = p.Session, p.CallID, p.Tool, p.Dir
	c.Actions, err = actions(p, where)
	c.Scratch = where.scratch(p.Input.Get("file_path").Str + p.Input.Get("command").Str)
	return err
}

// Reply implements [hooks.Host]. "allow" lifts the host's own prompt, so a mere pass is an empty reply.
func (*Host) Reply(v guard.Verdict) []byte {
	switch v.Decision {
	case guard.Pass:
		if v.Approved {
			return pretool.Reply("allow", "Approved by sayso.")
		}
		return nil
	case guard.Ask:
		return pretool.Reply(guard.Ask, v.Message())
	default:
		return pretool.Reply(guard.Deny, v.Message())
	}
}
