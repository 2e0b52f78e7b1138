package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/jev"
)

const (
	maxQuestions = 64
	maxIDChars   = 160
)

const questionFormat = `1 to 64 questions, keyed by ids of your own. Each is {"type", "instructions", "criteria"}. ` +
	`Type "noul" asks yes or no; criteria may be {"true": ..., "false": ...}. ` +
	`Type "choice": criteria maps 2 to 255 option names to a description or null. ` +
	`Type "score": criteria lists 2 to 10 level descriptions, lowest first.`

// DraftPrompt asks a chat model to turn a person's words into arguments for jev_evaluate.
const DraftPrompt = `Turn the user's text into a request for a classifier. Reply with one JSON object and nothing else: ` +
	`{"state": the facts to judge, "questions": {...}}. Use at most 6 questions. The format allows ` + questionFormat

func stateProperty(description string) property {
	return property{name: "state", schema: map[string]any{
		"description": description,
		"oneOf": []map[string]any{
			{"type": "object", "additionalProperties": true}, {"type": "array", "items": map[string]any{}}, {"type": "string"},
		},
	}}
}

func evaluateTool() Tool {
	questions := newProperty("questions", "object", questionFormat)
	questions.schema["additionalProperties"] = true
	return Tool{
		Name: "jev_evaluate",
		Description: "Ask Jev, a fast classifier, typed questions about a state, and get probabilities. " +
			"The state is sent to the Jev service with secrets masked. The answers are advice and permit nothing.",
		Parameters: schema(
			stateProperty("Every fact that the questions need, and nothing else."),
			questions,
			optional(newProperty("model", "string", "Leave empty for the configured Jev model.")),
		),
		run: withArguments(evaluate),
	}
}

type evaluation struct {
	State     json.RawMessage `json:"state"`
	Questions jev.Object      `json:"questions"`
	Model     string          `json:"model"`
}

func evaluate(ctx context.Context, b Box, e evaluation) (any, error) {
	if err := checkState(e.State); err != nil {
		return nil, err
	}
	if len(e.Questions) == 0 || len(e.Questions) > maxQuestions {
		return nil, fmt.Errorf("give 1 to %d questions, not %d", maxQuestions, len(e.Questions))
	}
	request := jev.Request{State: e.State}
	for _, field := range e.Questions {
		question, err := readQuestion(field)
		if err != nil {
			return nil, fmt.Errorf("question %.160q: %w", field.Key, err)
		}
		request.Questions = append(request.Questions, question)
	}
	b.Advisor.Client.Endpoint.Model = cmp.Or(e.Model, b.Advisor.Client.Endpoint.Model)
	reply, err := b.Advisor.Ask(ctx, "jev_evaluate", request)
	if err != nil {
		return nil, err
	}
	return reply, nil
}

func checkState(state json.RawMessage) error {
	var text string
	if len(state) == 0 || json.Unmarshal(state, &text) == nil && strings.TrimSpace(text) == "" {
		return errors.New("the state is missing or blank")
	}
	return nil
}

func readQuestion(field jev.Field) (jev.Question, error) {
	var given struct {
		Type                   jev.Type
		Instructions, Criteria *json.RawMessage
	}
	raw, _ := json.Marshal(field.Value)
	if err := decodeStrictly(raw, &given); err != nil {
		return jev.Question{}, err
	}
	question := jev.Question{ID: field.Key, Type: given.Type}
	if given.Instructions != nil {
		question.Instructions = given.Instructions
	}
	var levels []json.RawMessage
	switch {
	case utf8.RuneCountInString(field.Key) > maxIDChars:
		return question, fmt.Errorf("its id is over %d characters", maxIDChars)
	case given.Criteria == nil:
	case given.Type == jev.TypeScore && json.Unmarshal(*given.Criteria, &levels) != nil:
		return question, errors.New("a score's criteria are an array")
	case given.Type != jev.TypeScore && json.Unmarshal(*given.Criteria, &question.Options) != nil:
		return question, errors.New("its criteria must be an object")
	}
	for _, level := range levels {
		question.Levels = append(question.Levels, level)
	}
	return question, question.Check()
}
