package windows

import (
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// either runs one of the ways, and returns what any of them may put out.
func (r *reader) either(ways ...func() choice) (output choice) {
	if len(ways) == 1 {
		return ways[0]()
	}
	before := r.state
	var after state
	for _, way := range ways {
		r.state = before
		r.state = r.snapshot()
		if output = output.or(way()...); after == nil {
			after = r.state
		} else {
			r.merge(after, r.state, false)
		}
	}
	r.state = after
	return output
}

// forAny is either, with a way for each item.
func forAny[T any](r *reader, items []T, way func(T) choice) choice {
	ways := make([]func() choice, len(items))
	for i, item := range items {
		ways[i] = func() choice { return way(item) }
	}
	return r.either(ways...)
}

func nothing() choice { return choice{null()} }

// leavable runs code that a jump may leave early, or with anywhere, an error.
func (r *reader) leavable(anywhere bool, run func() choice) choice {
	e := &exit{anywhere: anywhere}
	if anywhere {
		e.state = r.snapshot()
	}
	r.exits = append(r.exits, e)
	output := run()
	r.exits = r.exits[:len(r.exits)-1]
	r.merge(r.state, e.state, false)
	return output
}

// mayLeave notes the present state in the exits that it may take.
func (r *reader) mayLeave(isJump bool) {
	for _, e := range r.exits {
		if e.state == nil && isJump {
			e.state = r.snapshot()
		} else if isJump || e.anywhere {
			r.merge(e.state, r.state, false)
		}
	}
}

// repeat runs code any number of times.
func (r *reader) repeat(run func() choice) choice {
	output := nothing()
	for round, grew := 0, true; grew && r.err == nil; round++ {
		before := r.snapshot()
		output = output.followedBy(r.leavable(false, run)).loose()
		grew, r.state = r.merge(before, r.state, round > 0), before
	}
	return output
}

// iterate runs code for each element of a list, with the element in a variable.
func (r *reader) iterate(name string, list choice, run func() choice) choice {
	if name == "_" {
		defer r.set(name, r.get(name))
	}
	items, exact := list.elements()
	visit := func(item object) choice {
		item.some = false
		r.set(name, choice{item})
		return r.leavable(false, run)
	}
	if len(items) == 0 { // a loop that runs for $null, or not at all, is still judged
		items, exact = []object{unknown()}, false
	}
	if !exact {
		return r.repeat(func() choice { return forAny(r, items, func(item object) choice { return visit(item).loose() }) })
	}
	jumps := r.jumps
	output := r.leavable(false, func() choice {
		output := nothing()
		for _, item := range items {
			output = output.followedBy(visit(item))
		}
		return output
	})
	if r.jumps != jumps {
		return output.loose()
	}
	return output
}

// environment is what the code has set, for a program that it starts. A variable with several values is unknown.
func (r *reader) environment() (env map[string]value.Value) {
	for name, c := range r.state[0] {
		if name, isEnv := strings.CutPrefix(name, "env:"); isEnv && !c.isNothing() {
			if env == nil {
				env = map[string]value.Value{}
			}
			if env[strings.ToUpper(name)] = c[0].asString(); len(c) > 1 {
				env[strings.ToUpper(name)] = unknown(c...).Value
			}
		}
	}
	return env
}
