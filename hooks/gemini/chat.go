package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks/internal/pretool"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// chat is what is kept of a transcript. The host does not mark the human's rows. But what it adds
// in the user's name (the opening, a summary, the output of "!command") the model does not answer.
type chat struct {
	transcript.Thread
	seen      map[string]bool // rows are written again when they change
	waiting   struct{ id, text string }
	latest    string   // the text of the latest prompt
	questions []string // of the latest ask_user
	subagent  bool
}

func newChat() *chat { return &chat{seen: map[string]bool{}} }

// Add implements [transcript.Index].
func (c *chat) Add(line string) {
	row := gjson.Parse(line)
	switch id := row.Get("id").Str; {
	case c.subagent:
	case id == "" && row.Get("$rewindTo").Exists():
		c.Rewind(row.Get("$rewindTo").Str)
		c.waiting.text, c.latest = "", ""
	case id == "" && row.Get("startTime").Exists():
		c.Began, c.subagent = row.Get("startTime").Time(), row.Get("kind").Str == "subagent"
	case row.Get("type").Str == "user" && c.isNew(id):
		c.waiting.id, c.waiting.text = strings.Clone(id), strings.Clone(c.typed(row))
		if !gjson.Valid(line) {
			c.Now().AddStanding(c.waiting.text)
			c.waiting.text = ""
		}
	case row.Get("type").Str == "gemini":
		if row.Get("model").Str != "" && c.waiting.text != "" {
			c.Prompt(c.waiting.id, c.waiting.text)
			c.latest = c.waiting.text
		}
		c.waiting.text = ""
		if row.Get("model").Str != "" {
			c.Now().AgentSaid(row.Get("content").Str)
		}
		if asked := row.Get(`toolCalls.#(name=="ask_user").args.questions.#.question`); asked.Exists() {
			c.questions = pretool.Parts(gjson.Parse(strings.Clone(asked.Raw)))
		}
	}
}

func (c *chat) isNew(id string) bool {
	known := c.seen[id]
	c.seen[strings.Clone(id)] = true
	return !known
}

// typed returns what the human typed for a user's row, if anything, and takes note of answers.
func (c *chat) typed(row gjson.Result) string {
	first := func(content gjson.Result) string { return content.Str + content.Get("0.text").Str } // files follow
	content, shown := row.Get("content"), row.Get("displayContent")
	// The host puts the human's hints under this heading, and the output of background commands too.
	hint := strings.HasPrefix(first(content), "User steering update:")
	if hint {
		c.Now().AddStanding(strings.Clone(first(content)))
	}
	if results := content.Get("#.functionResponse").Array(); len(results) > 0 || hint {
		for _, result := range results {
			if result.Get("name").Str == "ask_user" && c.isNew(result.Get("id").Str) {
				answers := gjson.Get(result.Get("response.output").Str, "answers.@values")
				c.Now().HumanAnswered(result.Get("id").Str, strings.Join(c.questions, "\n"), pretool.Parts(answers)...)
			}
		}
		return ""
	}
	switch text := first(content); {
	case !shown.Exists():
		if isTheHosts(text) {
			return ""
		}
		return text
	case first(shown) == c.latest && text != c.latest && !strings.HasPrefix(c.latest, "/"): // the host or a hook urges the model on
		return ""
	default:
		return first(shown)
	}
}

// isTheHosts knows the host's own texts by their wording. Under -p, those after the first tool call have no other mark,
// and the notice of a loop quotes the model's arguments.
func isTheHosts(text string) bool {
	return text == "Please continue." || strings.HasPrefix(strings.TrimPrefix(text, "["), "System: ") || strings.HasPrefix(text, "<session_context>")
}
