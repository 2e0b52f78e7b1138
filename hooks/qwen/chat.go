package qwen

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/paths"
)

// chat is what is kept of a transcript.
type chat struct {
	transcript.Thread
	project string
	typed   string            // the line that the next prompt is made from
	follows map[string]string // from a row to the prompt after it, since a rewind names the row
	pending map[string]bool   // the calls that have no result yet
	idle    bool              // the latest turn on record is over
}

func newChat() *chat { return &chat{follows: map[string]string{}, pending: map[string]bool{}} }

// Add implements [transcript.Index].
func (c *chat) Add(line string) {
	row := gjson.Parse(line)
	if c.Began.IsZero() {
		c.Began, c.project = row.Get("timestamp").Time(), strings.Clone(paths.Absolute(row.Get("cwd").Str))
	}
	id, extra := strings.Clone(row.Get("uuid").Str), row.Get("systemPayload")
	switch kind := row.Get("type").Str + "/" + row.Get("subtype").Str; kind {
	case "system/at_command":
		c.typed = strings.Clone(cmp.Or(c.typed, extra.Get("userText").Str))
	case "system/slash_command":
		if extra.Get("sentToModel").Bool() {
			c.typed = strings.Clone(extra.Get("rawCommand").Str)
		}
	case "user/", "user/mid_turn_user_message":
		// The message also holds files, a command's body and the context that hooks add.
		text := cmp.Or(c.typed, extra.Get("displayText").Str, row.Get("message.parts.0.text").Str)
		switch c.typed = ""; {
		case row.Get("provenance").Str != "real_user":
		case !gjson.Valid(line):
			c.Now().AddStanding(strings.Clone(text))
		case kind == "user/":
			c.follows[strings.Clone(row.Get("parentUuid").Str)] = id
			c.Prompt(id, text)
			c.idle = false
		default:
			c.Now().HumanSaid(id, text)
		}
	case "system/rewind":
		if !c.Rewind(c.follows[row.Get("parentUuid").Str]) {
			c.Demote()
		}
	case "assistant/":
		c.typed, c.idle = "", true
		for _, part := range row.Get("message.parts").Array() {
			if made := part.Get("functionCall.id"); made.Exists() {
				c.pending[strings.Clone(made.Str)], c.idle = true, false
			} else if !part.Get("thought").Bool() {
				c.Now().AgentSaid(part.Get("text").Str)
			}
		}
	case "tool_result/":
		c.addResult(id, row.Get("toolCallResult"), row.Get("message.parts.0.functionResponse"))
	}
}

func (c *chat) addResult(id string, result, response gjson.Result) {
	delete(c.pending, result.Get("callId").Str)
	c.Answered(result.Get("callId").Str, result.Get("status").Str != "cancelled" || result.Get("executionStatus").Str != "not_started")
	if response.Get("name").Str == "ask_user_question" {
		for _, answer := range result.Get("resultDisplay.answers").Array() {
			c.Now().HumanAnswered(id, answer.Get("question").Str, answer.Get("answer").Str)
		}
	}
}
