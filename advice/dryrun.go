package advice

import (
	"cmp"
	"context"
	"errors"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/jev"
)

// dryRunner returns the function behind jev_gate. The human's instructions come
// from the host's payload, never from the agent; without one only the rules apply.
func (s *Service) dryRunner(scope Scope, payload []byte) func(context.Context, string) (any, error) {
	return func(ctx context.Context, command string) (any, error) {
		project := s.App.Project(scope.Dir)
		c := project.Propose(command)
		c.Moved = hosts.Folders(s.Env)
		c.History = func(context.Context) (call.History, error) {
			return call.History{}, errors.New("this dry run cannot see the conversation; the real call is judged against it")
		}
		if payload != nil {
			actual, err := s.parseCall(payload)
			if err != nil {
				return nil, err
			}
			c.Conversation, c.History, c.Key = actual.Conversation, actual.History, actual.Key
		}
		// It asks the guard's own Jev, but an agent's dry runs must not use up the guard's limits.
		config := project.Config
		config.Jev = func(key string) (jev.Evaluator, error) {
			client, err := project.Jev(key)
			client.Limits = []jev.Limit{s.limits(project.Endpoint)}
			return client, cmp.Or(err, client.Ready())
		}
		engine, err := guard.New(config)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, wire.Deadline)
		defer cancel()
		verdict := engine.Try(ctx, c)
		s.record(scope, ledger.Row{Tool: "jev_gate", Text: command, Level: verdict.Level, Cause: verdict.Cause})
		return cli.NewVerdict(verdict), nil
	}
}

func (s *Service) parseCall(payload []byte) (*call.Call, error) {
	host, err := hosts.Named(s.Caller)
	if err != nil {
		return nil, err
	}
	event, err := host.Parse(payload, s.Env)
	if err == nil && event.Call == nil {
		err = errors.New("the host sent no call")
	}
	return event.Call, err
}
