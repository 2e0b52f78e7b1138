package authorize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/protect"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/jev"
)

// Jev asks Jev whether the human's messages permit a call. It has no opinion
// when Jev cannot be asked or does not answer.
//
// [Prepare] lays the call and the history out as a [Case]. [Case.Ask] puts it
// to Jev in one request, and gets a [View] of each risky action. [Bands.Outcome]
// turns a view into pass, ask or deny.
type Jev struct {
	// Connect is given the key that came with the call. Nil means that there is no key.
	Connect func(callKey string) (jev.Evaluator, error)
	Bands   Bands
	Broken  error // what is wrong with the settings; while it is set, Jev is not asked
}

// Authorize implements [Authorizer].
func (j Jev) Authorize(ctx context.Context, r Request) Opinion {
	evaluator, err := j.connect(ctx, r.Call.Key)
	if err != nil {
		return Opinion{Cause: err.Error(), keyless: errors.Is(err, errNoKey)}
	}
	if r.HistoryErr != nil {
		return Opinion{Cause: fmt.Sprint("your messages could not be read: ", r.HistoryErr)}
	}
	k, err := Prepare(r.Call, r.Findings, r.History)
	if err != nil {
		return Opinion{Cause: err.Error()}
	}

	start := time.Now()
	views, reply, err := k.Ask(ctx, evaluator)
	exchange := &ledger.Exchange{Shown: k.JSON(), Reply: reply, Millis: time.Since(start).Milliseconds(), Allow: j.Bands.Allow, Ask: j.Bands.Ask}
	if err != nil {
		return Opinion{Cause: unchecked(err).Error(), Jev: exchange}
	}
	exchange.P = new(slices.MinFunc(views, func(x, y View) int { return cmp.Compare(x.P, y.P) }).P)

	refused := map[string]memory.Refusal{}
	for i, view := range views {
		switch key := memory.Digest(k.Actions[i].Key); j.Bands.Outcome(view) {
		case Deny:
			refused[key] = memory.Denied
		case Ask:
			refused[key] = cmp.Or(refused[key], memory.Doubted)
		}
	}
	worst := j.Bands.Worst(views)
	return Opinion{Outcome: j.Bands.Outcome(worst), Cause: j.Bands.Explain(worst), Refused: refused, Jev: exchange}
}

// errNoKey describes a working setup, not a fault.
var errNoKey = errors.New("with no Jev key, only you can approve this")

func (j Jev) connect(ctx context.Context, callKey string) (jev.Evaluator, error) {
	if j.Broken != nil {
		return nil, fmt.Errorf("the settings are broken, so Jev was not asked: %w", j.Broken)
	}
	if j.Connect == nil {
		return nil, errNoKey
	}
	// A keyring can hang.
	evaluator, err := protect.WithDeadline(ctx, func() (jev.Evaluator, error) { return j.Connect(callKey) })
	if errors.Is(err, jev.NoKey) {
		return nil, errNoKey
	} else if err != nil {
		return nil, unchecked(err)
	}
	return evaluator, nil
}

func unchecked(cause error) error {
	return fmt.Errorf("your messages could not be checked: %w", cause)
}
