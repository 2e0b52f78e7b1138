package copilot

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// session is what is kept of an events.jsonl, which holds the subagents' rows too.
type session struct {
	transcript.Thread
	loaded time.Time // when the running host read its hooks
	hooked time.Time // when it last started one
	idle   bool      // the latest turn on record is over
	agents []string
}

// Add implements [transcript.Index].
func (s *session) Add(line string) {
	row := gjson.Parse(line)
	switch data := row.Get("data"); row.Get("type").Str {
	case "session.start":
		s.Began, s.loaded = row.Get("timestamp").Time(), row.Get("timestamp").Time()
	case "session.resume":
		s.loaded = row.Get("timestamp").Time()
	case "hook.start":
		s.hooked = row.Get("timestamp").Time()
	case "user.message":
		switch agent := row.Get("agentId").Str; {
		case agent != "":
			s.agents = append(s.agents, strings.Clone(agent))
		case !gjson.Valid(line):
			s.Now().AddStanding(strings.Clone(data.Get("content").Str))
		case data.Get("source").Str == "" && !data.Get("isAutopilotContinuation").Bool():
			s.Prompt(row.Get("id").Str, data.Get("content").Str)
			s.idle = false
		}
	case "assistant.message":
		if !row.Get("agentId").Exists() {
			s.Now().AgentSaid(data.Get("content").Str)
			s.idle = len(data.Get("toolRequests").Array()) == 0
		}
	case "skill.invoked":
		if data.Get("trigger").Str == "user-invoked" {
			s.Now().Adopt(data.Get("content").Str, strings.Clone(data.Get("path").Str))
		}
	case "human_response.recorded":
		if answer := data.Get("response"); data.Get("actor").Str == "human_response" && answer.Get("responseKind").Str == "ask_user" {
			s.Now().HumanAnswered(row.Get("id").Str, answer.Get("message").Str, pretool.ReadOutput(answer.Get("content")).Texts...)
		}
	case "session.snapshot_rewind": // the host usually writes the file anew instead
		s.Rewind(data.Get("upToEventId").Str)
	}
}

// root finds the root session and its file. A subagent has an id of its own, and names only its parent.
func (h *Host) root(store string, p pretool.Payload) (id, file string) {
	parent := cmp.Or(p.All.Get("parent_agent_id").Str, p.All.Get("parentAgentId").Str)
	if id = cmp.Or(parent, p.Session); !filepath.IsLocal(id) || id != filepath.Base(id) || id == "." {
		return id, ""
	}
	if _, err := os.Stat(filepath.Join(store, id)); err != nil && parent != "" {
		root := h.sessionOf(store, parent, false)
		if root == "" { // the host may not yet have written the parent's row
			root = h.sessionOf(store, parent, true)
		}
		id = cmp.Or(root, id)
	}
	return id, filepath.Join(store, id, "events.jsonl")
}

// sessionOf finds the running session that started a subagent.
func (h *Host) sessionOf(store, agent string, waits bool) string {
	for _, lock := range transcript.Matching(store, "*/inuse.*.lock") {
		found := false
		_ = h.sessions.Await(context.Background(), filepath.Join(filepath.Dir(lock), "events.jsonl"), func(s *session) bool { // unreadable, it is not the one
			found = slices.Contains(s.agents, agent)
			return found || !waits
		})
		if found {
			return filepath.Base(filepath.Dir(lock))
		}
	}
	return ""
}

// turn goes by what the host has written so far. It waits only when a call has overtaken the row of its prompt.
// Without a file there is no turn, and history tells why.
func (h *Host) turn(p pretool.Payload) (id string) {
	behind := false
	read := func(s *session) bool {
		id, behind = s.Turn(), s.idle && s.hooked.Before(sentAt(p))
		return !behind
	}
	if _ = h.sessions.Read(context.Background(), p.Transcript, func(s *session) { read(s) }); behind {
		_ = h.sessions.Await(context.Background(), p.Transcript, read)
	}
	return id
}

// history waits for the row of this very hook, which comes after every word that led to the call.
func (h *Host) history(ctx context.Context, p pretool.Payload, project, dir string) (history call.History, err error) {
	sent, caughtUp := sentAt(p), false
	err = h.sessions.Await(ctx, p.Transcript, func(s *session) bool {
		if caughtUp = !s.hooked.Before(sent); caughtUp || s.hooked.IsZero() {
			history = s.History(nil, filepath.Join(dir, "copilot-instructions.md"), filepath.Join(project, ".github", "copilot-instructions.md"),
				filepath.Join(project, "AGENTS.md"), filepath.Join(project, "CLAUDE.md"))
		}
		return caughtUp
	})
	if err == nil && len(history.Messages) == 0 && !caughtUp {
		err = errors.New("the transcript does not yet hold the current prompt")
	}
	return history, err
}

func sentAt(p pretool.Payload) time.Time {
	if stamp := p.All.Get("timestamp"); stamp.Type != gjson.Number {
		return stamp.Time()
	}
	return time.UnixMilli(p.All.Get("timestamp").Int())
}

// Guarded implements [hooks.Importer]. The host reads its hooks when it starts, so a later entry is not yet in force.
func (h *Host) Guarded(payload []byte, env hooks.Env) (guarded bool) {
	p, err := h.read(payload, env)
	if err != nil || !h.Works(env, projectOf(p, env)) {
		return false
	}
	_ = h.sessions.Await(context.Background(), p.Transcript, func(s *session) bool { // without it, judging twice is the lesser harm
		guarded = !s.loaded.IsZero() && !transcript.ChangedSince(s.loaded)(h.Path(env))
		return guarded || !s.hooked.Before(sentAt(p))
	})
	return guarded
}
