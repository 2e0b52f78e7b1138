package place

import (
	"maps"
	"slices"
)

// move is a folder that a variable or a link has taken from its usual place.
type move struct{ usual, actual steps }

func (r *Resolver) moved() []move {
	if r.moves == nil && len(r.realHome) > 0 {
		r.moves = []move{}
		for _, name := range slices.Sorted(maps.Keys(r.folders.Moved)) {
			m := move{slices.Concat(r.realHome, r.system.split(name)), r.follow(r.system.split(r.folders.Moved[name]), true)}
			if !slices.Equal(m.usual, m.actual) {
				r.moves = append(r.moves, m)
			}
		}
	}
	return r.moves
}

// addUsualNames labels a path in or above a moved folder as if that had not moved.
func (r *Resolver) addUsualNames(p *Path, path steps) {
	for _, m := range r.moved() {
		if r.system.startsWith(path, m.actual) {
			r.addRiskLabels(p, r.subject(slices.Concat(m.usual, path[len(m.actual):]), nil, p.Pattern))
		} else if r.system.startsWith(m.actual, path) {
			is, holds := r.labels.of(r.subject(m.usual, nil, false))
			for _, label := range slices.Concat(is, holds) {
				p.Holds = include(p.Holds, label)
			}
		}
	}
}

// actualNames lists a usual name, and the same within each moved folder.
func (r *Resolver) actualNames(usual steps) []steps {
	names := []steps{usual}
	for _, m := range r.moved() {
		if r.system.startsWith(usual, m.usual) {
			names = append(names, slices.Concat(m.actual, usual[len(m.usual):]))
		}
	}
	return names
}
