package codex

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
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
	entries  []entry
	lastSaid string // the agent's latest text
	marked   bool   // the host says what kind each part of a message is
	basePath string // where the header's base was found
}

// entry is one of: the human's words, a skill that they named, an instruction file.
type entry struct {
	ordinal          int64
	message          call.Message
	skill, skillPath string
	standing         string
}

// Add implements [transcript.Index].
func (r *rollout) Add(line string) {
	payload := gjson.Get(line, "payload")
	keep := func(e entry) {
		if !json.Valid([]byte(line)) {
			e = entry{standing: e.standing + e.message.Text} // what is left of a torn row can only forbid
		}
		e.ordinal = gjson.Get(line, "ordinal").Int()
		r.entries = append(r.entries, e)
	}
	switch kind := payload.Get("type").Str; {
	case kind == "verified_answer":
		for _, q := range payload.Get("questions").Array() {
			keep(entry{message: call.Message{Text: strings.Clone(q.Get("answer").Str), RepliesTo: transcript.Ending(q.Get("question").Str)}})
		}
	case kind == "message" && payload.Get("role").Str == "assistant":
		r.lastSaid = transcript.Ending(payload.Get("content.0.text").Str)
	case kind == "message" && payload.Get("role").Str == "user":
		kinds := payload.Get("internal_chat_message_metadata_passthrough.content_item_kinds").Array()
		r.marked = r.marked || len(kinds) > 0
		var words []string
		for i, part := range payload.Get("content").Array() {
			if i >= len(kinds) {
				break
			}
			switch text := part.Get("text").Str; kinds[i].Str {
			case "user.text":
				words = append(words, text)
			case "agents_md.instructions":
				keep(entry{standing: strings.Clone(text)})
			case "skills.selected_skill_instructions":
				text = strings.Clone(text)
				_, path, _ := strings.Cut(text, "<path>")
				path, _, _ = strings.Cut(path, "</path>")
				keep(entry{skill: text, skillPath: path})
			}
		}
		if len(words) > 0 {
			keep(entry{message: call.Message{ID: strings.Clone(payload.Get("id").Str), Text: strings.Clone(strings.Join(words, "\n")), RepliesTo: r.lastSaid}})
			r.lastSaid = ""
		}
	}
}

func historyOf(entries []entry, began time.Time) (history call.History) {
	for _, e := range entries {
		switch {
		case e.message.Text != "":
			history.Messages = append(history.Messages, e.message)
		case e.skill != "" && !slices.Contains(history.Adopted, e.skill) && !transcript.ChangedSince(e.skillPath, began):
			history.Adopted = append(history.Adopted, e.skill)
		case e.standing != "" && !slices.Contains(history.Standing, e.standing):
			history.Standing = append(history.Standing, e.standing)
		}
	}
	return history
}
