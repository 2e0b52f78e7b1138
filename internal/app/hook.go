package app

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

const maxCause = 300 // bytes

// Hook handles what a host sent, and calls reply exactly once with the whole of
// the hook's output. environ is the hook's environment, as "NAME=value".
//
// If the work outlasts [wire.Deadline], reply gets a [Fault] then, from another
// goroutine, and Hook may never return.
func (a *App) Hook(ctx context.Context, named hooks.Caller, payload []byte, environ []string, reply func([]byte)) {
	host := hosts.Calling(named, payload)
	var once sync.Once
	send := func(output []byte) { once.Do(func() { reply(output) }) }
	// Once the reply to a result is known, no fault in the bookkeeping may spoil it.
	var settled atomic.Pointer[[]byte]
	fail := func(cause error) {
		if known := settled.Load(); known != nil {
			send(*known)
		} else {
			send(Fault(host, payload, cause))
		}
	}
	watchdog := time.AfterFunc(wire.Deadline, func() { fail(fmt.Errorf("it took over %v", wire.Deadline)) })
	defer watchdog.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	// The engine gets the chance to stop by itself, and to say what it had found by then.
	ctx, cancel := context.WithTimeout(ctx, wire.Deadline-time.Second)
	defer cancel()
	send(a.handle(ctx, host, payload, hooks.NewEnv(a.Home, environ), &settled))
}

// Fault is the reply to a payload that could not be handled: a denial, or,
// when the call has already run, a notice in the place of its output.
func Fault(host hooks.Caller, payload []byte, cause error) []byte {
	host = hosts.Calling(host, payload)
	if wire.IsResult(payload) {
		return wire.Withhold(host.Name(), payload, mask.Line(cause.Error(), maxCause))
	}
	return host.Reply(guard.Fault(cause))
}

func (a *App) handle(ctx context.Context, host hooks.Caller, payload []byte, env hooks.Env, settled *atomic.Pointer[[]byte]) []byte {
	event, err := parse(host, payload, env)
	for _, answer := range event.Answers {
		_ = a.Project("").Engine.Answered(answer.Conversation, answer.CallID, answer.Yes) // the host has acted on it already
		if answer.Yes && answer.Waits {
			_ = a.Project("").Engine.Starting(ctx, answer.Conversation, answer.CallID) // what was kept before still is
		}
	}
	switch {
	case err != nil && wire.IsResult(payload):
		return Fault(host, payload, err)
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
		engine := a.Project(event.Result.Project).Engine
		output, err := engine.Hide(ctx, *event.Result)
		reply := event.Show(output)
		if err != nil {
			reply = Fault(host, payload, err)
		}
		settled.Store(&reply)
		_ = engine.Finished(ctx, *event.Result) // the result stands even if it cannot be recorded
		return reply
	}
	return host.Reply(guard.Verdict{Decision: guard.Pass})
}

func parse(host hooks.Caller, payload []byte, env hooks.Env) (hooks.Event, error) {
	if len(payload) > wire.MaxPayload {
		return hooks.Event{}, fmt.Errorf("the payload is over %d MB", wire.MaxPayload>>20)
	}
	return host.Parse(payload, env)
}
