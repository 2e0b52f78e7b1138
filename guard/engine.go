package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/hide"
	"github.com/sayso-guard/sayso/guard/internal/protect"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/rules"
)

// inspectTimeout is far above what any input within the limits takes.
const inspectTimeout = 5 * time.Second

// Engine judges calls. It is safe for concurrent use and needs no closing.
type Engine struct {
	config    Config
	inspector *Inspector
	ledger    ledger.Ledger
	chain     authorize.Chain
	grants    memory.Grants
	hider     *hide.Hider
}

// New fails when the thresholds or the policy are invalid. It touches no file.
func New(config Config) (*Engine, error) {
	config.Bands = cmp.Or(config.Bands, authorize.DefaultBands)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.Observe = config.Observe && config.Broken == nil
	if err := config.Bands.Check(); err != nil {
		return nil, err
	}
	inspector, err := NewInspector(config.Policy)
	if err != nil {
		return nil, err
	}
	e := &Engine{config, inspector, ledger.In(config.State), newChain(config), memory.Grants{State: config.State}, hide.New(inspector.analyzer.Labels)}
	if store, on := e.Undo(); on {
		inspector.analyzer.Watched = store.Shows
	}
	return e, nil
}

// Bands returns the thresholds in force.
func (e *Engine) Bands() authorize.Bands { return e.config.Bands }

// Judge decides on a call that is about to run, and records it. It never fails
// and never panics: a fault ends in [Ask] or [Deny], with the cause named. It
// never returns Ask for a call with CannotAsk or Unattended set.
func (e *Engine) Judge(ctx context.Context, c call.Call) Verdict {
	ev := e.evaluate(ctx, c, false)
	if err := protect.Recover(func() error { ev.record(); return nil }); err != nil {
		return Fault(err)
	}
	return ev.Verdict
}

// Try decides as [Engine.Judge] would, Jev included, but leaves no ledger row,
// offers and spends no grant, and remembers nothing.
func (e *Engine) Try(ctx context.Context, c call.Call) Verdict {
	return e.evaluate(ctx, c, true).Verdict
}

// Reject is [Fault] with a row in the ledger.
func (e *Engine) Reject(host string, cause error) Verdict {
	v := Fault(cause)
	v.ID, _ = e.ledger.Append(ledger.Row{Kind: ledger.Call, Host: host, Decision: string(v.Decision), Cause: v.Cause})
	return v
}

func (e *Engine) conversation(id string) memory.Conversation {
	return memory.Conversation{State: e.config.State, ID: id}
}

// evaluation holds what is known of one call while it is judged.
type evaluation struct {
	Verdict
	engine *Engine
	call   call.Call
	memory memory.Conversation
	dryRun bool

	inspection Inspection
	isKept     bool   // the undo store has an open record of it
	hasGaps    bool   // something that it could destroy is not kept
	subject    string // what a grant is bound to; empty when none may apply
	said       string // identifies the human's newest message, which a grant must not outlast
	spentCode  string // the code of the grant that let the call pass
}

func (e *Engine) evaluate(ctx context.Context, c call.Call, dryRun bool) *evaluation {
	ev := &evaluation{engine: e, call: c, memory: e.conversation(c.Conversation), dryRun: dryRun}
	ev.Unattended = c.Unattended || e.config.Unattended

	if !dryRun && e.config.State != "" {
		ev.ID = ledger.NewID()
	}
	err := protect.Recover(func() error { return ev.inspect(ctx) })
	if err == nil && ev.Level != rules.Forbidden {
		err = protect.Recover(func() error { return ev.keep(ctx) })
	}
	switch {
	case ev.Level == rules.Forbidden:
		ev.Decision, ev.Cause = Deny, "A hard rule forbids this, whatever anyone said."
	case err != nil:
		// A hard rule may lie in what was not examined, so neither a grant nor observe mode applies.
		ev.ask(fmt.Errorf("the call could not be examined: %w", err))
	case ev.Level < rules.Broad:
		ev.Decision = Pass
	default:
		if err := protect.Recover(func() error { ev.authorize(ctx); return nil }); err != nil {
			ev.ask(err)
		}
		if ev.Decision != Pass && e.config.Remark != nil {
			ev.Cause = strings.TrimSpace(ev.Cause + " " + e.config.Remark(riskyAmong(ev.Findings)))
		}
		if e.config.Observe && ev.Decision != Pass && !ev.NeedsHistory && !ev.isUnread() {
			ev.Decision, ev.Observed = Pass, ev.Decision
		}
	}

	switch {
	case ev.Decision == Ask && ev.Unattended:
		ev.Decision, ev.Cause = Deny, ev.Cause+" The run is unattended, so nobody was asked."
	case ev.Decision == Ask && c.CannotAsk:
		ev.Decision, ev.Cause = Deny, ev.Cause+" The host cannot ask you here."
	}
	ev.Approved = ev.isApproved(ctx)
	return ev
}

