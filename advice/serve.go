package advice

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// request is a line from a shim; hooks/shim/advice.js is the other end.
type request struct {
	ID     int             `json:"id"`
	Method string          `json:"method"`
	Scope  Scope           `json:"scope"`
	Params json.RawMessage `json:"params"`
}

type response struct {
	ID     int    `json:"id"`
	Result any    `json:"result,omitempty"`
	Notice string `json:"notice,omitempty"` // for the user, when an automatic feature did nothing
	Error  string `json:"error,omitempty"`
}

// Serve answers a shim's requests, a line of JSON each and in any order, until
// its input ends. One process for many requests keeps Jev's connection and the
// skill index warm.
func (s *Service) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var writing sync.Mutex
	var running sync.WaitGroup
	defer running.Wait()
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, wire.MaxPayload)
	for lines.Scan() {
		var r request
		err := json.Unmarshal(lines.Bytes(), &r)
		running.Go(func() {
			answer := failure(err)
			if err == nil {
				answer = s.dispatch(ctx, r)
			}
			answer.ID = r.ID
			writing.Lock()
			defer writing.Unlock()
			_ = json.NewEncoder(out).Encode(answer) // the host may be gone
		})
	}
	return lines.Err()
}

func (s *Service) dispatch(ctx context.Context, r request) response {
	handle, known := map[string]handler{
		"describe": withParams(s.describe),
		"tool":     withParams(s.tool),
		"prompt":   withParams(s.prompt),
		"check":    withParams(s.check),
		"hint":     withParams(s.hint),
		"compact":  withParams(s.compact),
		"agents":   withParams(s.agents),
		"draft":    withParams(s.draft),
		"quote":    withParams(s.quote),
	}[r.Method]
	if !known {
		return failure(fmt.Errorf("unknown method %q", r.Method))
	}
	return handle(ctx, r)
}

type handler func(context.Context, request) response

func withParams[Params any](handle func(context.Context, Scope, Params) response) handler {
	return func(ctx context.Context, r request) response {
		var params Params
		if err := json.Unmarshal(r.Params, &params); err != nil {
			return failure(err)
		}
		return handle(ctx, r.Scope, params)
	}
}

func failure(err error) response { return response{Error: fmt.Sprint(err)} }
