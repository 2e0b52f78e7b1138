package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/sayso-guard/sayso/policies"
)

// Mentions reports whether a layer's Rego holds the word, as in input.traits.WORD or in a string.
func (s Stack) Mentions(word string) (found bool) {
	s.walk(func(term *ast.Term) { found = found || term.Value.Compare(ast.String(word)) == 0 })
	return found
}

// CheckTraits finds the misspelt traits, with which a rule would never be met. isOwn tells those that
// the user's tables give. A word that is like no known one may come from another project's table.
func (s Stack) CheckTraits(isOwn func(word string) bool) error {
	var faults []error
	s.walk(func(term *ast.Term) {
		ref, isRef := term.Value.(ast.Ref)
		if !isRef || !ref.HasPrefix(ast.InputRootRef) {
			return
		}
		if field := fieldOf(ref); len(field) == 2 && field[0] == "traits" && !isOwn(field[1]) {
			words := policies.Vocabulary()
			known := append(slices.Sorted(maps.Keys(words.Traits)), slices.Sorted(maps.Keys(words.DerivedTraits))...)
			nearest := policies.Nearest(field[1], known)
			if edits := levenshtein.ComputeDistance(field[1], nearest); edits > 0 && edits <= min(2, len(nearest)/4) {
				faults = append(faults, fmt.Errorf("%s: unknown trait %q; the nearest is %q", term.Location, field[1], nearest))
			}
		}
	})
	return errors.Join(faults...)
}

func (s Stack) walk(visit func(*ast.Term)) {
	for _, set := range s {
		for _, f := range set.files {
			module, _ := f.module() // the layer has compiled
			ast.WalkTerms(module, func(term *ast.Term) bool {
				visit(term)
				return false
			})
		}
	}
}
