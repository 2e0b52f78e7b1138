package turn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/jev"
)

// CompactFeature names compaction in the ledger and in notices.
const CompactFeature = "compaction"

const (
	neededAt          = 0.55
	entryChars        = 900
	entriesPerRequest = 24
	maxJudgedEntries  = 10 * entriesPerRequest
	maxSummaryBytes   = 40_000
)

// Conversation is the part of a conversation that a summary is to replace.
type Conversation struct {
	Goal    string  `json:"goal"`    // the user's latest message, or their instructions for the summary
	Summary string  `json:"summary"` // of what came before the entries
	Entries []Entry `json:"entries"`
}

// Entry is one message.
type Entry struct {
	Role string `json:"role"`
	Text string `json:"text"`
}

// The user's words and summaries are never dropped or cut.
func (e Entry) droppable() bool { return e.Role != "user" && !strings.HasSuffix(e.Role, "Summary") }

// Compact returns the entries that are still needed, as a summary. Every entry
// is kept or judged; when there are too many for that, or too many are needed,
// it returns "" and the host should write its own summary.
func Compact(ctx context.Context, a advisor.Advisor, conversation Conversation) (string, error) {
	var questions []jev.Question
	for i, entry := range conversation.Entries {
		if entry.droppable() {
			questions = append(questions, jev.Question{ID: entryID(i), Type: jev.TypeNoul, Instructions: jev.Object{
				{Key: "question", Value: "Is this entry of a conversation still needed to finish `task`?"},
				{Key: "role", Value: entry.Role},
				{Key: "entry", Value: a.Excerpt(entry.Text, entryChars)},
			}})
		}
	}
	if len(questions) == 0 || len(questions) > maxJudgedEntries {
		return "", nil
	}
	needed := map[string]bool{}
	for batch := range slices.Chunk(questions, entriesPerRequest) {
		reply, err := a.Ask(ctx, CompactFeature, AboutTask(a, conversation.Goal, batch...))
		if err != nil {
			return "", err
		}
		for id, answer := range reply.Answers {
			needed[id] = answer.Noul >= neededAt
		}
	}

	var kept []string
	for i, entry := range conversation.Entries {
		if !entry.droppable() {
			kept = append(kept, entry.String())
		} else if needed[entryID(i)] {
			kept = append(kept, Entry{entry.Role, advisor.Clip(entry.Text, entryChars)}.String())
		}
	}
	note := fmt.Sprintf("Earlier entries that are still needed; %d others were dropped. Only those marked [user] are the user's words.",
		len(conversation.Entries)-len(kept))
	summary := strings.TrimSpace(conversation.Summary + "\n\n" + advisor.Quote("jev-kept-entries", note, strings.Join(kept, "\n")))
	if len(summary) > maxSummaryBytes {
		return "", nil
	}
	return summary, nil
}

// String indents every line but the first, so that no text can pose as another entry.
func (e Entry) String() string { return "[" + e.Role + "] " + strings.ReplaceAll(e.Text, "\n", "\n  ") }

func entryID(position int) string { return fmt.Sprintf("entry:%d", position) }
