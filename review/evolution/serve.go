package evolution

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/review"
)

// request is the first line from the shim; hooks/dsh/relay.js is the other end.
type request struct {
	Method string `json:"method"`
	DSH    DSH    `json:"dsh"`
	Call   Call   `json:"call"`
	Base   string `json:"base"` // the folder of DSH's own preset for making plugins
}

// message is any later line, in either direction: a request to the host, or a result.
type message struct {
	Do     string          `json:"do,omitempty"`
	With   any             `json:"with,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

var errOff = errors.New("sayso's Capability Evolution is switched off")

// Serve answers one request of the DSH shim, in lines of JSON. The end of the input cancels it.
func Serve(ctx context.Context, a *app.App, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	host := relay{json.NewEncoder(out), make(chan []byte, 1)}
	go func() {
		defer cancel()
		defer close(host.lines)
		lines := bufio.NewScanner(in)
		for lines.Buffer(nil, wire.MaxPayload); lines.Scan(); {
			host.lines <- []byte(lines.Text())
		}
	}()

	var outcome message
	result, err := answer(ctx, a, host)
	if err == nil {
		outcome.Result, err = json.Marshal(result)
	}
	if err != nil {
		outcome.Error = mask.Terminal(mask.Secrets(err.Error()))
	}
	return host.out.Encode(outcome)
}

func answer(ctx context.Context, a *app.App, host relay) (any, error) {
	var r request
	if err := json.Unmarshal(<-host.lines, &r); err != nil {
		return nil, fmt.Errorf("the request cannot be read: %w", err)
	}
	reviewer, err := a.Reviewer(func(ctx context.Context, name string) string {
		if name != "dsh" {
			return ""
		}
		return review.ProgramVersion(ctx, r.DSH.Node, r.DSH.Script)
	})
	if err != nil {
		return nil, err
	}
	s := Service{State: a.State, Reviewer: reviewer, DSH: r.DSH, Host: host}
	settings := a.Project("").Settings
	switch on := settings.Evolution; {
	case r.Method == "start":
		// Broken settings may be ones that switch it on, so the shim has to ask again.
		return on || len(settings.Problems) > 0, nil
	case r.Method == "prepare" && on:
		return nil, errors.Join(s.OfferPreset(ctx, r.Base), s.Recover(ctx))
	case r.Method == "prepare":
		return nil, errors.Join(s.WithdrawPreset(ctx), s.Recover(ctx))
	case r.Method == "tools":
		return Tools(), nil
	case !on && len(settings.Problems) > 0:
		return nil, fmt.Errorf("sayso's settings are broken: %w", settings.Problems[0])
	case r.Method == "tool" && on:
		return s.Run(ctx, r.Call)
	case r.Method == "define" && on:
		return nil, s.Define(ctx, r.Call)
	case r.Method == "define":
		return nil, nil
	case r.Method == "defineFailed" && on:
		return nil, s.DefineFailed(r.Call)
	case on:
		return nil, fmt.Errorf("unknown method %q", r.Method)
	}
	return nil, errOff
}

// relay is the [Host] at the other end of the lines.
type relay struct {
	out   *json.Encoder
	lines chan []byte
}

func callHost[Result any](host relay, do string, with any) (result Result, err error) {
	if err := host.out.Encode(message{Do: do, With: with}); err != nil {
		return result, err
	}
	var outcome message
	if json.Unmarshal(<-host.lines, &outcome) != nil {
		return result, errors.New("the call was cancelled")
	} else if outcome.Error != "" {
		return result, errors.New(outcome.Error)
	}
	err = json.Unmarshal(outcome.Result, &result)
	return result, err
}

func (h relay) Choose(q Question) (Answer, error)   { return callHost[Answer](h, "choose", q) }
func (h relay) Approve(reason string) (bool, error) { return callHost[bool](h, "approve", reason) }
func (h relay) Abilities() ([]Ability, error)       { return callHost[[]Ability](h, "abilities", nil) }
func (h relay) ModelKey() (string, error)           { return callHost[string](h, "modelKey", nil) }

func (h relay) Execute(tool string, arguments any) (json.RawMessage, error) {
	return callHost[json.RawMessage](h, "execute", map[string]any{"name": tool, "arguments": arguments})
}
