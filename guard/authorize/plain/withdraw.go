package plain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/guard/call"
)

// Stance is what a message does to leave for the act.
type Stance int

// Any message that is not recognized as one of the others may withdraw.
const (
	MayWithdraw Stance = iota
	TalksOfWork        // leave that was given lasts
	CarriesOn          // it only agrees or instructs further, so a request that is still unused lasts too
	Asks
)

// Read returns the stance of a message and, if it asks for the act, the words in which it does.
func (r Reader) Read(m call.Message) (stance Stance, words string) {
	if len(m.Text) > maxMessageBytes {
		return MayWithdraw, ""
	}
	all := r.withoutFields(sentences(m.Text, true))
	if words, ok := r.request(r.withoutWording(all), m); ok {
		return Asks, words
	}
	switch {
	case !r.isAboutWork(all), r.mayWithdraw(withQuotesOpen(all)), r.mayDecline(m.RepliesTo):
		return MayWithdraw, ""
	case r.goesElsewhere(all), slices.ContainsFunc(all, r.castsDoubtBack), slices.ContainsFunc(all, r.mayAmend):
		return TalksOfWork, ""
	}
	return CarriesOn, ""
}

// mayAmend reports whether an instruction may be about an earlier one, as "change that to a commit" is.
func (r Reader) mayAmend(s sentence) bool {
	words := r.lead.skip(r.aside.remove(s.words))
	isBare := len(words) > 0 && len(r.clauses(words)[0]) == 1 && r.mends.at(words) > 0 // it may correct a slip
	return isBare || r.narrows.in(s.words) || !r.hasTopic(words) && (r.pointsAhead.in(words) || r.negation.in(words))
}

// mayWithdraw looks for words that bear on the act, or call a halt.
func (r Reader) mayWithdraw(all []sentence) bool {
	return r.isForeign(all) || slices.ContainsFunc(all, func(s sentence) bool {
		if s.borrowed {
			return r.names.in(s.words)
		}
		words := r.aside.remove(s.words)
		return r.bearsOnAct(r.withoutFollowUps(words)) || r.stops(words)
	})
}

// withoutFollowUps leaves out the clauses that only carry the act on, unless the sentence holds a negation or a limit.
func (r Reader) withoutFollowUps(words []string) []string {
	if r.followUps == nil || !r.names.in(words) || r.negation.in(words) || r.limit.in(words) {
		return words
	}
	return slices.Concat(slices.DeleteFunc(r.clauses(words), func(clause []string) bool { return r.fitsAny(r.followUps, clause, r.lead) })...)
}

// mayDecline reports whether the agent's text ends in a question about the act, which the message has not said yes to.
func (r Reader) mayDecline(repliesTo string) bool {
	line := strings.ToLower(lastLine(repliesTo))
	return r.names.mayBeIn(line) && slices.ContainsFunc(sentences(line, true), func(s sentence) bool { return s.end == '?' && r.names.in(s.words) })
}

// bearsOnAct reports whether the words name the act, or set a limit on something close to it.
func (r Reader) bearsOnAct(words []string) bool {
	isClose := r.about.in(words) || slices.ContainsFunc([]string{Branch, Path, Server}, func(name string) bool {
		return slices.ContainsFunc(r.act.Words[name], func(own string) bool { return slices.Contains(words, strings.ToLower(own)) })
	})
	return r.names.in(words) || slices.ContainsFunc(words, r.isCompound) || r.holds.in(words) || isClose && (r.negation.in(words) || r.limit.in(words))
}

// isCompound reports whether the word ends in a name of the act, as "auto-push" and "commit/push" do.
func (r Reader) isCompound(word string) bool {
	i := strings.LastIndexAny(word, "/-")
	return i > 0 && r.names.at([]string{word[i+1:]}) > 0
}

// stops reports whether the words call a halt without saying to what.
func (r Reader) stops(words []string) bool {
	return r.hold.in(words) || slices.ContainsFunc(r.clauses(words), func(clause []string) bool {
		clause = r.lead.skip(clause)
		last := clause[max(0, len(clause)-1):]
		isCry := len(clause) <= maxCryWords && (r.halt.at(last) > 0 || r.negation.at(last) > 0) // "hmm no"
		return isCry || r.halt.at(clause) > 0 || r.negation.at(clause) > 0 && len(r.vague.remove(r.negation.remove(clause))) == 0
	})
}

// isForeign reports whether the message may be in a language other than those of the vocabulary.
func (r Reader) isForeign(all []sentence) bool {
	var words, known int
	for _, s := range all {
		if s.borrowed {
			continue
		}
		for _, word := range s.words {
			first, _ := utf8.DecodeRuneInString(word)
			switch {
			case !unicode.IsLetter(first) || strings.ContainsAny(word, "/._-0123456789") || r.international[word] != nil:
			case unicode.Is(unicode.Han, first), slices.ContainsFunc(r.known, func(l list) bool { return l[word] != nil }):
				words, known = words+1, known+1
			case len(word) != utf8.RuneCountInString(word):
				return true
			default:
				words++
			}
		}
	}
	return 4*known < words
}
