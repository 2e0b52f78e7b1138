package opencode

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks/shim"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// history reads a session's messages, whose text parts the shim marked as they came.
func history(_ context.Context, c *call.Call, r shim.Request) (call.History, error) {
	session := r.Records.Get("session")
	if session.Get("parentID").Str != "" {
		return call.History{}, errors.New("this is a subagent's session, in which no human spoke")
	}
	var b transcript.Builder
	dirs := []string{r.HostDir}
	for _, dir := range shim.Ancestors(c.Project) {
		dirs = append(dirs, dir, filepath.Join(dir, ".opencode"))
	}
	prompted, marked := false, false
	for _, message := range r.Records.Get("messages").ForEach {
		info, parts := message.Get("info"), message.Get("parts")
		switch role := info.Get("role").Str; {
		case role == "user":
			prompt(&b, dirs, info.Get("id").Str, parts)
			prompted, marked = true, marked || parts.Get("#(metadata.sayso)").Exists()
		case role == "assistant" && info.Get("summary").Type != gjson.True:
			reply(&b, parts)
		}
	}
	if prompted && !marked {
		return call.History{}, errors.New("the session is older than sayso's plugin, so nothing marks the human's messages in it")
	}
	b.AddStanding(shim.Instructions(r.HostDir, c.Project)...)
	return transcript.History(transcript.ChangedSince(time.UnixMilli(session.Get("time.created").Int())), &b), nil
}

func prompt(b *transcript.Builder, configDirs []string, id string, parts gjson.Result) {
	var typed []string
	for _, part := range parts.ForEach {
		if part.Get("type").Str != "text" || part.Get("synthetic").Bool() || part.Get("ignored").Bool() {
			continue
		}
		switch text, mark := part.Get("text").Str, part.Get("metadata.sayso"); mark.Get("from").Str {
		case "chat":
			typed = append(typed, text)
		case "command":
			command := mark.Get("command").Str
			typed = []string{strings.TrimSpace("/" + command + " " + mark.Get("arguments").Str)}
			b.Adopt(text, append(shim.SkillFiles(text), commandFiles(configDirs, command)...)...)
		}
	}
	b.HumanSaid(id, strings.Join(typed, "\n"))
}

func reply(b *transcript.Builder, parts gjson.Result) {
	for _, part := range parts.ForEach {
		if part.Get("type").Str == "text" {
			b.AgentSaid(part.Get("text").Str)
		}
		if part.Get("tool").Str == "question" {
			questions, answers := part.Get("state.input.questions").Array(), part.Get("state.metadata.answers").Array()
			for i := range min(len(questions), len(answers)) {
				b.HumanAnswered(part.Get("id").Str, questions[i].Get("question").Str, shim.Texts(answers[i])...)
			}
		}
	}
}

// commandFiles are the files that can define a command.
func commandFiles(dirs []string, command string) []string {
	var files []string
	for _, dir := range dirs {
		for _, file := range []string{"command/" + command + ".md", "commands/" + command + ".md", "opencode.json", "opencode.jsonc"} {
			files = append(files, filepath.Join(dir, file))
		}
	}
	return files
}
