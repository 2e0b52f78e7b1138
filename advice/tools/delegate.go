package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/jev"
)

// SubagentDescription tells an agent how to word a task for [Box.Delegate].
const SubagentDescription = `A fast classifier, not a chat model. Its task is either a claim to judge, in plain text, or JSON: ` +
	`{"state", "questions"} as for jev_evaluate, or {"state", "type", "instructions", "criteria"} for one question.`

// Delegate answers a task given to Jev as a subagent. Its primaryValue is the first question's answer.
func (b Box) Delegate(ctx context.Context, task string) (any, error) {
	var given struct {
		evaluation
		Task, Instructions, Criteria json.RawMessage
		Type                         jev.Type
	}
	if len(task) > MaxArgumentBytes {
		return nil, fmt.Errorf("the task is over %d KiB", MaxArgumentBytes>>10)
	}
	if task = strings.TrimSpace(task); !strings.HasPrefix(task, "{") {
		given.State, _ = json.Marshal(task)
	} else if err := decodeStrictly(leadingJSON(task), &given); err != nil {
		return nil, fmt.Errorf("bad task: %w", err)
	}
	if given.State == nil {
		given.State = given.Task
	}
	if len(given.Questions) == 0 {
		if given.Instructions == nil {
			given.Instructions = json.RawMessage(`"Judge the text as a claim or a question: is it so?"`)
		}
		given.Questions = jev.Object{{Key: "judgment", Value: map[string]any{
			"type": cmp.Or(given.Type, jev.TypeNoul), "instructions": given.Instructions, "criteria": given.Criteria,
		}}}
	}
	result, err := evaluate(ctx, b, given.evaluation)
	if err != nil {
		return nil, err
	}
	answers := result.(*jev.Reply).Answers
	return jev.Object{{Key: "answers", Value: answers}, {Key: "primaryValue", Value: answers[given.Questions[0].Key].Value()}}, nil
}

// Draft evaluates a chat model's reply to [DraftPrompt], leaving out its malformed questions.
func (b Box) Draft(ctx context.Context, reply string) (any, error) {
	var draft evaluation
	if json.Unmarshal(leadingJSON(reply[max(0, strings.Index(reply, "{")):]), &draft) != nil {
		return nil, errors.New("the model's draft is not a JSON object of state and questions")
	}
	usable := evaluation{State: draft.State}
	for _, field := range draft.Questions {
		if _, err := readQuestion(field); err == nil && len(usable.Questions) < 6 {
			usable.Questions = append(usable.Questions, field)
		}
	}
	result, err := evaluate(ctx, b, usable)
	return jev.Object{{Key: "questions", Value: usable.Questions}, {Key: "result", Value: result}}, err
}

// leadingJSON drops the prose or the code fence that models and hosts put after JSON.
func leadingJSON(text string) []byte {
	var value json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
		return []byte(text)
	}
	return value
}
