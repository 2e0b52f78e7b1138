package shell

import "mvdan.cc/sh/v3/syntax"

// choices enumerates the combinations of values that one command can see.
// Which values have alternatives is discovered by walking the command.
type choices struct {
	wheels     []wheel
	next       int
	summarized bool // there were too many combinations, so this run covers the rest with summary values
}

type wheel struct{ at, size int }

func (c *choices) advance() bool {
	c.wheels, c.next = c.wheels[:c.next], 0
	for last := len(c.wheels) - 1; last >= 0; last-- {
		if c.wheels[last].at++; c.wheels[last].at < c.wheels[last].size {
			return true
		}
		c.wheels = c.wheels[:last]
	}
	return false
}

// each calls do from the present state, once for each combination of what it
// picks, and joins the outcomes. So do can treat everything as having one value.
func (sh *shell) each(do func() outcome) outcome { return sh.eachUpTo(sh.runsAllowed(), do) }

// eachUpTo is each with a limit on the combinations. One run with summary values covers the rest.
func (sh *shell) eachUpTo(allowed int, do func() outcome) outcome {
	dialect, start := sh.dialect, sh.state
	result := sh.combinations(allowed, do)
	if sh.dialect != dialect && sh.step() { // the walk reached a construct on which the shells differ
		sh.dialect, sh.state = Zsh, start
		sh.rerunning++
		result = sh.joinOutcomes(result, sh.combinations(allowed, do))
		sh.rerunning--
	}
	sh.dialect = dialect
	return result
}

func (sh *shell) combinations(allowed int, do func() outcome) outcome {
	outer, start := sh.choices, sh.state
	sh.choices = choices{summarized: allowed == 0}
	result := do()
	for runs := 1; sh.choices.advance() && sh.step(); runs++ {
		if runs >= min(allowed, sh.runsAllowed()) {
			sh.choices = choices{summarized: true}
		}
		sh.state = start
		sh.rerunning++
		result = sh.joinOutcomes(result, do())
		sh.rerunning--
		sh.rerunSteps++
	}
	sh.choices = outer
	return result
}

// expandForEffects expands a word only for the substitutions and assignments in it.
func (sh *shell) expandForEffects(w *syntax.Word) {
	sh.eachUpTo(0, func() outcome {
		sh.text(w)
		return outcome{}
	})
}

// eachWay is each for a function that returns no outcome.
func (sh *shell) eachWay(do func()) {
	sh.continueFrom(sh.each(func() outcome {
		do()
		return sh.mayFail()
	}))
}

// pick returns the option for this run of each.
func pick[T any](sh *shell, options []T, summarize func([]T) T) T {
	c := &sh.choices
	switch {
	case len(options) == 1:
		return options[0]
	case c.summarized:
		return summarize(options)
	case c.next == len(c.wheels):
		c.wheels = append(c.wheels, wheel{size: len(options)})
	}
	c.next++
	return options[min(c.wheels[c.next-1].at, len(options)-1)]
}

// fork joins the outcomes of n ways to go on from the present state.
func (sh *shell) fork(n int, way func(i int) outcome) outcome {
	start := sh.state
	result := way(0)
	for i := 1; i < n; i++ {
		sh.state = start
		result = sh.joinOutcomes(result, way(i))
	}
	return result
}
