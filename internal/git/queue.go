package git

import (
	"context"
	"runtime"
	"sync"
)

// questions keeps a burst of calls from starting so many processes that none ends in time.
var questions = newQueue(max(4, runtime.NumCPU()))

// queue answers a few questions at a time. All who ask the same one before work on it
// starts share the answer, so nobody is given one that is older than their question.
type queue struct {
	slots chan struct{}

	mu     sync.Mutex
	latest map[string]*answer // by question, until it is done
}

type answer struct {
	started bool
	waiting int
	cancel  context.CancelFunc

	done chan struct{}
	text string
	err  error
}

func newQueue(slots int) *queue {
	return &queue{slots: make(chan struct{}, slots), latest: map[string]*answer{}}
}

func (q *queue) ask(ctx context.Context, question string, find func(context.Context) (string, error)) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	a := q.join(ctx, question, find)
	defer q.leave(a)
	select {
	case <-a.done:
		return a.text, a.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (q *queue) join(ctx context.Context, question string, find func(context.Context) (string, error)) *answer {
	q.mu.Lock()
	defer q.mu.Unlock()
	a := q.latest[question]
	if previous := a; a == nil || a.started || a.waiting == 0 {
		a = &answer{done: make(chan struct{})}
		ctx, a.cancel = context.WithCancel(context.WithoutCancel(ctx))
		q.latest[question] = a
		go q.work(ctx, question, a, previous, find)
	}
	a.waiting++
	return a
}

// leave gives the answer up when nobody waits for it any more.
func (q *queue) leave(a *answer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if a.waiting--; a.waiting == 0 {
		a.cancel()
	}
}

func (q *queue) work(ctx context.Context, question string, a, previous *answer, find func(context.Context) (string, error)) {
	if previous != nil {
		<-previous.done // meanwhile, those who ask the same gather here
	}
	q.slots <- struct{}{}
	q.mu.Lock()
	a.started = true
	q.mu.Unlock()

	a.text, a.err = find(ctx)

	<-q.slots
	q.mu.Lock()
	if q.latest[question] == a {
		delete(q.latest, question)
	}
	q.mu.Unlock()
	close(a.done)
}
