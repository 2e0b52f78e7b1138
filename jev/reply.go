package jev

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
)

// Reply holds an answer to every question of a request.
type Reply struct {
	Model   string            `json:"model"` // as the server names it
	Answers map[string]Answer `json:"answers"`
	Usage   Usage             `json:"usage"`
}

// Usage is what a request consumed.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Cost is in dollars: the server's own figure, or else TypeSafe's list price.
	Cost float64 `json:"cost"`
}

// Answer answers one question.
type Answer struct {
	Type          Type
	Noul          float64            // of a noul: the probability of yes
	Choice        string             // of a choice: the likeliest option
	Score         float64            // of a score: the expected level, from 0
	Confidence    float64            // of a choice or a score
	Probabilities map[string]float64 // by option, or by level: "0", "1", ...
}

// Value is the answer in short: its Noul, Choice or Score.
func (a Answer) Value() any {
	switch a.Type {
	case TypeChoice:
		return a.Choice
	case TypeScore:
		return a.Score
	}
	return a.Noul
}

// MarshalJSON writes the fields that belong to the answer's type.
func (a Answer) MarshalJSON() ([]byte, error) {
	fields := Object{{"type", a.Type}, {string(a.Type), a.Value()}}
	if a.Type != TypeNoul {
		fields = append(fields, Field{"confidence", a.Confidence}, Field{"probabilities", a.Probabilities})
	}
	return fields.MarshalJSON()
}

const (
	dollarsPerToken = 0.042 / 1e6 // output is free
	bytesPerToken   = 3.7         // an estimate: the tokenizer is not public
	// Probabilities come with two decimals, so each may be off by this much.
	rounding = 0.005 + 1e-9
)

func estimateCost(body []byte) float64 { return float64(len(body)) / bytesPerToken * dollarsPerToken }

// Numbers are pointers because a missing one would otherwise read as 0, a confident no.
type wireAnswer struct {
	Type                    Type
	Noul, Score, Confidence *float64
	Choice                  *string
	Probabilities           map[string]*float64
}

// decodeReply checks a reply against the questions. Its errors quote nothing
// from the reply, which may echo the request. If the server reports no
// usage, the given estimate is the cost.
func decodeReply(data []byte, questions []Question, estimate float64) (*Reply, error) {
	var wire struct {
		Model   string
		Answers map[string]*wireAnswer
		Usage   struct {
			InputTokens  uint32 `json:"input_tokens"`
			OutputTokens uint32 `json:"output_tokens"`
			Cost         *float64
		}
	}
	if json.Unmarshal(data, &wire) != nil {
		return nil, errors.New("it is not JSON of the expected shape")
	}
	if len(wire.Model) > 200 || strings.ContainsFunc(wire.Model, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return nil, errors.New("its model is not a name")
	}
	reply := &Reply{
		Model:   wire.Model,
		Answers: make(map[string]Answer, len(questions)),
		Usage:   Usage{int(wire.Usage.InputTokens), int(wire.Usage.OutputTokens), estimate},
	}
	if inRange(wire.Usage.Cost, math.MaxFloat32) {
		reply.Usage.Cost = *wire.Usage.Cost
	} else if wire.Usage.InputTokens > 0 {
		reply.Usage.Cost = float64(wire.Usage.InputTokens) * dollarsPerToken
	}
	for i, question := range questions {
		answer, err := wire.Answers[question.ID].check(question)
		if err != nil {
			return nil, fmt.Errorf("answer %d %w", i+1, err)
		}
		reply.Answers[question.ID] = answer
	}
	return reply, nil
}

func (w *wireAnswer) check(question Question) (Answer, error) {
	switch {
	case w == nil:
		return Answer{}, errors.New("is missing")
	case w.Type != question.Type:
		return Answer{}, fmt.Errorf("is not a %s", question.Type)
	case w.Type == TypeNoul && inRange(w.Noul, 1):
		return Answer{Type: TypeNoul, Noul: *w.Noul}, nil
	case w.Type == TypeNoul:
		return Answer{}, errors.New("has no probability from 0 to 1")
	case !inRange(w.Confidence, 1):
		return Answer{}, errors.New("has no confidence from 0 to 1")
	}
	probabilities, highest, err := distribution(w.Probabilities, question.outcomes())
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Type: w.Type, Confidence: *w.Confidence, Probabilities: probabilities}
	if w.Type == TypeScore {
		if !inRange(w.Score, float64(len(question.Levels)-1)) {
			return Answer{}, errors.New("has no score on the scale")
		}
		answer.Score = *w.Score
		return answer, nil
	}
	if w.Choice == nil || w.Probabilities[*w.Choice] == nil || probabilities[*w.Choice] < highest-2*rounding {
		return Answer{}, errors.New("does not choose its likeliest option")
	}
	answer.Choice = *w.Choice
	return answer, nil
}

// distribution checks that there is a probability for each outcome and no other, and that they add up.
func distribution(wire map[string]*float64, outcomes []string) (probabilities map[string]float64, highest float64, err error) {
	probabilities = make(map[string]float64, len(outcomes))
	var sum float64
	for _, outcome := range outcomes {
		p := wire[outcome]
		if !inRange(p, 1) || len(wire) != len(outcomes) {
			return nil, 0, errors.New("does not give one probability for each criterion")
		}
		probabilities[outcome], sum, highest = *p, sum+*p, max(highest, *p)
	}
	if math.Abs(sum-1) > rounding*float64(max(len(outcomes), 4)) {
		return nil, 0, errors.New("has probabilities that do not add up to 1")
	}
	return probabilities, highest, nil
}

func inRange(number *float64, limit float64) bool {
	return number != nil && *number >= 0 && *number <= limit
}
