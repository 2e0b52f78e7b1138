package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// loop gathers the states in which a loop's body is left early.
type loop struct {
	outer            *loop
	broke, continued state
}

// inLoop walks a loop, and goes on from its end or any break.
func (sh *shell) inLoop(walk func()) {
	l := &loop{sh.loop, unreachable(), unreachable()}
	sh.loop = l
	walk()
	sh.state, sh.loop = sh.join(sh.state, l.broke), l.outer
}

// pass walks a loop's body once.
func (sh *shell) pass(body []*syntax.Stmt) {
	sh.continueFrom(sh.list(body))
	sh.state, sh.loop.continued = sh.join(sh.state, sh.loop.continued), unreachable()
}

// repeat calls pass until another would see nothing new, and ends in a state that
// holds after any number of passes. What still changes after two is summarized.
func (sh *shell) repeat(pass func()) {
	head := sh.state
	for passes := 1; sh.step(); passes++ {
		pass()
		next := sh.join(head, sh.state)
		if passes > 1 && sh.dead == head.dead {
			next.names = head.names.merge(sh.names, head.names, sh.widenBindings)
			next.dirs = widenDirs(head.dirs, sh.dirs)
		}
		settled := next.names == head.names && slices.Equal(next.dirs, head.dirs) && next.errexit == head.errexit &&
			(passes > 1 || len(next.descriptors) == len(head.descriptors))
		sh.state, head = next, next
		if settled {
			return
		}
	}
}

func widenDirs(old, seen []string) []string {
	for _, dir := range seen {
		if !slices.ContainsFunc(old, func(known string) bool { return summarizeTexts([]string{known, dir}) == known }) {
			return []string{summarizeTexts(slices.Concat(old, seen))}
		}
	}
	return old
}

// pace counts the background jobs so far, and the commands that may wait for something or leave a loop.
type pace struct{ jobs, pauses int }

func takesNoTime(command string) bool {
	return slices.Contains([]string{":", "true", "false", "echo", "printf", "disown", "let"}, command)
}

// checkEndless is for a loop whose condition always holds, once it has been walked.
func (sh *shell) checkEndless(before pace) {
	if sh.pace.jobs > before.jobs && sh.pace.pauses == before.pauses {
		sh.notice(ForkBomb, value.Of("an endless loop"))
	}
}

func (sh *shell) whileClause(clause *syntax.WhileClause) {
	printed, before := sh.printed, sh.pace
	sh.inLoop(func() {
		done, entered := unreachable(), sh.dead
		sh.repeat(func() {
			test := sh.condition(clause.Cond...)
			if clause.Until {
				test = test.negated()
			}
			sh.state, done = test.ok, sh.join(done, test.failed)
			sh.pass(clause.Do)
		})
		if done.dead > entered {
			sh.checkEndless(before)
		}
		done.printed = sh.joinCaptures(done.printed, sh.printed)
		if !sh.stopped {
			sh.state = done
		}
	})
	sh.repeatOutput(printed)
}

func (sh *shell) forClause(clause *syntax.ForClause) {
	sh.inLoop(func() {
		switch header := clause.Loop.(type) {
		case *syntax.WordIter:
			sh.forWords(clause, header)
		case *syntax.CStyleLoop:
			printed, before := sh.printed, sh.pace
			sh.eachWay(func() { sh.arithmetic(header.Init) })
			sh.repeat(func() {
				sh.eachWay(func() { sh.arithmetic(header.Cond) })
				sh.pass(clause.Do)
				sh.eachWay(func() { sh.arithmetic(header.Post) })
			})
			if header.Cond == nil {
				sh.checkEndless(before)
			}
			sh.repeatOutput(printed)
		}
	})
}

func (sh *shell) forWords(clause *syntax.ForClause, header *syntax.WordIter) {
	var lists [][]word
	sh.eachWay(func() {
		if header.InPos.IsValid() || len(header.Items) > 0 {
			lists = append(lists, sh.fields(header.Items))
		} else {
			lists = append(lists, sh.get(positional).items)
		}
	})
	unrolled := sh.unrolled
	words := slices.Concat(lists...)
	sh.unrolled *= max(len(words), 1)
	passWith := func(options ...word) {
		sh.eachWay(func() { sh.set(header.Name.Value, scalar(pick(sh, options, summarizeWords).Value)) })
		sh.pass(clause.Do)
	}
	repeatWith := func(options ...word) {
		printed := sh.printed
		sh.repeat(func() { passWith(options...) })
		sh.repeatOutput(printed)
	}
	switch {
	case len(words) == 0:
		before := sh.state
		sh.state = before.printedLine()
		passWith(word{Value: value.Of(value.Name)})
		sh.state = before
	case clause.Select || unrolled > 1 && sh.unrolled > maxUnrolled:
		if clause.Select {
			sh.set("REPLY", scalar(value.From()))
		}
		repeatWith(words...)
	default:
		sh.continueFrom(sh.fork(len(lists), func(i int) outcome {
			for _, w := range lists[i] {
				if !sh.step() {
					break
				}
				if w.many {
					repeatWith(w)
				} else {
					passWith(w)
				}
			}
			return sh.mayFail()
		}))
	}
	sh.unrolled = unrolled
}

// leaveLoop is break and continue.
func (sh *shell) leaveLoop(args []word, breaks bool) outcome {
	if sh.loop == nil {
		return sh.mayFail()
	}
	levels, known := 1, true
	if len(args) > 0 {
		n, err := strconv.Atoi(args[0].Text)
		levels, known = n, err == nil
	}
	for l := sh.loop; l != nil; l, levels = l.outer, levels-1 {
		if known && levels > 1 && l.outer != nil {
			continue
		}
		if breaks {
			l.broke = sh.join(l.broke, sh.state)
		} else {
			l.continued = sh.join(l.continued, sh.state)
		}
		if known {
			break
		}
	}
	return sh.jumps()
}
