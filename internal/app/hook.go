package app

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// Hook handles what a host sent, and calls reply exactly once with the whole of
// the hook's output. environ is the hook's environment, as "NAME=value".
//
// If the work outlasts [wire.Deadline], reply gets a [Fault] then, from another
// goroutine, and Hook may never return.
func (a *App) Hook(ctx context.Context, host hooks.Host, payload []byte, environ []string, reply func([]byte)) {
	var once sync.Once
	send := func(output []byte) { once.Do(func() { reply(output) }) }
	watchdog := time.AfterFunc(wire.Deadline, func() {
		send(Fault(host, payload, fmt.Errorf("it took over %v", wire.Deadline)))
	})
	defer watchdog.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			send(Fault(host, payload, fmt.Errorf("internal error: %v", cause)))
		}
	}()
	// The engine gets the chance to stop by itself, and to say what it had found by then.
	ctx, cancel := context.WithTimeout(ctx, wire.Deadline-time.Second)
	defer cancel()
	send(a.handle(ctx, host, payload, hooks.NewEnv(a.Home, environ)))
}

// Fault is the reply to a payload that could not be handled: a denial, or
// nothing when the call has already run and a denial would only spoil its result.
func Fault(host hooks.Host, payload []byte, cause error) []byte {
	if wire.IsResult(payload) {
		return nil
	}
	return host.Reply(guard.Fault(cause))
}

func (a *App) handle(ctx context.Context, host hooks.Host, payload []byte, env hooks.Env) []byte {
	event, err := parse(host, payload, env)
	switch {
	case err != nil && wire.IsResult(payload):
		return nil
	case err != nil:
		return host.Reply(a.Project("").Engine.Reject(host.Name(), err))
	case event.Call != nil:
		c, engine := *event.Call, a.Project(event.Call.Project).Engine
		c.Moved = hosts.Folders(env)
		maps.Copy(c.Moved, event.Call.Moved) // what the host itself says is surer than a variable
		if c.Conversation == hooks.Probe {
			c.Approvable = false // a trial keeps nothing for undo
			return host.Reply(engine.Try(ctx, c))
		}
		return host.Reply(engine.Judge(ctx, c))
	case event.Result != nil:
		_ = a.Project(event.Result.Project).Engine.Finished(ctx, *event.Result) // the result stands even if it cannot be recorded
		return nil
	}
	for _, answer := range event.Answers {
		_ = a.Project("").Engine.Answered(answer.Conversation, answer.CallID, answer.Yes) // the host has acted on it already
	}
	return host.Reply(guard.Verdict{Decision: guard.Pass})
}

func parse(host hooks.Host, payload []byte, env hooks.Env) (hooks.Event, error) {
	if len(payload) > wire.MaxPayload {
		return hooks.Event{}, fmt.Errorf("the payload is over %d MB", wire.MaxPayload>>20)
	}
	return host.Parse(payload, env)
}
