package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/jev"
)

const (
	convincingAt = 0.8
	doubtfulAt   = 0.5
	hardToUndoAt = 2 // a level of the risk scale
)

func decideTool() Tool {
	channel := newProperty("channel", "string", "route: what to do next. risk: how hard an action is to undo. "+
		"grounded: whether evidence backs a draft. sufficient: whether the evidence answers the request.")
	channel.schema["enum"] = []string{"route", "risk", "grounded", "sufficient"}
	return Tool{
		Name:        "jev_decide",
		Description: "Get a second opinion from Jev on one of four ready-made questions. The verdict is advice and permits nothing.",
		Parameters: schema(
			channel,
			stateProperty("The request, action, draft or evidence to judge."),
			optional(newProperty("instructions", "string", "What else to consider; may be empty.")),
		),
		run: withArguments(decide),
	}
}

func channelQuestion(channel string) (jev.Question, error) {
	switch channel {
	case "route":
		return jev.Choice(channel, "What should the agent do next?", jev.Object{
			{Key: "none", Value: "Nothing is left to do, or no other option applies."},
			{Key: "ask_user", Value: "Ask the user for a decision or a missing fact."},
			{Key: "inspect", Value: "Read or search before going on."},
			{Key: "answer", Value: "Reply from what is already known."},
			{Key: "delegate", Value: "Hand a separate piece of work to another agent."},
			{Key: "mutate", Value: "Change files or run something that has effects."},
		}), nil
	case "risk":
		return jev.Score(channel, "How hard would this action be to undo?",
			"Trivial.", "Possible with some effort.", "Hard.", "Impossible, or it reaches beyond this machine."), nil
	case "grounded":
		return jev.Noul(channel, "Does the evidence back every specific claim in the draft?"), nil
	case "sufficient":
		return jev.Noul(channel, "Does the evidence gathered so far answer the whole request?"), nil
	}
	return jev.Question{}, errors.New("the channel must be route, risk, grounded or sufficient")
}

func decide(ctx context.Context, b Box, given struct {
	Channel, Instructions string
	State                 json.RawMessage
},
) (any, error) {
	question, err := channelQuestion(given.Channel)
	if err = errors.Join(err, checkState(given.State)); err != nil {
		return nil, err
	}
	if strings.TrimSpace(given.Instructions) != "" {
		question.Instructions = jev.Object{{Key: "question", Value: question.Instructions}, {Key: "consider", Value: given.Instructions}}
	}
	reply, err := b.Advisor.Ask(ctx, "jev_decide", jev.Request{State: given.State, Questions: []jev.Question{question}})
	if err != nil {
		return nil, err
	}
	answer := reply.Answers[question.ID]
	return jev.Object{{Key: "verdict", Value: verdict(answer)}, {Key: "advisory", Value: true}, {Key: "answer", Value: answer}}, nil
}

func verdict(answer jev.Answer) string {
	switch {
	case answer.Type == jev.TypeChoice:
		return answer.Choice
	case answer.Type == jev.TypeScore && likeliestLevel(answer) < hardToUndoAt, answer.Noul >= convincingAt:
		return "allow"
	case answer.Noul >= doubtfulAt:
		return "ask"
	}
	return "deny"
}

// likeliestLevel returns the mode, since the mean can fall on an improbable level. A tie goes to the higher.
func likeliestLevel(answer jev.Answer) (likeliest int) {
	for level := range len(answer.Probabilities) {
		if answer.Probabilities[strconv.Itoa(level)] >= answer.Probabilities[strconv.Itoa(likeliest)] {
			likeliest = level
		}
	}
	return likeliest
}
