package pi

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/shim"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

// entry is what the guard keeps of one entry of a session.
type entry struct {
	parent *entry
	id     string
	kind   kind
	text   string
	file   string // of the template or skill that a typed line names
	queued bool   // typed while the agent worked
}

type kind int

const (
	other     kind = iota
	typed          // the shim's record of what the human typed
	sent           // its record of what an extension or a parent agent sent
	prompt         // what the model got, from whomever, after expansion
	assistant      // what the model said
)

// session is a tree of entries, since going back starts a new branch and leaves the old one in the file.
type session struct {
	entries map[string]*entry
	leaf    *entry
	started time.Time
}

func newSession() *session { return &session{entries: map[string]*entry{}} }

// Add implements [transcript.Index].
func (s *session) Add(line string) { s.add(gjson.Parse(line)) }

func (s *session) add(row gjson.Result) {
	if s.started.IsZero() {
		s.started, _ = time.Parse(time.RFC3339, row.Get("timestamp").Str) // a later row may have a time
	}
	e := &entry{id: strings.Clone(row.Get("id").Str), parent: s.leaf}
	if e.id == "" {
		return
	}
	// An entry whose parent is unknown continues the one before it, so no prohibition is lost.
	if parent := row.Get("parentId"); parent.Raw == "null" || s.entries[parent.Str] != nil {
		e.parent = s.entries[parent.Str]
	}
	switch kind := row.Get("type").Str; {
	case kind == "custom" && row.Get("customType").Str == "sayso-input":
		data := row.Get("data")
		e.kind, e.text, e.file = sent, data.Get("text").Str, strings.Clone(data.Get("file").Str)
		e.queued = data.Get("queued").Bool()
		if source := data.Get("source").Str; (source == "interactive" || source == "rpc") && data.Get("subagent").Type == gjson.False {
			e.kind = typed
		}
	case kind == "message" && row.Get("message.role").Str == "user":
		e.kind, e.text = prompt, transcript.Text(row.Get("message.content"))
	case kind == "message" && row.Get("message.role").Str == "assistant":
		e.kind, e.text = assistant, transcript.Text(row.Get("message.content"))
	}
	e.text = strings.Clone(e.text)
	s.entries[e.id], s.leaf = e, e
}

// history reads the branch that the shim sent, or for a subagent the file of the root session.
func (h *Host) history(ctx context.Context, c *call.Call, r shim.Request) (history call.History, err error) {
	instructions := shim.Instructions(r.HostDir, c.Project)
	file := r.Records.Get("rootFile")
	if !file.Exists() {
		s := newSession()
		for _, row := range r.Records.Get("entries").ForEach {
			s.add(row)
		}
		return s.history(instructions)
	}
	// The name comes through the environment. Only pi's own store is protected from the agent's tools.
	if store := filepath.Join(r.HostDir, sessionsDir); !paths.Within(filepath.Clean(file.Str), store) {
		return history, errors.New("this is a subagent, and pi keeps the human's conversation elsewhere than in " + store)
	}
	readErr := h.sessions.Read(ctx, file.Str, func(s *session) { history, err = s.history(instructions) })
	return history, cmp.Or(readErr, err)
}

func (s *session) history(instructions []string) (call.History, error) {
	var branch []*entry
	for e := s.leaf; e != nil; e = e.parent {
		branch = append(branch, e)
	}
	slices.Reverse(branch)
	if has(branch, prompt) && !has(branch, typed) && !has(branch, sent) {
		return call.History{}, errors.New("the session is older than sayso's extension, so nothing marks the human's messages in it")
	}

	var b transcript.Builder
	b.AddStanding(instructions...)
	expansions := liveInputs(branch)
	for _, e := range branch {
		if e.kind == assistant {
			b.AgentSaid(e.text)
		}
		if expansion, live := expansions[e]; live && e.kind == typed {
			b.HumanSaid(e.id, withoutFiles(e.text))
			if e.file != "" {
				b.Adopt(expansion, e.file)
			}
		}
	}
	return transcript.History(transcript.ChangedSince(s.started), &b), nil
}

func has(branch []*entry, k kind) bool {
	return slices.ContainsFunc(branch, func(e *entry) bool { return e.kind == k })
}

// liveInputs returns the inputs that became a prompt or are still queued, each
// with what it expanded to, if that is known. An input's record comes before its
// prompt, so it stays on the branch when the human goes back to reword that prompt.
func liveInputs(branch []*entry) map[*entry]string {
	expansions := map[*entry]string{}
	var waiting []*entry
	for _, e := range branch {
		switch {
		case e.kind == typed, e.kind == sent:
			if !e.queued { // pi was idle, so nothing else is on its way
				waiting = nil
			}
			waiting = append(waiting, e)
		case e.kind == prompt && len(waiting) > 0:
			same := slices.IndexFunc(waiting, func(input *entry) bool { return input.text == e.text })
			at := max(same, 0)
			expansions[waiting[at]] = ""
			if same < 0 && len(waiting) == 1 {
				expansions[waiting[at]] = e.text
			}
			waiting = slices.Delete(waiting, at, at+1)
		}
	}
	for _, input := range waiting {
		if input.queued {
			expansions[input] = ""
		}
	}
	return expansions
}

// withoutFiles cuts the contents of "@file" arguments, which pi puts before the first prompt.
// A file may hold the closing tag itself, so the last one counts.
func withoutFiles(text string) string {
	const opening, closing = `<file name="`, "</file>\n"
	start, end := strings.Index(text, opening), strings.LastIndex(text, closing)
	if start < 0 || end < start {
		return text
	}
	return text[:start] + text[end+len(closing):]
}
