package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/internal/protect"
	"github.com/sayso-guard/sayso/guard/memory"
)

// newChain lists the ways to find the human's say-so, in the order in which they are tried.
func newChain(config Config) authorize.Chain {
	repeatable := config.Repeatable()
	return authorize.Chain{
		authorize.Grant{Grants: memory.Grants{State: config.State}},
		authorize.EarlierRefusal{Settled: repeatable},
		authorize.Around{Jev: authorize.Jev{Connect: config.Jev, Bands: config.Bands, Broken: config.Broken}, Repeatable: repeatable},
	}
}

// authorize decides a call of level 2 or 3.
func (ev *evaluation) authorize(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, ev.engine.config.Timeout)
	defer cancel()

	history, err := readHistory(ctx, ev.call)
	if errors.Is(err, call.ErrHistoryWithheld) {
		ev.Decision, ev.Cause, ev.NeedsHistory = Deny, sentence(err.Error()), true
		return
	}
	history, codes := withoutGrants(history)
	risky := riskyAmong(ev.Findings)
	ev.subject = ev.grantSubject(risky)
	request := authorize.Request{
		ID: ev.ID, Call: ev.call, Findings: risky, History: history, HistoryErr: err, Codes: codes,
		Switches: ev.switches(), Subject: ev.subject, Memory: ev.memory, DryRun: ev.dryRun,
	}
	ev.said = request.Said()
	opinion := ev.engine.chain.Decide(ctx, request)
	ev.Decision, ev.Cause, ev.Jev, ev.spentCode = Decision(opinion.Outcome), sentence(opinion.Cause), opinion.Jev, opinion.Code
	ev.Authority = opinion.Authority
	if opinion.Outcome != authorize.Pass && len(codes) > 0 {
		code := codes[len(codes)-1]
		if err := ev.engine.grants.Refuses(ev.subject, code); err != nil {
			ev.Cause = sentence(fmt.Sprintf("the code %s does not count: %v", code, err)) + " " + ev.Cause
		}
	}
	if opinion.Outcome != authorize.Pass && !ev.engine.config.Observe {
		ev.Covers = ev.engine.config.Repeatable().Offer(request, opinion)
	}
}

// switches reports whether the call may check out another branch.
func (ev *evaluation) switches() bool {
	return slices.ContainsFunc(ev.Effects, func(e effect.Effect) bool { return e.Has("switch") })
}

// isUnread reports whether a hard rule may lie in a part of the call that could not be read.
func (ev *evaluation) isUnread() bool {
	return slices.ContainsFunc(ev.Findings, func(f finding.Finding) bool { return f.HumanOnly })
}

func readHistory(ctx context.Context, c call.Call) (call.History, error) {
	if c.History == nil {
		return call.History{}, nil
	}
	return protect.WithDeadline(ctx, func() (call.History, error) { return c.History(ctx) })
}
