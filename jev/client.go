package jev

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// DefaultTimeout applies when a client has none.
const DefaultTimeout = 10 * time.Second

const (
	maxAttempts   = 3
	firstWait     = 200 * time.Millisecond
	maxReplyBytes = 1 << 20
)

// Evaluator is the part of [Client] that most callers need.
type Evaluator interface {
	Evaluate(context.Context, Request) (*Reply, error)
}

// Client asks one endpoint with one key. It is safe for concurrent use.
type Client struct {
	Endpoint   Endpoint
	Key        string        // may be empty for a local endpoint
	Timeout    time.Duration // for all attempts together; an earlier deadline of the context wins
	Connection *Connection   // default: a direct one, shared by the process
	Limits     []Limit
}

// Ready returns the [*Error] that every request would end in because of the
// endpoint or the key, or nil. It sends nothing.
func (c Client) Ready() error {
	_, err := c.resolve()
	return err
}

func (c Client) resolve() (Client, error) {
	var err error
	if c.Endpoint, err = c.Endpoint.Resolve(); err != nil {
		return c, &Error{Outcome: BadEndpoint, Detail: err.Error()}
	}
	c.Key = strings.TrimSpace(c.Key)
	if c.Key == "" && !c.Endpoint.Local() {
		return c, &Error{Outcome: NoKey}
	}
	if strings.ContainsFunc(c.Key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return c, &Error{Outcome: BadKey, Detail: "it holds a space, a line break or a character that is not ASCII"}
	}
	c.Connection = cmp.Or(c.Connection, directConnection())
	return c, nil
}

// Evaluate sends the request, trying again within the deadline after a
// network error, a rate limit or a server error. Any error is an [*Error].
func (c Client) Evaluate(ctx context.Context, request Request) (*Reply, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	body, err := request.encode(c.Endpoint.Model)
	if err != nil {
		return nil, &Error{Outcome: BadRequest, Detail: err.Error()}
	}
	for _, limit := range c.Limits {
		if err := limit.Admit(); err != nil {
			return nil, err
		}
	}
	reply, err := c.exchange(ctx, body, request.Questions)
	var cost float64
	switch OutcomeOf(err) {
	case "":
		cost = reply.Usage.Cost
	case Timeout, Canceled, BadReply:
		cost = estimateCost(body) // the work may have been done and billed
	}
	for _, limit := range c.Limits {
		limit.Record(cost, err)
	}
	return reply, err
}

func (c Client) exchange(ctx context.Context, body []byte, questions []Question) (*Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, DefaultTimeout))
	defer cancel()
	deadline, _ := ctx.Deadline()
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = firstWait

	var failure *Error
	data, err := backoff.Retry(ctx, func() (data []byte, _ error) {
		switch data, failure = c.post(ctx, body); {
		case failure == nil:
			return data, nil
		case failure.Outcome != Unavailable && failure.Outcome != RateLimited:
			return nil, backoff.Permanent(failure)
		case failure.RetryAfter > 0:
			return nil, &backoff.RetryAfterError{Duration: failure.RetryAfter}
		}
		return nil, failure
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(time.Until(deadline)))
	if errors.Is(err, context.Canceled) {
		return nil, &Error{Outcome: Canceled}
	}
	if err != nil {
		return nil, failure
	}
	reply, err := decodeReply(data, questions, estimateCost(body))
	if err != nil {
		return nil, &Error{Outcome: BadReply, Detail: err.Error()}
	}
	return reply, nil
}

// post makes one attempt. It uses the transport directly, which follows no redirect.
func (c Client) post(ctx context.Context, body []byte) ([]byte, *Error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Endpoint.BaseURL+evaluatePath, bytes.NewReader(body))
	if err != nil {
		return nil, &Error{Outcome: BadEndpoint}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "sayso") // the firewall refuses some libraries' default
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	response, err := c.Connection.transport.RoundTrip(request)
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, statusFailure(response, data, c.Key)
	case err != nil && ctx.Err() != nil:
		return nil, networkFailure(ctx, err)
	case err != nil:
		return nil, &Error{Outcome: BadReply, Detail: "it was cut off"}
	case len(data) > maxReplyBytes:
		return nil, &Error{Outcome: BadReply, Detail: "it is over 1 MiB"}
	}
	return data, nil
}
