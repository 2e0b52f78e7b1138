package shell

import (
	"math"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// state is what holds at one point in the code, over all the paths that lead
// there. Nothing in it is changed in place, so a copy is a fork.
type state struct {
	names       *table
	dirs        []string
	descriptors []descriptor
	printed     []capture
	lastWord    *value.Value // $_, or nil if it is not known

	// dead counts the reasons why this point is unreachable. Unreachable code is
	// still walked, but a join keeps only the state with the lower count.
	dead int

	errexit, allexport, xtrace bool
}

// unreachable is the state that no path has reached yet.
func unreachable() state { return state{dead: math.MaxInt32} }

func (s state) printedLine() state {
	s.dead++
	return s
}

// outcome is the state after a command, by its exit status.
type outcome struct{ ok, failed state }

func (o outcome) negated() outcome { return outcome{o.failed, o.ok} }

// branch splits o into the state in which the right side of && or || runs, and the rest.
func (o outcome) branch(and bool) (next state, skipped outcome) {
	if and {
		return o.ok, outcome{unreachable(), o.failed}
	}
	return o.failed, outcome{o.ok, unreachable()}
}

// update applies change to both states.
func (o *outcome) update(change func(*state)) {
	change(&o.ok)
	change(&o.failed)
}

func (s state) succeeds() outcome { return outcome{s, s.printedLine()} }
func (s state) fails() outcome    { return outcome{s.printedLine(), s} }
func (s state) mayFail() outcome  { return outcome{s, s} }
func (s state) jumps() outcome    { return s.printedLine().mayFail() }

// continueFrom continues from o, whatever the exit status was.
func (sh *shell) continueFrom(o outcome) { sh.state = sh.join(o.ok, o.failed) }

func (sh *shell) joinOutcomes(a, b outcome) outcome {
	return outcome{sh.join(a.ok, b.ok), sh.join(a.failed, b.failed)}
}

// join is the state in which either a or b holds.
func (sh *shell) join(a, b state) state { return sh.joinSince(a, b, a.names) }

// joinSince is join for an a that already includes the names in merged.
func (sh *shell) joinSince(a, b state, merged *table) state {
	if a.dead < b.dead || sh.stopped {
		return a
	}
	if b.dead < a.dead {
		return b
	}
	a.names = a.names.merge(b.names, merged, sh.joinBindings)
	a.dirs = union(a.dirs, b.dirs, maxDirs, equal, summarizeTexts)
	a.descriptors = sh.joinDescriptors(a.descriptors, b.descriptors)
	a.printed = sh.joinCaptures(a.printed, b.printed)
	if a.lastWord != b.lastWord {
		a.lastWord = nil
	}
	a.errexit = a.errexit && b.errexit
	a.allexport = a.allexport || b.allexport
	a.xtrace = a.xtrace || b.xtrace
	return a
}

func equal[T comparable](a, b T) bool { return a == b }

func identical[T any](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

// union adds b's members to a. Those past the limit are summarized into the last.
func union[T any](a, b []T, limit int, same func(T, T) bool, summarize func([]T) T) []T {
	if identical(a, b) {
		return a
	}
	all := slices.Clip(a)
	for _, member := range b {
		if !slices.ContainsFunc(all, func(other T) bool { return same(member, other) }) {
			all = append(all, member)
		}
	}
	if len(all) > limit {
		all = append(all[:limit-1:limit-1], summarize(all[limit-1:]))
	}
	return all
}

// summarizeTexts is one text with holes that stands for each of texts.
func summarizeTexts(texts []string) string {
	prefix := texts[0]
	same, numbers := true, true
	for _, text := range texts {
		same = same && text == texts[0]
		numbers = numbers && text != "" && strings.Trim(text, "-0123456789"+value.Name) == ""
		n := 0
		for n < len(prefix) && n < len(text) && prefix[n] == text[n] {
			n++
		}
		prefix = prefix[:n]
	}
	switch {
	case same:
		return prefix
	case numbers:
		return value.Name
	}
	prefix, _, _ = strings.Cut(strings.ToValidUTF8(prefix, value.Unknown), value.Unknown)
	return prefix + value.Unknown
}

// summarizeValues is one value that stands for each of values.
func summarizeValues(values []value.Value) value.Value {
	if len(values) == 0 {
		return value.Value{}
	}
	texts := make([]string, len(values))
	glob := false
	for i, v := range values {
		texts[i], glob = v.Text, glob || v.Glob
	}
	text := summarizeTexts(texts)
	return value.Value{Text: text, Glob: glob && hasPattern(text), Sources: value.Sources(values...)}
}

func sameValue(a, b value.Value) bool {
	return a.Text == b.Text && a.Glob == b.Glob && slices.EqualFunc(a.Sources, b.Sources, func(a, b value.Source) bool {
		return a.Kind == b.Kind && a.Name == b.Name && len(a.Through) == len(b.Through)
	})
}

// unknownFrom is text of which nothing is known but that it derives from values.
func unknownFrom(values ...value.Value) value.Value { return value.From(value.Sources(values...)...) }

// mayBeEmpty reports whether text has nothing in it but unknown stretches.
func mayBeEmpty(text string) bool { return strings.TrimLeft(text, value.Unknown) == "" }

// nonEmpty is v, given that it is not empty.
func nonEmpty(v value.Value) value.Value {
	if mayBeEmpty(v.Text) {
		v.Text = value.Name + value.Unknown
	}
	return v
}
