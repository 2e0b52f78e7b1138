package codex

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

// header is the first row of a rollout.
type header struct {
	session, version string
	began            time.Time
	dir              string
	roots            []string // the workspace, with the folders that the human added
	subagent         bool

	// After a rewind or a fork, the conversation goes on in a new file from a place in an old one.
	base    string
	baseEnd int64
}

func readHeader(line string) (header, bool) {
	meta := gjson.Get(line, "payload")
	text := func(path string) string { return strings.Clone(meta.Get(path).Str) }
	h := header{
		session: cmp.Or(text("session_id"), text("id")), version: text("cli_version"), dir: paths.Absolute(text("cwd")),
		subagent: text("thread_source") == "subagent" || text("parent_thread_id") != "" || meta.Get("source.subagent").Exists(),
		base:     text("history_base.thread_id"), baseEnd: meta.Get("history_base.end_ordinal_exclusive").Int(),
	}
	h.began, _ = time.Parse(time.RFC3339, text("timestamp")) // with none, every skill counts as edited
	for _, root := range meta.Get("runtime_workspace_roots").Array() {
		if dir := paths.Absolute(root.Str); dir != "" && dir != h.dir {
			h.roots = append(h.roots, strings.Clone(dir))
		}
	}
	return h, gjson.Get(line, "type").Str == "session_meta"
}

// rollout is what the guard keeps of one file.
type rollout struct {
	entries  []*entry
	replied  bool   // the agent has said something
	marked   bool   // the host says what kind each part of a message is
	shell    string // the conversation's own
	basePath string // where the header's base was found
	rootTurn string // the root conversation's turn that led to the latest one here
}

// entry is a row from the human's side, and what the agent said after it.
type entry struct {
	ordinal int64
	transcript.Builder
}

func newRollout() *rollout { return &rollout{entries: []*entry{{}}} }

func (r *rollout) last() *entry { return r.entries[len(r.entries)-1] }

// Add implements [transcript.Index].
func (r *rollout) Add(line string) {
	payload := gjson.Get(line, "payload")
	kind, role := payload.Get("type").Str, payload.Get("role").Str
	if kind == "task_started" {
		r.rootTurn = strings.Clone(payload.Get("root_turn_id").Str)
	}
	if kind == "message" && role == "assistant" {
		r.last().AgentSaid(payload.Get("content.0.text").Str)
		r.replied = true
	}
	if kind != "verified_answer" && (kind != "message" || role != "user") {
		return
	}
	e := &entry{gjson.Get(line, "ordinal").Int(), r.last().Next()}
	r.entries = append(r.entries, e)
	if kind == "message" {
		r.addPrompt(payload)
	} else {
		for _, q := range payload.Get("questions").Array() {
			e.HumanAnswered("", q.Get("question").Str, q.Get("answer").Str)
		}
	}
	if !json.Valid([]byte(line)) {
		e.Demote()
	}
}

func (r *rollout) addPrompt(payload gjson.Result) {
	kinds := payload.Get("internal_chat_message_metadata_passthrough.content_item_kinds").Array()
	r.marked = r.marked || len(kinds) > 0
	parts := payload.Get("content").Array()
	var words []string
	for i := range min(len(parts), len(kinds)) {
		switch text := parts[i].Get("text").Str; kinds[i].Str {
		case "user.text":
			words = append(words, text)
		case "agents_md.instructions":
			r.last().AddStanding(strings.Clone(text))
		case "environments.environment_context":
			if shell := between(text, "shell"); shell != "" {
				r.shell = shell
			}
		case "skills.selected_skill_instructions":
			r.last().Adopt(text, between(text, "path"))
		}
	}
	r.last().HumanSaid(payload.Get("id").Str, strings.Join(words, "\n"))
}

// between returns what the first such tag in the text encloses.
func between(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.Clone(text)
}
