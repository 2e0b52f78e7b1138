package guard_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/program"
)

// witness returns a function that reports whether the case, or its record, fails with the table as it then is.
func (c testCase) witness(d *desk, recorded bool) func() bool {
	before := c.effects(d)
	described := d.describe(before)
	return func() bool {
		after := c.effects(d)
		if reflect.DeepEqual(before, after) {
			return false // the rules see nothing else, and are slow
		}
		return recorded && d.describe(after) != described || summary(c.inspect(d)) != c.want
	}
}

// use is one command of a case, at one copy of a clause or entry. A section about several programs is parsed once for each.
type use[T any] struct {
	part  *T
	ran   *program.Invocation
	fails func() bool
}

// under runs check while the part is changed.
func (u use[T]) under(change func(*T), check func() bool) bool {
	original := *u.part
	defer func() { *u.part = original }()
	change(u.part)
	return check()
}

// tableUses is what the cases do with the table.
type tableUses struct {
	listings    map[string]bool
	met, missed map[string][]use[program.Clause] // by where the clause is written
	traits      map[entryTrait][]use[program.Entry]
}

type entryTrait struct{ entry, trait string }

func traceCases(t *testing.T) tableUses {
	inspector, err := guard.NewTestInspector()
	require.NoError(t, err)
	uses := tableUses{map[string]bool{}, map[string][]use[program.Clause]{}, map[string][]use[program.Clause]{}, map[entryTrait][]use[program.Entry]{}}
	for _, file := range caseFiles(t) {
		d, record := file.desk(t), file.record(t)
		d.inspector = inspector
		for _, c := range file.cases {
			var fails func() bool
			inspector.Trace(func(ran *program.Invocation, applied []*program.Clause) {
				uses.add(ran, applied, func() bool { return fails() })
			})
			fails = c.witness(d, record[c.line()] != "")
		}
	}
	inspector.Trace(nil)
	return uses
}

func (uses tableUses) add(ran *program.Invocation, applied []*program.Clause, fails func() bool) {
	uses.listings[ran.Listing] = true
	for _, entry := range ran.Entries() {
		name := "the entry of " + ran.Listing
		for i := range slices.Backward(entry.Does) {
			clause, into := &entry.Does[i], uses.missed
			if slices.Contains(applied, clause) {
				into = uses.met
			}
			name = clause.String()
			into[name] = append(into[name], use[program.Clause]{clause, ran, fails})
		}
		for trait := range entry.Traits {
			key := entryTrait{name, trait}
			uses.traits[key] = append(uses.traits[key], use[program.Entry]{entry, ran, fails})
		}
	}
}

func (uses tableUses) notice(clause string, m mutant) bool {
	mayNotice := func(u use[program.Clause]) bool {
		return m.touches == nil || m.touches(u.ran)
	}
	return slices.ContainsFunc(uses.met[clause], func(u use[program.Clause]) bool { return mayNotice(u) && u.under(m.change, u.fails) }) ||
		slices.ContainsFunc(uses.missed[clause], func(u use[program.Clause]) bool {
			return mayNotice(u) && u.under(m.change, func() bool {
				return slices.Contains(u.ran.Clauses(), u.part) && u.fails()
			})
		})
}

func (uses tableUses) noticeLoss(key entryTrait) bool {
	return slices.ContainsFunc(uses.traits[key], func(u use[program.Entry]) bool {
		selectors := u.part.Traits[key.trait]
		defer func() { u.part.Traits[key.trait] = selectors }()
		delete(u.part.Traits, key.trait)
		return u.ran.Select(selectors) != nil && u.fails()
	})
}

// TestEveryClauseMatters changes each clause of the table in each way in turn, and wants a case to fail.
func TestEveryClauseMatters(t *testing.T) {
	t.Parallel()
	uses, written := traceCases(t), writtenExpressions(t)
	var faults []string
	tried := map[string]int{}
	for _, clause := range program.Builtin().Clauses() {
		if uses.met[clause.String()] == nil {
			faults = append(faults, fmt.Sprintf("%s: no case meets it", clause))
			continue
		}
		for _, m := range append(clauseMutants(clause), alternativeMutants(t, clause, written(clause))...) {
			if tried[m.kind]++; !uses.notice(clause.String(), m) {
				faults = append(faults, fmt.Sprintf("%s: no case fails without %s", clause, m.lacks))
			}
		}
	}
	for key := range uses.traits {
		if !uses.noticeLoss(key) {
			faults = append(faults, fmt.Sprintf("%s: no case fails without the entry's trait %s", key.entry, key.trait))
		}
	}
	for listing, file := range program.NewTable(program.Builtin()).Listings() {
		if !uses.listings[listing] {
			faults = append(faults, fmt.Sprintf("%s: no case runs %s", file, listing))
		}
	}
	t.Log("mutants of clauses:", tried)
	if slices.Sort(faults); faults != nil {
		t.Error("\n" + strings.Join(faults, "\n") + "\nA new case's effects count after: go test ./guard -run TheirEffects -update")
	}
}
