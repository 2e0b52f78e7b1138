package plain

import (
	"slices"
	"strings"
)

// namesAnotherTarget reports whether the sentences speak of something else that the request may be for.
func (r Reader) namesAnotherTarget(all []sentence) bool {
	named, own := r.numbers(all)
	return named && !own || slices.ContainsFunc(all, func(s sentence) bool {
		return r.others.in(s.words) || r.isToDefaultBranch() && r.namesSideBranch(s.words)
	})
}

// PointsElsewhere reports whether earlier messages, newest first, put the target of a request in doubt that does not name it.
func (r Reader) PointsElsewhere(request string, earlier []string) bool {
	if named, own := r.numbers(sentences(request, false)); named && own {
		return false
	}
	if r.isToDefaultBranch() {
		return !r.namesBranch(wordsOf(request)) && slices.ContainsFunc(earlier, r.avoidsDefaultBranch)
	}
	for _, text := range earlier {
		if r.act.Words[Number] == nil || len(text) > maxMessageBytes {
			break
		}
		if named, own := r.numbers(sentences(text, false)); named {
			return !own
		}
	}
	return false
}

func (r Reader) isToDefaultBranch() bool {
	return r.act.Kind == "push" && r.act.Words[Feature] == nil
}

func (r Reader) namesBranch(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return r.isGiven(Branch, []string{word}) })
}

func (r Reader) avoidsDefaultBranch(text string) bool {
	return r.Limit(text) == Never || slices.ContainsFunc(sentences(text, false), func(s sentence) bool {
		return r.newBranch.in(s.words) || r.namesBranch(s.words) && (r.negation.in(s.words) || r.limit.in(s.words))
	})
}

// namesSideBranch reports whether the words speak of a pull request, or of a branch without the act's name beside it.
func (r Reader) namesSideBranch(words []string) bool {
	for i := range words {
		if r.sideBranch.at(words[i:]) > 0 && !r.namesBranch(words[max(0, i-1):min(len(words), i+2)]) {
			return true
		}
	}
	return false
}

// numbers reports whether the act has a number and the sentences name any pull request or issue, and whether the act's is among them.
func (r Reader) numbers(all []sentence) (named, own bool) {
	for _, s := range all {
		for i, word := range s.words {
			n := r.numbered.at(s.words[i:])
			if rest := s.words[i+n:]; len(rest) > 0 && (n > 0 || word[0] == '#') && isNumber(strings.TrimPrefix(rest[0], "#")) {
				named, own = r.act.Words[Number] != nil, own || r.isGiven(Number, rest)
			}
		}
	}
	return named, own
}
