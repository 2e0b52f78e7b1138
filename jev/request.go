package jev

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Type is the kind of a question and of its answer.
type Type string

// The three kinds of question.
const (
	TypeNoul   Type = "noul"
	TypeChoice Type = "choice"
	TypeScore  Type = "score"
)

// How many options a choice, and how many levels a score, may have.
const (
	MaxOptions = 255
	MaxLevels  = 10
)

// Request is a state and the questions about it. Each is answered on its own.
type Request struct {
	State     any // a string, an [Object] or a slice
	Questions []Question
}

// Question is one thing to ask. Jev does not see its ID.
type Question struct {
	ID           string
	Type         Type
	Instructions any    // a string, an [Object] or a slice
	Options      Object // of a choice; for a noul, what "true" and "false" mean
	Levels       []any  // of a score, the lowest first
}

// Noul is the service's name for a yes-or-no question. Its answer is the probability of yes.
func Noul(id, instructions string) Question {
	return Question{ID: id, Type: TypeNoul, Instructions: instructions}
}

// Meaning returns the noul with a description of each answer.
func (q Question) Meaning(yes, no string) Question {
	q.Options = Object{{"true", yes}, {"false", no}}
	return q
}

// Choice asks which option fits best. Each is a name and a description or nil.
func Choice(id, instructions string, options Object) Question {
	return Question{ID: id, Type: TypeChoice, Instructions: instructions, Options: options}
}

// Score asks for a place on a scale, whose levels are given lowest first.
func Score(id, instructions string, levels ...any) Question {
	return Question{ID: id, Type: TypeScore, Instructions: instructions, Levels: levels}
}

// MarshalJSON writes the question as the service takes it, without its ID.
func (q Question) MarshalJSON() ([]byte, error) {
	fields := Object{{"type", q.Type}}
	if q.Instructions != nil {
		fields = append(fields, Field{"instructions", q.Instructions})
	}
	if q.Type == TypeScore {
		fields = append(fields, Field{"criteria", q.Levels})
	} else if len(q.Options) > 0 {
		fields = append(fields, Field{"criteria", q.Options})
	}
	return fields.MarshalJSON()
}

// outcomes are the keys of the probabilities that answer a choice or a score.
func (q Question) outcomes() []string {
	if q.Type == TypeChoice {
		return q.Options.keys()
	}
	levels := make([]string, len(q.Levels))
	for i := range levels {
		levels[i] = strconv.Itoa(i)
	}
	return levels
}

// Check returns why the service would refuse the question, or nil.
func (q Question) Check() error {
	if q.ID == "" {
		return errors.New("its id is empty")
	}
	names := q.Options.keys()
	if hasDuplicates(names) {
		return errors.New("two of its criteria have the same name")
	}
	switch q.Type {
	case TypeNoul:
		if slices.ContainsFunc(names, func(name string) bool { return name != "true" && name != "false" }) {
			return errors.New(`a noul's criteria are "true" and "false"`)
		}
		if len(names) == 0 && (q.Instructions == nil || q.Instructions == "") {
			return errors.New("a noul needs instructions or criteria")
		}
	case TypeChoice:
		if len(names) < 2 || len(names) > MaxOptions {
			return fmt.Errorf("a choice takes 2 to %d options, not %d", MaxOptions, len(names))
		}
	case TypeScore:
		if len(q.Levels) < 2 || len(q.Levels) > MaxLevels {
			return fmt.Errorf("a score takes 2 to %d levels, not %d", MaxLevels, len(q.Levels))
		}
	default:
		return errors.New("its type must be noul, choice or score")
	}
	return nil
}

// encode returns the body to send, or why the service would refuse it.
func (r Request) encode(model string) ([]byte, error) {
	if len(r.Questions) == 0 {
		return nil, errors.New("there is no question")
	}
	questions := make(Object, len(r.Questions))
	for i, question := range r.Questions {
		if err := question.Check(); err != nil {
			return nil, fmt.Errorf("question %d: %w", i+1, err)
		}
		questions[i] = Field{question.ID, question}
	}
	if hasDuplicates(questions.keys()) {
		return nil, errors.New("two questions have the same id")
	}
	state, err := marshal(r.State)
	if err != nil || !slices.Contains([]byte(`"{[`), state[0]) {
		return nil, errors.New("the state must be text, an object or an array")
	}
	body, err := Object{{"model", model}, {"state", r.State}, {"questions", questions}}.MarshalJSON()
	if err != nil {
		return nil, errors.New("a question cannot be written as JSON")
	}
	return body, nil
}

func hasDuplicates(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

// EstimateCost is about what the request would cost in dollars, at TypeSafe's
// list price. One that is not valid is never sent, and costs nothing.
func (r Request) EstimateCost() float64 {
	body, _ := r.encode(DefaultModel)
	return estimateCost(body)
}
