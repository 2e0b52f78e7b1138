package authorize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/mask"
)

const (
	shortReply    = 120 // characters
	maxAgentBytes = 6000
	// reserve covers the keys of the fields that fit adds, and its note.
	reserve = 400
)

// fit adds as much of the history as there is room for, in whole messages.
func (k *Case) fit(history call.History) error {
	room := MaxBytes - reserve - len(encode(k))
	if room < 0 {
		return fmt.Errorf("the risky part of the call is %w", ErrTooLarge)
	}
	// take masks text and makes room for it, if there is any.
	take := func(text string) (string, bool) {
		if len(text) > 2*room { // not worth masking
			return "", false
		}
		text = mask.Secrets(text)
		size := len(encode(text))
		if size > room {
			return "", false
		}
		room -= size
		return text, true
	}

	var ok bool
	newest, earlier := history.Messages[len(history.Messages)-1], history.Messages[:len(history.Messages)-1]
	if k.Newest, ok = take(newest.Text); !ok {
		return fmt.Errorf("your newest message is %w", ErrTooLarge)
	}
	for _, text := range history.Standing {
		if text, ok = take(text); !ok {
			return fmt.Errorf("the instruction files are %w", ErrTooLarge)
		}
		k.Standing = append(k.Standing, text)
	}
	if len(earlier) > 0 {
		first, ok := take(earlier[0].Text)
		if !ok {
			return fmt.Errorf("your first message is %w", ErrTooLarge)
		}
		k.Earlier, earlier = []string{first}, earlier[1:]
	}
	if utf8.RuneCountInString(newest.Text) <= shortReply {
		k.Agent, _ = take(mask.Clip(mask.Secrets(newest.RepliesTo), maxAgentBytes))
	}

	// Keeping an older message past a dropped one could keep a request and lose its withdrawal.
	recent := newestThatFit(earlier, func(m call.Message) (string, bool) { return take(m.Text) })
	k.Earlier = append(k.Earlier, recent...)
	if dropped := len(earlier) - len(recent); dropped > 0 {
		k.Omitted = fmt.Sprintf("%d human messages that came right after the first are left out for lack of room. "+
			"They may have limited or withdrawn what the first asked for.", dropped)
	}
	k.Adopted = newestThatFit(history.Adopted, take)
	return nil
}

// newestThatFit takes items from the end until one does not fit, and keeps their order.
func newestThatFit[T any](items []T, take func(T) (string, bool)) []string {
	var taken []string
	for _, item := range slices.Backward(items) {
		text, ok := take(item)
		if !ok {
			break
		}
		taken = append(taken, text)
	}
	slices.Reverse(taken)
	return taken
}

// JSON is the case as the ledger keeps it.
func (k Case) JSON() json.RawMessage { return encode(k) }

// encode writes strings and cases, which cannot fail, as the Jev client does.
func encode(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return out.Bytes()
}
