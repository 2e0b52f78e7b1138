package advisor

import (
	"cmp"
	"slices"

	"github.com/sayso-guard/sayso/jev"
)

// RelevantAt is the lowest probability at which a tool or a skill counts as relevant.
const RelevantAt = 0.65

const maxDescriptionChars = 600

// Candidate is a tool or a skill that may help with a task.
type Candidate struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Path        string  `json:"path,omitempty"`
	Probability float64 `json:"probability,omitempty"`
}

// Shortlist is candidates of one kind, each judged by one yes-or-no question. Several lists can share a request.
type Shortlist struct {
	Kind       string // "tool" or "skill"; starts each question's id
	Question   string // refers to `task`, and to the candidate as "this"
	Candidates []Candidate
}

// Questions returns one noul for each candidate. The request's state must hold `task`.
func (a Advisor) Questions(list Shortlist) []jev.Question {
	questions := make([]jev.Question, len(list.Candidates))
	for i, candidate := range list.Candidates {
		questions[i] = jev.Question{ID: list.id(candidate), Type: jev.TypeNoul, Instructions: jev.Object{
			{Key: "question", Value: list.Question},
			{Key: list.Kind, Value: candidate.Name},
			{Key: "description", Value: a.Excerpt(candidate.Description, maxDescriptionChars)},
		}}
	}
	return questions
}

// Relevant returns the candidates that reach the threshold, the likeliest
// first. A threshold can raise [RelevantAt] and never lower it.
func (s Shortlist) Relevant(reply *jev.Reply, threshold float64) []Candidate {
	relevant := []Candidate{}
	for _, candidate := range s.Candidates {
		candidate.Probability = reply.Answers[s.id(candidate)].Noul
		if candidate.Probability >= max(threshold, RelevantAt) {
			relevant = append(relevant, candidate)
		}
	}
	slices.SortStableFunc(relevant, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return relevant
}

func (s Shortlist) id(candidate Candidate) string { return s.Kind + ":" + candidate.Name }
