package claude

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// record is what a transcript holds for one call.
type record struct {
	history call.History
	added   []string
	err     error
}

func (h *Host) read(ctx context.Context, p pretool.Payload, where folders) (r record) {
	var planFile string
	err := h.transcripts.Await(ctx, p.Transcript, func(c *conversation) bool {
		// The call's own row comes after every word that led to it. A subagent's is in another file.
		at, prompted := c.turnOf(p.CallID), p.Prompt == "" || c.turnOf(p.Prompt) != nil
		if at == nil && !prompted {
			r.err = errors.New("the transcript does not yet hold the current prompt")
			return false
		}
		r.history, r.err = c.historyAt(cmp.Or(at, c.head), p.Dir, where)
		r.added, planFile = slices.Clone(c.added), cmp.Or(at, c.head).planFile
		return at != nil || p.Agent != "" || p.CallID == ""
	})
	if err != nil {
		return record{err: err}
	}

	// The host lists the folders that a project's own settings add among the human's.
	for _, file := range projectSettings(where.project) {
		for _, dir := range where.addedIn(file) {
			r.added = pretool.Without(r.added, dir)
		}
	}
	// What the human forbade while planning still holds after the context is cleared.
	if filepath.Dir(planFile) == filepath.Dir(p.Transcript) {
		_ = h.transcripts.Read(ctx, planFile, func(c *conversation) { // the host deletes old transcripts
			planning, _ := c.historyAt(c.head, p.Dir, where)
			for _, message := range planning.Messages {
				r.history.Standing = append(r.history.Standing, message.Text)
			}
		})
	}
	return r
}

// answers returns what the human has chosen in dialogs since it was last called.
func (h *Host) answers(p pretool.Payload) (answers []hooks.Answer) {
	take := func(c *conversation) { answers, c.answers = append(answers, c.answers...), nil }
	// With no transcript there are no answers, and no error to report.
	if p.Event == sessionEnded {
		_ = h.transcripts.Read(context.Background(), p.Transcript, take) // the human is waiting to leave
	} else {
		_ = h.transcripts.Await(context.Background(), p.Transcript, func(c *conversation) bool {
			take(c)
			return len(c.open) == 0 // else a result may be on its way
		})
	}
	for i := range answers {
		answers[i].Conversation = p.Session
	}
	return answers
}

// historyAt follows the branch that ends in a turn, which leaves out every one that was rewound.
func (c *conversation) historyAt(at *turn, dir string, where folders) (call.History, error) {
	c.torn.Demote()
	files := c.torn.Next()
	for _, path := range slices.Sorted(maps.Keys(c.standing)) {
		files.AddStanding(c.standing[path])
	}
	edited := func(command string) bool { return slices.ContainsFunc(where.skillFiles(command, dir), c.changed) }
	history := transcript.History(edited, &at.Builder, &files)
	history.Delegated = slices.Clip(c.byHook)
	if len(history.Messages) == 0 && c.unmarked {
		return call.History{}, transcript.TooOld("Claude Code", c.version)
	}
	return history, nil
}

// changed reports whether a file was written since the conversation began.
func (c *conversation) changed(file string) bool {
	return transcript.ChangedSince(c.started)(file) || slices.Contains(c.edited, file)
}
