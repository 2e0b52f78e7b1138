package dsh

import (
	"context"
	"errors"
	"html"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/shim"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// history reads a session's events. A message's content is already reduced to its text.
func history(_ context.Context, _ *call.Call, r shim.Request) (call.History, error) {
	header := r.Records.Get("header")
	if header.Get("origin").Str == "subagent" { // its prompt is marked as the user's too
		return call.History{}, errors.New("this is a subagent, and DSH no longer holds the conversation that started it")
	}
	var b transcript.Builder
	dialogs := map[string]gjson.Result{}
	for _, event := range r.Records.Get("events").ForEach {
		switch data := event.Get("data"); event.Get("type").Str {
		case "user/message":
			message(&b, data)
		case "assistant/message":
			b.AgentSaid(data.Get("content").Str)
		case "command/run": // the other commands are no words to the agent, or become a message
			if data.Get("name").Str == "goal" && data.Get("source.kind").Str == "user" {
				b.HumanSaid(data.Get("commandId").Str, strings.TrimSpace(data.Get("args").Str))
			}
		case "tool/call":
			dialogs[data.Get("callId").Str] = data
		case "tool/result":
			dialog(&b, dialogs[data.Get("message.source.callId").Str], data.Get("message"))
		}
	}
	return transcript.History(transcript.ChangedSince(time.UnixMilli(header.Get("createdAt").Int())), &b), nil
}

func message(b *transcript.Builder, data gjson.Result) {
	switch text := data.Get("content").Str; data.Get("source.kind").Str {
	case "user", "user-question-reply":
		b.HumanSaid(data.Get("id").Str, text)
	case "skill-invocation":
		b.Adopt(text, shim.SkillFiles(html.UnescapeString(text))...)
	case "agent-instructions":
		b.AddStanding(text)
	}
}

// dialog takes what the human chose from the result of a tool that asked them.
func dialog(b *transcript.Builder, asked, message gjson.Result) {
	result := message.Get("content.0")
	if result.Get("isError").Type != gjson.False {
		return
	}
	id, arguments := message.Get("id").Str, gjson.Parse(asked.Get("arguments").Str)
	switch asked.Get("name").Str {
	case "exit_plan_mode": // anything but approval is an error
		b.Adopt(arguments.Get("plan").Str)
	case "ask_user_question":
		questions := map[string]string{}
		for _, question := range arguments.Get("questions").ForEach {
			key := question.Get("id").Str
			questions[key] = strings.TrimSpace(questions[key] + " " + question.Get("question").Str)
		}
		for _, answer := range gjson.Get(result.Get("content.0.text").Str, "answers").ForEach {
			chosen := append(shim.Texts(answer.Get("selected")), shim.Texts(answer.Get("custom"))...)
			b.HumanAnswered(id, questions[answer.Get("id").Str], chosen...)
		}
	}
}
