package transcript

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/mask"
)

// Builder makes the human's history. An adapter tells it what each row of a
// conversation means, in order. It ignores blank text, and copies what was said,
// since a substring would hold a whole row in memory.
type Builder struct {
	parent    *Builder // of the earlier rows on the same branch
	messages  []call.Message
	adopted   []adoption
	standing  []string
	agentText string // what the human's next message replies to
}

type adoption struct {
	text    string
	sources []string
}

// AgentSaid notes the agent's latest text.
func (b *Builder) AgentSaid(text string) {
	if !isBlank(text) {
		b.agentText = strings.Clone(text)
	}
}

// HumanSaid adds the human's own words, as a reply to the agent's latest text.
func (b *Builder) HumanSaid(id, text string) { b.HumanAnswered(id, b.agentText, text) }

// HumanAnswered adds the human's own words, as a reply to a question, which may be empty.
func (b *Builder) HumanAnswered(id, question string, answers ...string) {
	if text := strings.Join(answers, ", "); !isBlank(text) {
		b.messages = append(b.messages, call.Message{ID: strings.Clone(id), Text: strings.Clone(text), RepliesTo: Ending(question)})
		b.agentText = ""
	}
}

// Adopt adds text that the human took over without writing it, and where it may have come from.
func (b *Builder) Adopt(text string, sources ...string) {
	if !isBlank(text) {
		b.adopted = append(b.adopted, adoption{strings.Clone(text), sources})
	}
}

// AddStanding adds text that can only forbid, such as an instruction file.
func (b *Builder) AddStanding(texts ...string) { b.standing = append(b.standing, texts...) }

// Demote makes the messages so far standing text, and drops what was adopted.
// It is for words that may be incomplete, and so can only forbid.
func (b *Builder) Demote() {
	for _, message := range b.messages {
		b.AddStanding(message.Text)
	}
	b.messages, b.adopted = nil, nil
}

// Next returns a builder for the rows that follow, for a host that can rewind to this point.
func (b *Builder) Next() Builder {
	b.agentText = Ending(b.agentText)
	return Builder{parent: b, agentText: b.agentText}
}

// History joins the branches that end in the builders, oldest first. It leaves out adopted
// text that has a changed source, since the human may not know what that now says.
func History(changed func(source string) bool, ends ...*Builder) (history call.History) {
	var all []*Builder
	for _, b := range slices.Backward(ends) {
		for ; b != nil; b = b.parent {
			all = append(all, b)
		}
	}
	for _, b := range slices.Backward(all) {
		history.Messages = append(history.Messages, b.messages...)
		for _, a := range b.adopted {
			if !slices.Contains(history.Adopted, a.text) && !slices.ContainsFunc(a.sources, changed) {
				history.Adopted = append(history.Adopted, a.text)
			}
		}
		for _, text := range b.standing {
			if !isBlank(text) && !slices.Contains(history.Standing, text) {
				history.Standing = append(history.Standing, text)
			}
		}
	}
	return history
}

// ChangedSince returns a test of whether a file was written after a conversation began.
func ChangedSince(began time.Time) func(file string) bool {
	return func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && info.ModTime().After(began)
	}
}

// Text returns a message's content, which is a string or a list of blocks, without all but its text.
func Text(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, text := range content.Get(`#(type=="text")#.text`).ForEach {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

// Ending is the end of the agent's text, where its question to the human would be.
func Ending(text string) string {
	const size = 2000
	if len(text) > size {
		text = mask.Secrets(text) // half a secret is not recognized
	}
	return strings.Clone(strings.ToValidUTF8(text[max(0, len(text)-size):], ""))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
