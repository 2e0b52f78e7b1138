package calibrate

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/jev"
)

const (
	inFlight = 4
	// giveUpAfter this many failures in a row: the endpoint is down, or the key is wrong.
	giveUpAfter = 8
)

// Result is Jev's answer to a trial. With Err set there are no views.
type Result struct {
	Trial
	Views []authorize.View
	Reply *jev.Reply
	Err   error
}

// Cost estimates in dollars what [Run] would spend, at TypeSafe's list price.
func Cost(trials []Trial) (dollars float64) {
	for _, trial := range trials {
		dollars += trial.Case.Request().EstimateCost()
	}
	return dollars
}

// Run asks about each trial once. It calls done, from any goroutine, with the number finished.
func Run(ctx context.Context, client jev.Evaluator, trials []Trial, done func(int)) ([]Result, error) {
	results := make([]Result, len(trials))
	var finished, failing atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for i, trial := range trials {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			views, reply, err := trial.Case.Ask(ctx, client)
			results[i] = Result{trial, views, reply, err}
			done(int(finished.Add(1)))
			// The firewall refuses by content, so its refusals say nothing of the next request.
			if err == nil || jev.OutcomeOf(err) == jev.Firewall {
				failing.Store(0)
			} else if failing.Add(1) >= giveUpAfter {
				return fmt.Errorf("gave up after %d failures in a row: %w", giveUpAfter, err)
			}
			return nil
		})
	}
	return results, group.Wait()
}
