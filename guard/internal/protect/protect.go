// Package protect runs code that may panic or hang, and returns an error if it does.
package protect

import (
	"context"
	"errors"
	"fmt"
)

// ErrTimeout is worded for the human.
var ErrTimeout = errors.New("it took too long")

// Recover turns a panic into an error.
func Recover(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("there was an internal error in sayso: %v", cause)
		}
	}()
	return do()
}

// WithDeadline is [Recover] that returns when ctx ends, even if get has not. With an error the value is zero.
func WithDeadline[T any](ctx context.Context, get func() (T, error)) (T, error) {
	var got, zero T
	done := make(chan error, 1)
	go func() {
		done <- Recover(func() (err error) {
			got, err = get()
			return err
		})
	}()
	select {
	case err := <-done:
		if err != nil {
			return zero, err
		}
		return got, nil
	case <-ctx.Done():
		return zero, ErrTimeout
	}
}
