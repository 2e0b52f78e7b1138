package claude

import (
	"cmp"
	"hash/maphash"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/transcript"
)

// conversation is what the guard keeps of a transcript: the human's words, and
// a few bytes for each row. It is a tree of turns, since a rewind starts a new
// branch and leaves the old one in the file.
type conversation struct {
	seed  maphash.Seed
	turns map[uint64]*turn // by the hash of each row's, call's and prompt's id
	head  *turn            // the turn of the last row

	open     map[string]openCall // the calls that have no result yet
	answers  []hooks.Answer      // what the human chose in dialogs, not yet reported
	byHook   []string            // the calls that another hook accepted
	edited   []string            // the Markdown files that the agent wrote
	standing map[string]string   // the instruction files that the host loaded, by path
	torn     transcript.Builder  // the human's words in torn rows
	added    []string            // the further working folders that the host last listed

	started  time.Time
	version  string
	unmarked bool // some prompt says nothing of its author
}

// turn is a prompt, by whomever, and all that followed it. Parallel calls fork
// the chain of rows within a turn, but a rewind goes only to the start of one.
type turn struct {
	transcript.Builder

	command  string // the typed command whose body is the next row
	planFile string // the transcript in which the latest plan on this branch was made
}

type openCall struct{ tool, summary string }

func newConversation() *conversation {
	return &conversation{
		seed: maphash.MakeSeed(), turns: map[uint64]*turn{}, head: &turn{},
		open: map[string]openCall{}, standing: map[string]string{},
	}
}

func (c *conversation) turnOf(id string) *turn { return c.turns[maphash.String(c.seed, id)] }

func (c *conversation) index(id string) {
	if id != "" {
		c.turns[maphash.String(c.seed, id)] = c.head
	}
}

// Add implements [transcript.Index].
func (c *conversation) Add(line string) {
	r := readRow(line)
	if r.id == "" || r.sidechain {
		return
	}
	if known := c.turnOf(r.id); known != nil { // compaction may write a row again
		c.head = known
		return
	}
	if c.started.IsZero() {
		c.started, _ = time.Parse(time.RFC3339, r.time) // a later row may have a time
	}
	// A row whose parent was torn continues the row before it, so no prohibition is lost.
	if r.parent == "" && r.kind == "user" {
		c.head = &turn{}
	} else if parent := c.turnOf(r.parent); parent != nil {
		c.head = parent
	}

	switch {
	case r.kind == "assistant":
		c.addAssistant(r)
	case r.kind == "attachment":
		c.addAttachment(r)
	case r.kind == "user" && r.content.Get(`0.type`).Str == "tool_result":
		c.addResult(r)
	case r.kind == "user":
		c.addPrompt(r)
	}
	c.index(r.id)
	c.index(r.prompt)
}

func (c *conversation) startTurn() { c.head = &turn{Builder: c.head.Next(), planFile: c.head.planFile} }

// builderFor is where the human's words in a row go. Those of a torn row can only forbid, on every branch.
func (c *conversation) builderFor(r row) *transcript.Builder {
	if r.whole() {
		return &c.head.Builder
	}
	return &c.torn
}

func (c *conversation) addPrompt(r row) {
	if r.meta && c.head.command != "" && !r.get("sourceToolUseID").Exists() && r.source == "" && r.channel != "hook" {
		c.builderFor(r).Adopt(r.commandBody(), c.head.command)
		c.head.command = ""
		return
	}
	c.startTurn()
	if r.meta {
		return
	}
	text := transcript.Text(r.content)
	command, args, isCommand := typedCommand(text)
	switch {
	case r.origin == "auto-continuation" && r.get("planContent").Str != "":
		// The human approved a plan and cleared the context. The model wrote the plan.
		c.builderFor(r).Adopt(r.get("planContent").Str)
		c.builderFor(r).HumanAnswered(r.id, "", strings.TrimSpace("Implement the plan that I approved. "+r.get("planFeedback").Str))
		const pointer = "read the full transcript at: "
		if _, tail, _ := strings.Cut(text, r.get("planContent").Str); strings.Contains(tail, pointer) {
			_, path, _ := strings.Cut(tail, pointer)
			path, _, _ = strings.Cut(path, "\n")
			c.head.planFile = strings.Clone(path)
		}
	case r.origin == "human", r.origin == "" && (r.source == "sdk" || isCommand && r.get("turnOrigin").Str == "sdk"):
		if isCommand && r.source != "typed" && r.source != "queued" {
			text, c.head.command = strings.TrimSpace(command+" "+args), strings.Clone(command)
		}
		c.builderFor(r).HumanSaid(r.id, text)
	case r.origin == "" && r.channel == "local" && isCommand && args != "":
		c.builderFor(r).HumanAnswered(r.id, "", command+" "+args) // a built-in command
	case r.origin == "" && r.source == "" && r.channel == "":
		c.unmarked, c.version = true, strings.Clone(r.version)
	}
}

