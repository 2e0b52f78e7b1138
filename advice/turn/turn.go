// Package turn gives advice around one turn of an agent: which tools, skills,
// model, reasoning level and subagents suit a prompt, which file to read ahead,
// whether a call's arguments are made up, what an error means, and what a
// compaction can drop. It only returns advice; a host's shim applies it.
package turn

import (
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/advice/words"
	"github.com/sayso-guard/sayso/jev"
)

// Feature names the advice on a prompt in the ledger and in notices.
const Feature = "automatic routing"

// Prompt is a turn about to start. Advice is given only on the parts that are set.
type Prompt struct {
	Text     string              `json:"text"`
	Tools    []advisor.Candidate `json:"tools"` // the inactive ones
	Skills   *skills.Index       `json:"-"`
	Models   *Models             `json:"models"`
	Thinking bool                `json:"thinking"`
	Agents   bool                `json:"agents"`
}

// Advice is what to change for a turn; the zero value changes nothing.
type Advice struct {
	Tools    []string  `json:"tools,omitempty"`  // to activate
	Skills   string    `json:"skills,omitempty"` // for the system prompt
	Model    *Model    `json:"model,omitempty"`
	Thinking string    `json:"thinking,omitempty"`
	Workflow *Workflow `json:"workflow,omitempty"`
}

// Advise puts all its questions in one request. With an error, the advice
// holds only the reasoning level, which needs no Jev.
func Advise(ctx context.Context, a advisor.Advisor, prompt Prompt) (Advice, error) {
	var advice Advice
	if skills.IsSmallTalk(prompt.Text) {
		return advice, nil
	}
	if prompt.Thinking {
		advice.Thinking = thinkingLevel(prompt.Text)
	}
	tools := ToolShortlist(prompt.Text, prompt.Tools)
	var skillList advisor.Shortlist
	if prompt.Skills != nil {
		skillList = prompt.Skills.Shortlist(prompt.Text)
	}
	questions := append(a.Questions(tools), a.Questions(skillList)...)
	change := prompt.Models.propose(prompt.Text)
	if change != nil {
		questions = append(questions, change.question())
	}
	orchestrate := prompt.Agents && words.Mentions(prompt.Text, orchestrationWords)
	if orchestrate {
		questions = append(questions, topologyQuestion())
	}
	if len(questions) == 0 {
		return advice, nil
	}

	reply, err := a.Ask(ctx, Feature, AboutTask(a, prompt.Text, questions...))
	if err != nil {
		return advice, err
	}
	for _, tool := range tools.Relevant(reply, 0) {
		advice.Tools = append(advice.Tools, tool.Name)
	}
	advice.Skills = skills.Suggest(skillList.Relevant(reply, 0))
	if change != nil && reply.Answers["switch_model"].Noul >= change.threshold() {
		advice.Model = &change.to
	}
	if orchestrate {
		advice.Workflow = newWorkflow(reply.Answers["topology"].Choice, prompt.Text)
	}
	return advice, nil
}

// AboutTask returns a request whose state is `task`.
func AboutTask(a advisor.Advisor, task string, questions ...jev.Question) jev.Request {
	return jev.Request{State: jev.Object{{Key: "task", Value: a.Prompt(task)}}, Questions: questions}
}

const maxToolShortlist = 10

// ToolShortlist returns up to ten tools for Jev to judge.
func ToolShortlist(task string, tools []advisor.Candidate) advisor.Shortlist {
	// When one of these is inactive, the user or a plan mode has taken it away on purpose.
	tools = slices.DeleteFunc(slices.Clone(tools), func(tool advisor.Candidate) bool {
		return slices.Contains([]string{"bash", "powershell", "edit", "write"}, tool.Name) || strings.HasPrefix(tool.Name, "jev_")
	})
	texts := make([]string, len(tools))
	for i, tool := range tools {
		texts[i] = tool.Name + " " + tool.Description
	}
	list := advisor.Shortlist{Kind: "tool", Question: "Would calling this tool directly help to carry out `task`?"}
	for _, position := range words.NewIndex(texts).Shortlist(task, maxToolShortlist) {
		list.Candidates = append(list.Candidates, tools[position])
	}
	return list
}
