package effect

import (
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// docs/limits.md states these.
const (
	maxDepth       = 32      // wrappers, scripts and tasks within one another
	maxScriptBytes = 1 << 20 // one file that is run
	maxReadBytes   = 8 << 20 // all the files that one call runs
	maxPathLength  = 4096    // no system opens a longer path
)

// How much one call's files and patches are searched for secrets. docs/limits.md states these too.
const (
	maxExaminedFile  = 4 << 20
	maxExaminedBytes = 32 << 20
	maxPatchBytes    = 2 << 20
	maxPatches       = 8
)

// Work is counted in bytes of text handled. Other operations have a cost in the same unit.
const (
	maxWork     = 64 << 20
	effectCost  = maxWork / 10_000
	originCost  = effectCost / 4
	commandCost = maxWork / 200_000
	wordCost    = 256
)

// spend reports whether there is work left in the call's allowance. When there
// is not, the call is unreadable, and nothing more is looked at.
func (m *machine) spend(at shell.Site, work int) bool {
	if m.work > maxWork {
		return false
	}
	if m.work += work; m.work > maxWork {
		m.Effects = append(m.Effects, unreadable(at, "too many commands, paths or bytes to follow"))
	}
	return m.work <= maxWork
}

// join concatenates values, if the limit on work allows it.
func (r *run) join(values []value.Value, separator string) value.Value {
	if len(values) > 1 && !r.spend(r.cmd.Site, size(values)) {
		return value.From()
	}
	return value.Join(values, separator)
}

func size(values []value.Value) int {
	total := 0
	for _, v := range values {
		total += len(v.Text) + wordCost*(1+len(v.Sources))
	}
	return total
}