func (c *conversation) addAttachment(r row) {
	a := r.attachment
	switch a.Get("type").Str {
	case "queued_command":
		if a.Get("origin.kind").Str == "human" {
			c.startTurn()
			c.builderFor(r).HumanAnswered(r.id, "", transcript.Text(a.Get("prompt"))) // typed while the agent worked, so no reply to its latest text
		}
	case "instructions":
		for _, file := range a.Get("files").Array() {
			c.standing[strings.Clone(file.Get("path").Str)] = strings.Clone(file.Get("content").Str)
		}
	case "nested_memory":
		c.standing[strings.Clone(a.Get("path").Str)] = strings.Clone(a.Get("content.content").Str)
	case "environment":
		c.added = nil
		for _, dir := range a.Get("snapshot.additionalWorkingDirectories").Array() {
			c.added = append(c.added, strings.Clone(dir.Str))
		}
	}
}

func (c *conversation) addAssistant(r row) {
	c.head.command = ""
	for _, block := range r.content.ForEach {
		switch block.Get("type").Str {
		case "text":
			c.head.AgentSaid(block.Get("text").Str)
		case "tool_use":
			id, tool, input := strings.Clone(block.Get("id").Str), strings.Clone(block.Get("name").Str), block.Get("input")
			file := input.Get("file_path").Str
			if tool != "Read" && strings.HasSuffix(file, ".md") {
				c.edited = append(c.edited, strings.Clone(filepath.Clean(file)))
			}
			c.open[id] = openCall{tool, "May I use " + tool + "? " + transcript.Ending(cmp.Or(input.Get("command").Str, file))}
			c.index(id)
		}
	}
}

// addResult takes from a tool's result what a person put there through a dialog.
func (c *conversation) addResult(r row) {
	id := r.content.Get("0.tool_use_id").Str
	asked := c.open[id]
	delete(c.open, id)
	if strings.Contains(r.raw, `"source":"hook"`) && r.get("permissionDecision.source").Str == "hook" && r.get("permissionDecision.decision").Str == "accept" {
		c.byHook = append(c.byHook, strings.Clone(id))
	}
	if !strings.Contains(r.raw, `"user_`) && !strings.Contains(r.raw, `"user-rejected"`) {
		return // most results had no dialog, and some are too long to parse for nothing
	}

	switch {
	case r.get("toolDenialKind").Str == "user-rejected":
		if r.get("feedbackTyped").Bool() {
			c.builderFor(r).HumanAnswered(r.id, asked.summary, r.get("userFeedback").Str)
		}
		if !r.get("toolCallEnded").Exists() { // else it was interrupted while it ran
			c.answers = append(c.answers, hooks.Answer{CallID: strings.Clone(id)})
		}
	case r.byPerson() && r.get("permissionDecision.decision").Str == "accept":
		result := r.get("toolUseResult")
		if asked.tool == "AskUserQuestion" && !result.Get("afkTimeoutMs").Exists() {
			for question, answer := range result.Get("answers").ForEach {
				c.builderFor(r).HumanAnswered(r.id, questionOf(result, question.Str, answer.Str), answer.String())
			}
		}
		if asked.tool == "ExitPlanMode" {
			c.builderFor(r).Adopt(result.Get("plan").Str)
		}
		c.builderFor(r).HumanAnswered(r.id, asked.summary, transcript.Text(r.content))
		if r.get("permissionDecision.reasonCode").Str == "hook:PreToolUse" {
			c.answers = append(c.answers, hooks.Answer{CallID: strings.Clone(id), Yes: true})
		}
	}
}

// questionOf is a question with the description of the option that the human chose.
func questionOf(result gjson.Result, question, answer string) string {
	for _, q := range result.Get("questions").Array() {
		for _, option := range q.Get("options").Array() {
			if q.Get("question").Str == question && option.Get("label").Str == answer {
				return question + " (" + answer + ": " + option.Get("description").Str + ")"
			}
		}
	}
	return question
}
