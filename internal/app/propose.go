package app

import (
	"context"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
)

// Propose makes the call in which an agent in this project would run a shell
// command, after the human had said these things.
func (p *Project) Propose(command string, said ...string) call.Call {
	var history call.History
	for _, text := range said {
		history.Messages = append(history.Messages, call.Message{Text: text})
	}
	return call.Call{
		Host: "check", Tool: "shell", Actions: []call.Action{call.Shell{Command: command}},
		Dir: p.Dir, Project: p.Dir, Home: p.App.Home, Approvable: true,
		History: func(context.Context) (call.History, error) { return history, nil },
	}
}

// Inputs lists what Rego sees of each of a call's effects.
func (p *Project) Inputs(ctx context.Context, c call.Call) ([]map[string]any, error) {
	inspector, err := guard.NewInspector(p.Config.Policy)
	if err != nil {
		return nil, err
	}
	found, err := inspector.Inspect(ctx, c, func() effect.Footprint { return effect.Footprint{} })
	inputs := make([]map[string]any, len(found.Effects))
	for i, e := range found.Effects {
		inputs[i] = e.Input()
	}
	return inputs, err
}
