package advisor

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sayso-guard/sayso/jev"
)

// maskRequest masks every text of a request. An id or an option name that looks
// like a secret travels under an alias, which restore takes out of the reply.
func (a Advisor) maskRequest(request jev.Request) (masked jev.Request, restore func(*jev.Reply) *jev.Reply) {
	originals := map[string]string{}
	alias := func(name string) string {
		if a.Mask(name) == name {
			return name
		}
		alias := fmt.Sprintf("masked name %d", len(originals)+1)
		originals[alias] = name
		return alias
	}
	masked = jev.Request{State: a.maskValue(request.State), Questions: slices.Clone(request.Questions)}
	for i := range masked.Questions {
		question := &masked.Questions[i]
		question.ID, question.Instructions = alias(question.ID), a.maskValue(question.Instructions)
		question.Options, question.Levels = slices.Clone(question.Options), slices.Clone(question.Levels)
		for j, option := range question.Options {
			question.Options[j] = jev.Field{Key: alias(option.Key), Value: a.maskValue(option.Value)}
		}
		for j, level := range question.Levels {
			question.Levels[j] = a.maskValue(level)
		}
	}
	return masked, func(reply *jev.Reply) *jev.Reply {
		restored := *reply
		restored.Answers = renamed(reply.Answers, originals)
		for id, answer := range restored.Answers {
			answer.Probabilities = renamed(answer.Probabilities, originals)
			if original, found := originals[answer.Choice]; found {
				answer.Choice = original
			}
			restored.Answers[id] = answer
		}
		return &restored
	}
}

func renamed[V any](values map[string]V, names map[string]string) map[string]V {
	result := make(map[string]V, len(values))
	for key, value := range values {
		if name, found := names[key]; found {
			key = name
		}
		result[key] = value
	}
	return result
}

func (a Advisor) maskValue(value any) any {
	data, err := json.Marshal(value)
	if value == nil || err != nil {
		return value // the client omits nil, and reports a value that does not encode
	}
	return json.RawMessage(a.MaskJSON(data))
}
