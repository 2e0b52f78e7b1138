package plain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MayWithdraw reports whether a message could take back leave for the act. One that cannot be read could.
func (r Reader) MayWithdraw(message, repliesTo string) bool {
	if len(message) > maxMessageBytes {
		return true
	}
	if _, asks := r.Request(message, repliesTo); asks {
		return false
	}
	all := sentences(message, false)
	return r.isForeign(all) || r.mayDecline(repliesTo) || slices.ContainsFunc(all, func(s sentence) bool {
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
	return slices.ContainsFunc(sentences(lastLine(repliesTo), true), func(s sentence) bool { return s.end == '?' && r.names.in(s.words) })
}

// KeepsWaiting reports whether a request that the agent has not yet acted on outlasts the message.
// That takes more than silence about the act: the message must only agree, or give further instructions.
func (r Reader) KeepsWaiting(message, repliesTo string) bool {
	return !r.MayWithdraw(message, repliesTo) && !slices.ContainsFunc(sentences(message, true), func(s sentence) bool { return !r.carriesOn(s) })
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
			_, isKnown := r.known[word]
			switch {
			case !unicode.IsLetter(first) || strings.ContainsAny(word, "/._-0123456789") || r.international[word] != nil:
			case unicode.Is(unicode.Han, first), isKnown:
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

// Limit is what standing text, such as an instruction file, leaves of an act.
type Limit int

// The limits, the mildest first.
const (
	Free      Limit = iota
	WhenAsked       // each time, so no leave lasts
	Never
)

// Limit reads text that can only forbid.
func (r Reader) Limit(text string) (limit Limit) {
	var heading string // of a list, whose items it may forbid
	for line := range strings.Lines(strings.ToLower(text)) {
		line = strings.TrimSpace(line)
		if line != "" && withoutBullet(line) == line {
			heading = ""
			if line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":") {
				heading = line
			}
		}
		if !r.banned.mayBeIn(line) {
			continue
		}
		for _, s := range sentences(strings.ReplaceAll(line, ":", ","), false) {
			limit = max(limit, r.limitIn(slices.Concat(wordsOf(heading), r.forceful.remove(r.aside.remove(s.words)))))
		}
	}
	return limit
}

func (r Reader) limitIn(words []string) Limit {
	isFeature := r.act.Words[Feature] != nil
	switch {
	case !r.banned.in(words), isFeature && r.defaultBranch.in(words):
		return Free
	case r.safeguard.in(words):
		return WhenAsked
	case r.negation.in(words), r.hold.in(words), r.limit.in(words):
		return Never
	}
	return Free
}
