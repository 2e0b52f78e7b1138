package shell

import (
	"fmt"

	"github.com/sayso-guard/sayso/guard/value"
)

// Past one of these limits the walk ends with [Unreadable].
const (
	maxCode     = 2 << 20   // bytes in one piece of code
	maxTreeSize = 160 << 20 // bytes that the trees of all code may take
	maxRepairs  = 32        // times that it is parsed again after a repair
	maxFrames   = 10_000    // Go stack frames while parsing
	maxDepth    = 200       // nested statements, expansions and calls
	maxSteps    = 100_000   // statements walked
	maxWork     = 64 << 20  // bytes built or searched
	maxBraces   = 256       // opening braces in one word
)

// Past one of these the walk goes on, knowing less.
const (
	maxValues     = 16   // values of one variable or stream
	maxDirs       = 8    // working folders
	maxRuns       = 64   // combinations of values in one command
	maxReruns     = 8000 // steps taken again with other values; from half of it, fewer combinations
	maxEnvs       = 4    // combinations of exported values
	maxSequence   = 64   // words from {1..N}
	maxSeparators = 32   // bytes in IFS
	maxUnrolled   = 1024 // passes through nested for loops
	maxRecursion  = 2    // calls of a function within itself, with known arguments
)

// itemCost is the work charged for a word or table entry, beside its text.
const itemCost = 128

// budget is shared by a shell and all its children.
type budget struct {
	steps, work, treeSize, depth int
	rerunning, rerunSteps        int // steps taken again with other values
	stopped                      bool
}

// refuse ends the walk because the code lies past a limit.
func (sh *shell) refuse(format string, limit int) {
	if !sh.stopped {
		sh.notice(Unreadable, value.Of(fmt.Sprintf(format, limit)))
		sh.stopped = true
	}
}

// step counts one statement and reports whether the walk goes on.
func (sh *shell) step() bool {
	if sh.steps++; sh.steps > maxSteps {
		sh.refuse("the code takes more than %d steps to follow", maxSteps)
	}
	if sh.rerunning > 0 {
		sh.rerunSteps++
	}
	if sh.ctx.Err() != nil {
		sh.stopped = true
	}
	return !sh.stopped
}

// runsAllowed falls as the walk gets costly, so that a tangled script is
// followed less exactly rather than refused.
func (b *budget) runsAllowed() int {
	switch {
	case b.rerunSteps > maxReruns || b.rerunSteps > maxRuns && b.work > maxWork/2:
		return 0
	case b.rerunSteps > maxReruns/2:
		return maxRuns / 16
	}
	return maxRuns
}

// spend counts work and reports whether the walk goes on.
func (sh *shell) spend(bytes int) bool {
	if sh.work += bytes; sh.work > maxWork {
		sh.refuse("the code expands to more than %d MB", maxWork>>20)
	}
	return !sh.stopped
}

// scan counts the work of reading through text.
func (sh *shell) scan(text string) { sh.spend(len(text) / 4) }

// enter goes one level deeper. If it reports true, leave must follow.
func (sh *shell) enter() bool {
	if sh.depth >= maxDepth {
		sh.refuse("the code is nested more than %d levels deep", maxDepth)
	}
	if sh.stopped {
		return false
	}
	sh.depth++
	return true
}

func (sh *shell) leave() { sh.depth-- }

// cost is the work of copying v.
func cost(v value.Value) int { return len(v.Text) + itemCost*(1+len(v.Sources)) }
