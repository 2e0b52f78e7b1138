package shell

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// capture is what may have been printed so far to a stream that is still open.
type capture struct {
	stream  *stream
	options []*chunk
}

// chunk is the last piece of some output; nil is no output. Glob and Sources
// cover the pieces before it too.
type chunk struct {
	value.Value
	before *chunk
}

func (c *chunk) then(v value.Value) *chunk {
	if c == nil {
		return &chunk{Value: v}
	}
	if v.Glob = v.Glob || c.Glob; len(v.Sources) == 0 {
		v.Sources = c.Sources
	} else {
		v.Sources = value.Sources(c.Value, v)
	}
	return &chunk{v, c}
}

func (sh *shell) whole(last *chunk) value.Value {
	if last == nil {
		return value.Value{}
	}
	var texts []string
	for c := last; c != nil; c = c.before {
		if !sh.spend(len(c.Text) + 16) {
			return value.From()
		}
		texts = append(texts, c.Text)
	}
	slices.Reverse(texts)
	return last.With(strings.Join(texts, ""))
}

func summarizeChunks(chunks []*chunk) *chunk {
	var values []value.Value
	for _, c := range chunks {
		if c != nil {
			values = append(values, c.Value)
		}
	}
	return &chunk{Value: unknownFrom(values...)}
}

func captureOf(captures []capture, s *stream) int {
	return slices.IndexFunc(captures, func(c capture) bool { return c.stream == s })
}

func (sh *shell) joinCaptures(a, b []capture) []capture {
	if identical(a, b) {
		return a
	}
	sh.spend(len(b) * (itemCost + len(a)))
	joined := slices.Clone(a)
	for _, c := range b {
		if i := captureOf(a, c.stream); i >= 0 {
			joined[i].options = union(a[i].options, c.options, maxValues, equal, summarizeChunks)
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

func (sh *shell) startCapture(s *stream) {
	sh.spend(len(sh.printed) * itemCost / 4)
	sh.printed = append(slices.Clip(sh.printed), capture{s, []*chunk{nil}})
}

// endCapture returns all that may have been printed to s in the given state.
func (sh *shell) endCapture(in *state, s *stream) []value.Value {
	i := captureOf(in.printed, s)
	if i < 0 {
		return nil
	}
	var outputs []value.Value
	for _, last := range in.printed[i].options {
		outputs = union(outputs, []value.Value{sh.whole(last)}, maxValues, sameValue, summarizeValues)
	}
	in.printed = slices.Concat(in.printed[:i], in.printed[i+1:])
	return outputs
}

// capture walks a subshell and returns all that it may print.
func (sh *shell) capture(body func()) []value.Value {
	pipe := &stream{}
	sh.startCapture(pipe)
	sh.process(func() {
		sh.attach(stdout, pipe)
		body()
	})
	if sh.stopped {
		return []value.Value{value.From()}
	}
	return sh.endCapture(&sh.state, pipe)
}

// print sends v wherever a descriptor leads.
func (sh *shell) print(fd int, v value.Value) {
	if v.Text == "" && len(v.Sources) == 0 {
		return
	}
	streams := sh.streams(fd)
	if len(streams) == 0 {
		streams = []*stream{nil}
	}
	for _, s := range streams {
		switch i := captureOf(sh.printed, s); {
		case sh.stopped:
		case s == nil:
			if len(v.Sources) > 0 {
				sh.machine.Show(sh.site(), v)
			}
		case i >= 0:
			sh.extendCapture(i, func(c *chunk) *chunk { return c.then(v) })
		case s.kept:
			sh.deliver(s, sh.at, v, true)
		}
	}
}

// trace is what set -x prints of a command: its words, once they are expanded.
func (sh *shell) trace(words ...value.Value) {
	if !sh.xtrace {
		return
	}
	if printed := unknownFrom(words...); len(printed.Sources) > 0 {
		sh.print(stderr, printed)
	}
}

func (sh *shell) extendCapture(i int, extend func(*chunk) *chunk) {
	options := slices.Clone(sh.printed[i].options)
	for j, c := range options {
		if options[j] = extend(c); options[j] != nil {
			sh.spend(itemCost * (1 + len(options[j].Sources)))
		}
	}
	sh.printed = slices.Clone(sh.printed)
	sh.printed[i].options = options
}

// repeatOutput appends unknown text to what a loop has printed, for its further passes.
// A pattern needs none, since it already stands for all its files.
func (sh *shell) repeatOutput(before []capture) {
	for _, old := range before {
		if i := captureOf(sh.printed, old.stream); i >= 0 && !identical(old.options, sh.printed[i].options) {
			sh.extendCapture(i, func(c *chunk) *chunk {
				if c == nil || c.Glob || slices.Contains(old.options, c) {
					return c
				}
				return c.then(value.From())
			})
		}
	}
}
