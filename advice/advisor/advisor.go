// Package advisor is how the advisory features reach Jev. Whatever they ask is
// masked first and recorded after. Their answers advise and never authorize.
package advisor

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/jev"
)

// Advisor asks Jev for the advisory features.
type Advisor struct {
	Client   jev.Client
	Mask     func(text string) string     // hides the secrets in a text
	MaskJSON func(document []byte) []byte // the same in JSON, where a key can mark its value as secret
	Record   func(Use)                    // may be nil
	// Unusable, if set, is why there is no client. Every request ends in it.
	Unusable *jev.Error
}

// Use is the record of one request.
type Use struct {
	Feature string
	Reply   *jev.Reply // nil after a failure
	Err     error
	Took    time.Duration
}

// Ready returns the error that any request would fail with before being sent, or nil.
func (a Advisor) Ready() error {
	if a.Unusable != nil {
		return a.Unusable
	}
	return a.Client.Ready()
}

// Ask masks the request and evaluates it. Any error is a [*jev.Error].
func (a Advisor) Ask(ctx context.Context, feature string, request jev.Request) (*jev.Reply, error) {
	if err := a.Ready(); err != nil {
		return nil, err
	}
	masked, restore := a.maskRequest(request)
	start := time.Now()
	reply, err := a.Client.Evaluate(ctx, masked)
	if a.Record != nil {
		a.Record(Use{feature, reply, err, time.Since(start)})
	}
	if err != nil {
		return nil, err
	}
	return restore(reply), nil
}

// Excerpt returns the start of a text for a request, up to limit characters.
// It masks before it cuts, since half a secret is no longer recognized.
func (a Advisor) Excerpt(text string, limit int) string { return Clip(a.Mask(text), limit) }

// maxPromptChars keeps a pasted log from drowning what the user asks for.
const maxPromptChars = 4000

// Prompt is [Advisor.Excerpt] for what a user typed. Of a long text it keeps
// both ends, since the request may come before or after what was pasted.
func (a Advisor) Prompt(text string) string {
	runes := []rune(a.Mask(text))
	if len(runes) <= maxPromptChars {
		return string(runes)
	}
	return string(runes[:maxPromptChars/2]) + cutMark + string(runes[len(runes)-maxPromptChars/2:])
}

const cutMark = " [cut] "

// Clip returns the first limit characters of a text, with a mark if there were more.
func Clip(text string, limit int) string {
	end := 0
	for range limit {
		_, size := utf8.DecodeRuneInString(text[end:])
		if end += size; end == len(text) {
			return text
		}
	}
	return text[:end] + strings.TrimRight(cutMark, " ")
}

// Unavailable is what an automatic feature tells the user when it leaves a turn untouched.
func Unavailable(feature string, err error) string {
	return "sayso: Jev was unavailable for " + feature + ", so nothing was changed: " + err.Error()
}