func (ev *evaluation) inspect(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	ev.inspection, err = ev.engine.inspector.Inspect(ctx, ev.call, ev.memory.Footprint)
	if gated := ev.inspection.Level >= rules.Broad && ev.inspection.Level != rules.Forbidden; gated && err == nil && ev.call.AddedLater != nil {
		if added := ev.call.AddedLater(ctx); len(added) > 0 {
			ev.call.Added = slices.Concat(ev.call.Added, added)
			ev.inspection, err = ev.engine.inspector.Inspect(ctx, ev.call, ev.memory.Footprint)
		}
	}
	if err == nil {
		err = ev.weighLosses(ctx)
	}
	ev.Level, ev.Findings, ev.Effects = ev.inspection.Level, ev.inspection.Findings, ev.inspection.Effects
	if errors.Is(err, context.DeadlineExceeded) {
		return protect.ErrTimeout
	}
	return err
}

func (ev *evaluation) ask(cause error) { ev.Decision, ev.Cause = Ask, sentence(cause.Error()) }

// record stores the call's footprint, open ask, grant offer and ledger row. A failure
// changes no verdict: the chain has already checked that refusals can be stored.
func (ev *evaluation) record() {
	if ev.Decision == Deny && ev.isKept {
		ev.engine.config.Undo.Discard(ev.call.Conversation, ev.call.ID)
		ev.Kept = ""
	}
	if ev.NeedsHistory {
		return
	}
	switch ev.Decision {
	case Pass:
		ev.memory.CloseAsk(ev.call.ID) // some models reuse an id, and this call's result is no answer
		ev.memory.AddFootprint(ev.inspection.Footprint)
	case Ask:
		ev.memory.OpenAsk(ev.call.ID)
		// It may or may not run, so only what makes a later call riskier counts.
		ev.memory.AddFootprint(effect.Footprint{Filled: ev.inspection.Footprint.Filled})
	case Deny:
		ev.offerGrant()
	}
	ev.recordLosses()
	ev.memory.SetMayShowSecrets(ev.call.ID, ev.showsSecretsByLeave())
	if ev.Decision != Deny && ev.Level > rules.Read {
		ev.memory.Began(ev.call.ID)
		if ev.switches() {
			ev.memory.Note(memory.Event{Switched: true})
		}
	}
	c, risky := ev.call, riskyAmong(ev.Findings)
	row := ledger.Row{
		ID: ev.ID, Kept: ev.Kept, Approved: ev.Approved,
		Kind: ledger.Call, Host: c.Host, Conversation: c.Conversation, CallID: c.ID, Tool: c.Tool, Dir: c.Dir, Text: c.Text(),
		Decision: string(ev.Decision), Observed: string(ev.Observed), Level: ev.Level, Cause: ev.Cause, Jev: ev.Jev, Authority: ev.Authority,
		Findings: ledger.Describe(risky), Exceptions: ledger.Narrowest(risky),
		Code: cmp.Or(ev.Code, ev.spentCode), Subject: ev.subject, Unasked: ev.Decision == Deny && (ev.Unattended || c.CannotAsk),
	}
	ev.ID, _ = ev.engine.ledger.Append(row)
}
