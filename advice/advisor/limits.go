package advisor

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/jev"
)

const limitsVersion = 1

// Limits is the advisory features' own spending cap and breaker. They live in
// a file, because the features run in many processes, some for one request
// only. Where the file can't be kept, requests go unlimited rather than fail.
type Limits struct {
	File    string
	Dollars float64 // a day
	// Endpoint selects the circuit breaker. If it is empty there is none: a person
	// who types a command wants a real attempt.
	Endpoint string
}

type storedLimits struct {
	Version  int                     `json:"version"`
	Budget   jev.Budget              `json:"budget"`
	Breakers map[string]*jev.Breaker `json:"breakers,omitempty"`
}

// Admit implements [jev.Limit].
func (l Limits) Admit() (err error) {
	l.update(func(budget *jev.Budget, breaker *jev.Breaker) {
		if err = budget.Admit(); err == nil {
			err = breaker.Admit()
		}
	})
	return err
}

// Record implements [jev.Limit].
func (l Limits) Record(cost float64, err error) {
	l.update(func(budget *jev.Budget, breaker *jev.Breaker) {
		budget.Record(cost, err)
		breaker.Record(cost, err)
	})
}

// Spent returns the dollars that count toward the cap now.
func (l Limits) Spent() float64 {
	budget := &l.read().Budget
	_ = budget.Admit() // starts a new day if one is due
	return budget.Spent
}

func (l Limits) read() *storedLimits {
	stored := &storedLimits{}
	data, err := textfile.ReadBytes(l.File, 1<<20)
	if err != nil || json.Unmarshal(data, stored) != nil || stored.Version != limitsVersion {
		stored = &storedLimits{Version: limitsVersion}
	}
	stored.Budget.Dollars = l.Dollars
	return stored
}

func (l Limits) update(change func(*jev.Budget, *jev.Breaker)) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = os.MkdirAll(filepath.Dir(l.File), 0o700)
	lock := flock.New(l.File + ".lock")
	defer lock.Close()
	locked, _ := lock.TryLockContext(ctx, time.Millisecond)

	stored := l.read()
	before, _ := json.Marshal(stored)
	breaker := stored.Breakers[l.Endpoint]
	if breaker == nil {
		breaker = &jev.Breaker{}
	}
	change(&stored.Budget, breaker)
	if stored.Breakers == nil {
		stored.Breakers = map[string]*jev.Breaker{}
	}
	stored.Breakers[l.Endpoint] = breaker
	if l.Endpoint == "" || breaker.Failures == 0 {
		delete(stored.Breakers, l.Endpoint)
	}
	if data, err := json.Marshal(stored); err == nil && locked && !bytes.Equal(data, before) {
		_ = atomic.WriteFile(l.File, bytes.NewReader(data))
	}
}
