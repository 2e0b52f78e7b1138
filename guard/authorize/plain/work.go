package plain

import (
	"slices"
	"strings"
)

// isAboutWork reports whether the sentences can be told to be about the work itself.
// There is no listing the ways to take leave back, so the vocabulary lists what does not.
func (r Reader) isAboutWork(all []sentence) bool {
	hasTopic := slices.ContainsFunc(all, func(s sentence) bool {
		return s.borrowed || r.hasTopic(s.words) || r.workStep.at(r.chatter.skip(s.words)) > 0
	})
	for _, s := range all {
		if s.borrowed {
			continue
		}
		words := r.aside.remove(s.words)
		if r.reserve.in(words) {
			return false
		}
		if len(words) > maxTerseWords && r.hasTopic(words) {
			continue // an explanation, whose clauses are too many for each to name its topic
		}
		clauses := split(words, r.turn)
		isInquiry := s.end == '?' && !r.person.in(words) && r.opener.at(r.chatter.skip(clauses[0])) > 0
		for _, clause := range clauses {
			rest := r.chatter.skip(clause)
			step := r.workStep.at(rest)
			isWork := len(rest) == 0 || step > 0 && !r.standsApart.in(rest[step-1:]) || r.hasTopic(rest)
			if !isWork && (!hasTopic && !isInquiry || r.mayReserve(rest)) {
				return false
			}
		}
	}
	return true
}

// mayReserve is for a clause with no topic of its own. To hold work back, it must refer to that work or to the human:
// as an order in any verb ("batch them up"), or as a remark ("this one is for me").
func (r Reader) mayReserve(clause []string) bool {
	if n := r.opener.at(clause); n > 0 {
		return r.standsApart.in(clause) || r.negation.in(clause[n:]) && r.standsFor.in(clause)
	}
	isForeign := len(clause) > 2 && r.isForeign([]sentence{{words: clause}})
	return isForeign || r.standsApart.in(clause) || r.standsFor.in(clause) || r.negation.in(clause) || r.about.in(clause)
}

// hasTopic also holds for code, a path and a number.
func (r Reader) hasTopic(words []string) bool {
	return r.topic.in(words) || slices.ContainsFunc(words, func(word string) bool {
		if quoted, ok := strings.CutPrefix(word, quote); ok {
			return strings.HasPrefix(quoted, code)
		}
		return strings.ContainsAny(word, "/_.#=0123456789") || word[0] == '-' || r.topic[word[strings.LastIndex(word, "-")+1:]] != nil
	})
}
