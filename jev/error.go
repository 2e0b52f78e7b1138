package jev

import (
	"errors"
	"time"
)

// Outcome names why there is no answer. It is an error itself, so that
// errors.Is(err, jev.NoKey) works, and its value is fit for a log.
type Outcome string

// The ways in which a request can fail.
const (
	NoKey       Outcome = "no-key"       // nothing was sent
	BadKey      Outcome = "bad-key"      // 401, or a 403 from the service itself
	NoCredit    Outcome = "no-credit"    // 402
	Firewall    Outcome = "firewall"     // a 403 page, usually for the request's content; the key is fine
	BadEndpoint Outcome = "bad-endpoint" // an unusable base URL, a redirect or a 404
	BadRequest  Outcome = "bad-request"
	TooLarge    Outcome = "too-large" // more than Jev can read at once
	RateLimited Outcome = "rate-limited"
	Unavailable Outcome = "unavailable" // no connection, or a server error
	Timeout     Outcome = "timeout"
	Canceled    Outcome = "canceled"
	BadReply    Outcome = "bad-reply"
	BreakerOpen Outcome = "breaker-open" // nothing was sent
	OverBudget  Outcome = "over-budget"  // nothing was sent
)

// Error says what happened in words for a person.
func (o Outcome) Error() string {
	return map[Outcome]string{
		NoKey:       "no Jev key is set",
		BadKey:      "Jev did not accept the key",
		NoCredit:    "the Jev account is out of credit",
		Firewall:    "the firewall in front of Jev refused the request",
		BadEndpoint: "the Jev endpoint is not usable",
		BadRequest:  "the request to Jev is not valid",
		TooLarge:    "the request is too large for Jev",
		RateLimited: "Jev's rate limit was reached",
		Unavailable: "Jev is unavailable",
		Timeout:     "Jev did not answer in time",
		Canceled:    "the request to Jev was canceled",
		BadReply:    "Jev's reply is not valid",
		BreakerOpen: "Jev is not being asked for a while, after failing",
		OverBudget:  "the spending cap for Jev was reached",
	}[o]
}

// Error is a failed request. It quotes nothing of the key, the request or the reply.
type Error struct {
	Outcome    Outcome
	Detail     string        // may be empty
	RetryAfter time.Duration // from the Retry-After header
}

func (e *Error) Error() string {
	if e.Detail == "" {
		return e.Outcome.Error()
	}
	return e.Outcome.Error() + " (" + e.Detail + ")"
}

// Unwrap returns the outcome.
func (e *Error) Unwrap() error { return e.Outcome }

// OutcomeOf returns the outcome in err, or "" if it holds none.
func OutcomeOf(err error) Outcome {
	outcome, _ := errors.AsType[Outcome](err)
	return outcome
}
