package git

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAnswerIsSharedOnlyWithThoseWhoAskedBeforeItStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, finish, answers := newQueue(4), make(chan struct{}), make(chan string, 64)
		var runs atomic.Int64
		ask := func() {
			text, _ := q.ask(t.Context(), "status", func(context.Context) (string, error) {
				run := runs.Add(1)
				<-finish
				return strconv.FormatInt(run, 10), nil
			})
			answers <- text
		}
		go ask()
		synctest.Wait()
		for range 63 {
			go ask()
		}
		synctest.Wait()
		close(finish)
		got := map[string]int{}
		for range 64 {
			got[<-answers]++
		}
		assert.Equal(t, map[string]int{"1": 1, "2": 63}, got)
		ask()
		assert.Equal(t, "3", <-answers)
		assert.Empty(t, q.latest)
	})
}

func TestWorkEndsWhenTheLastWhoAskedGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, errs := newQueue(1), make(chan error, 3)
		var running atomic.Int64
		ask := func(question string) context.CancelFunc {
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				_, err := q.ask(ctx, question, func(ctx context.Context) (string, error) {
					running.Add(1)
					defer running.Add(-1)
					<-ctx.Done()
					return "", ctx.Err()
				})
				errs <- err
			}()
			synctest.Wait()
			return cancel
		}
		for i, giveUp := range []context.CancelFunc{ask("first"), ask("second"), ask("second")} {
			assert.EqualValues(t, 1, running.Load(), "step %d", i)
			giveUp()
			require.ErrorIs(t, <-errs, context.Canceled)
			synctest.Wait()
		}
		assert.Zero(t, running.Load())
	})
}
