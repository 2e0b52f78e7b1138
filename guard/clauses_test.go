package guard_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/program"
)

// clauseMutants returns the changes to a clause that some case must notice.
func clauseMutants(c program.Clause) map[string]program.Clause {
	mutants := map[string]program.Clause{}
	// Without this one the command would count as unlisted, which is opaque too.
	if c.Do != "opaque" {
		removed := c
		removed.And = program.Words{"env:NEVER_SET"}
		mutants["the clause"] = removed
	}
	for _, trait := range []string{"destroy", "release", "shutdown", "history", "elevated", "shell", "unseen", "fork-bomb", "by_name"} {
		if c.Traits.Has(trait) {
			weakened := c
			weakened.Traits = slices.DeleteFunc(slices.Clone(c.Traits), func(other string) bool { return other == trait })
			mutants["its trait "+trait] = weakened
		}
	}
	return mutants
}

// TestEveryClauseMatters takes each clause of the table out in turn, and wants a case to fail.
func TestEveryClauseMatters(t *testing.T) {
	t.Parallel()
	inspector, err := guard.NewInspector(guard.Policy{}) // its table is its own, so this test may change it
	require.NoError(t, err)

	// A section about several programs is parsed once for each, so a clause has several copies.
	type use struct {
		clause *program.Clause
		holds  func() bool
	}
	uses, listings := map[string][]use{}, map[string]bool{}
	for _, file := range caseFiles(t) {
		d := file.desk(t)
		d.inspector = inspector
		for _, c := range file.cases {
			holds := func() bool { return summary(c.inspect(d)) == c.want }
			inspector.Trace(func(listing string, applied []*program.Clause) {
				listings[listing] = true
				for _, clause := range applied {
					uses[clause.String()] = append(uses[clause.String()], use{clause, holds})
				}
			})
			holds()
		}
	}
	inspector.Trace(nil)

	var faults []string
	for _, written := range program.Builtin().Clauses() {
		met := uses[written.String()]
		if met == nil {
			faults = append(faults, fmt.Sprintf("%s: no case meets it", written))
			continue
		}
		for _, change := range slices.Sorted(maps.Keys(clauseMutants(*written))) {
			noticed := slices.ContainsFunc(met, func(u use) bool {
				original := *u.clause
				defer func() { *u.clause = original }()
				*u.clause = clauseMutants(original)[change]
				return !u.holds()
			})
			if !noticed {
				faults = append(faults, fmt.Sprintf("%s: no case fails without %s", written, change))
			}
		}
	}
	for listing, file := range program.NewTable(program.Builtin()).Listings() {
		if !listings[listing] {
			faults = append(faults, fmt.Sprintf("%s: no case runs %s", file, listing))
		}
	}
	if slices.Sort(faults); faults != nil {
		t.Error("\n" + strings.Join(faults, "\n"))
	}
}
