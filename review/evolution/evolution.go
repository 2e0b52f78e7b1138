// Package evolution is DSH's Capability Evolution: before an agent builds a
// plugin it looks for one, and the human chooses what happens.
//
//	capability_resolve ─▶ capability_decide ─▶ plugin_review ─▶ capability_decide ─▶ plugin_install
//
// No tool takes the human's choice as an argument. This package words each
// question, the [Host] shows it, and what was picked is kept in a receipt.
package evolution

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/review"
)

// Host is the running DSH, during one tool call.
type Host interface {
	// Choose shows a dialog. A cancelled one gives the zero Answer.
	Choose(Question) (Answer, error)
	// Approve asks for DSH's one-time approval. It fails if nobody could be asked.
	Approve(reason string) (bool, error)
	// Abilities lists the agent's tools, and the skills that it may invoke.
	Abilities() ([]Ability, error)
	// Execute runs another of the agent's tools, and returns its value.
	Execute(tool string, arguments any) (json.RawMessage, error)
	// ModelKey returns the key with which a trial reaches the model.
	ModelKey() (string, error)
}

// Question is a dialog with one answer.
type Question struct {
	Question string   `json:"question"`
	Detail   string   `json:"detail,omitempty"`
	Options  []Option `json:"options"`
}

// Option is one way to answer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Answer is the label that the human picked, or what they typed instead.
type Answer struct {
	Selected []string `json:"selected"`
	Custom   string   `json:"custom"`
}

// Ability is a tool or a skill.
type Ability struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Call is a tool call, with the context that DSH supplies.
type Call struct {
	ID        string          `json:"id"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Agent     string          `json:"agent"` // the id of its session
	Dir       string          `json:"dir"`
	InPreset  bool            `json:"inPreset"`
}

// Service answers one request of a DSH.
type Service struct {
	State    string // sayso's state folder
	Reviewer review.Reviewer
	DSH      DSH
	Host     Host
}

func (s Service) grants() memory.Grants { return memory.Grants{State: s.State} }

func (s Service) path(parts ...string) string {
	return filepath.Join(s.State, "evolution", filepath.Join(parts...))
}

// Run runs one of the [Tools]. Its result and its error are both for the agent.
func (s Service) Run(ctx context.Context, c Call) (any, error) {
	run, known := map[string]func(context.Context, Call) (any, error){
		"capability_resolve": withArguments(s.resolve),
		"capability_decide":  withArguments(s.decide),
		"plugin_review":      withArguments(s.review),
		"plugin_install":     withArguments(s.install),
		"plugin_remove":      withArguments(s.remove),
	}[c.Tool]
	if !known {
		return nil, fmt.Errorf("there is no tool %q", c.Tool)
	}
	result, err := run(ctx, c)
	s.record(c, string(c.Arguments), err)
	return result, err
}

func withArguments[Arguments any](run func(context.Context, Call, Arguments) (any, error)) func(context.Context, Call) (any, error) {
	return func(ctx context.Context, c Call) (any, error) {
		var arguments Arguments
		decoder := json.NewDecoder(bytes.NewReader(c.Arguments))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&arguments); err != nil {
			return nil, fmt.Errorf("%w; pass only the tool's own arguments: the human's choice is never one of them", err)
		}
		return run(ctx, c, arguments)
	}
}

func (s Service) record(c Call, text string, refusal error) {
	row := ledger.Row{
		Kind: "evolution", Host: "dsh", Conversation: c.Agent, CallID: c.ID, Tool: c.Tool, Dir: c.Dir,
		Text: c.Tool + " " + text, Decision: "pass",
	}
	if refusal != nil {
		row.Decision, row.Cause = "deny", refusal.Error()
	}
	_, _ = ledger.In(s.State).Append(row) // the receipts are the record that matters
}

// approve fails unless the human says yes.
func (s Service) approve(reason string) error {
	yes, err := s.Host.Approve(reason)
	if err == nil && !yes {
		return errors.New("the human said no; do not try it another way")
	}
	return err
}
