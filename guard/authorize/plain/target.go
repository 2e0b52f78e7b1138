package plain

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
)

// namesAnotherTarget reports whether the sentences speak of something else that the request may be for.
func (r Reader) namesAnotherTarget(all []sentence) bool {
	named, own := r.numbers(all)
	return named && !own || r.goesElsewhere(all) || slices.ContainsFunc(all, func(s sentence) bool {
		return r.others.in(slices.DeleteFunc(slices.Clone(s.words), r.isRemote)) || r.isToDefaultBranch() && r.namesSideBranch(s.words)
	})
}

// goesElsewhere reports whether the last place to which the sentences send the work may be another than the act's branch.
func (r Reader) goesElsewhere(all []sentence) (elsewhere bool) {
	if r.act.Words[Branch] == nil {
		return false
	}
	for _, s := range all {
		for _, clause := range r.clauses(s.words) {
			rest := r.offerLead.skip(clause)
			namesPlace := r.placeWord.in(r.thisBranch.remove(rest)) && !r.startsRemark(rest) || r.ontoDefault.in(rest)
			isNamed := r.naming.in(rest) || slices.ContainsFunc(rest, func(word string) bool { return strings.ContainsAny(word, "/"+quote) })
			switch {
			case r.fitsAny(r.forms, clause, r.offerLead) && !r.branchWord.in(rest):
			case r.brings.at(rest) > 0 && !r.into.in(rest):
			case r.newBranch.in(rest) || r.create.at(rest) > 0 && r.branchWord.in(rest):
				elsewhere = !r.namesBranch(rest) && (isNamed || !r.act.Switched) && !r.fitsAny(r.forms, clause, r.offerLead)
			case r.switches.at(rest) > 0, r.brings.at(rest) > 0, namesPlace:
				elsewhere = !r.callsBranch(rest) && (isNamed || r.placeWord.in(r.thisBranch.remove(rest)) || !r.thisBranch.in(rest))
			}
		}
	}
	return elsewhere
}

// startsRemark holds for "Branch is ahead", which names no other.
func (r Reader) startsRemark(clause []string) bool {
	n := r.placeWord.at(clause)
	return n > 0 && r.opener.at(clause[n:]) > 0
}

// callsBranch also takes "the login branch" for feat/login.
func (r Reader) callsBranch(words []string) bool {
	own := strings.FieldsFunc(strings.ToLower(r.act.Words[Branch][0]), func(r rune) bool { return r == '/' })
	return r.namesBranch(words) || len(own) > 0 && slices.Contains(words, own[len(own)-1])
}

// IsInDoubt reports whether the messages before a request, which is the last, leave it unsure that it is one, and for this target.
func (r Reader) IsInDoubt(messages []call.Message) bool {
	request, earlier := messages[len(messages)-1], messages[:len(messages)-1]
	all := sentences(request.Text, true)
	if r.isYes(all) {
		all = sentences(lastLine(request.RepliesTo), true)
	} else if r.mayBeDictated(earlier) {
		return true
	}
	words := wordsIn(withQuotesOpen(all))
	switch {
	case r.act.Words[Number] != nil:
		return r.numberIsInDoubt(all, earlier)
	case r.namesBranch(words):
		return false
	case r.isToDefaultBranch() && slices.ContainsFunc(earlier, r.avoidsDefaultBranch):
		return true
	}
	previous := sentences(lastLine(request.RepliesTo), true)
	if n := len(earlier); n > 0 && len(earlier[n-1].Text) <= maxRequestBytes {
		said := sentences(earlier[n-1].Text, true)
		if previous = append(previous, said...); !r.act.Switched && r.switches.in(wordsIn(said)) && r.goesElsewhere(said) {
			return true
		}
	}
	// "Push it" may be about what was just spoken of.
	at := slices.IndexFunc(words, func(word string) bool { return r.names[word] != nil })
	isVague := len(words) == 1 || at >= 0 && r.refersBack.at(words[at+1:]) > 0
	if !isVague || r.ofGit.in(words) {
		return false
	}
	before := wordsIn(previous)
	isMotion := slices.Contains(words, "up") && (r.layout.in(words) || r.layout.in(before))
	return isMotion || r.pushable.in(words) || r.pushable.in(before) || r.others.in(before) || r.branchWord.in(before) && !r.act.Switched && r.goesElsewhere(previous)
}

// NamesNumber reports whether the message names the act's pull request or issue.
func (r Reader) NamesNumber(m call.Message) bool {
	_, own := r.numbers(sentences(m.Text, false))
	return own
}

// mayBeDictated reports whether one of the last messages announces text that is not meant for the agent.
func (r Reader) mayBeDictated(earlier []call.Message) bool {
	for i, m := range earlier[max(0, len(earlier)-maxAnnounced):] {
		all := sentences(m.Text[max(0, len(m.Text)-maxRequestBytes):], true)
		if r.announces.in(wordsIn(all)) {
			return true
		}
		if i == min(len(earlier), maxAnnounced)-1 && len(all) > 0 {
			last := all[len(all)-1]
			rest := r.lead.skip(last.words)
			isUnfinished := r.condition.at(rest) > 0 && len(r.clauses(rest)) == 1 && last.end == '\n'
			return last.end == ':' || last.unclosed || isUnfinished || r.presents.at(rest) > 0 || r.frame.in(rest) && len(all) == 1 && !r.hasTopic(rest)
		}
	}
	return false
}

// numberIsInDoubt goes by the last message that names a number. If none does, the conversation must have opened
// the target, unless the act is a reply to a review or a ticket, where people seldom give the number.
func (r Reader) numberIsInDoubt(request []sentence, earlier []call.Message) bool {
	if _, own := r.numbers(withQuotesOpen(request)); own {
		return false
	}
	for _, m := range slices.Backward(earlier) {
		if len(m.Text) > maxMessageBytes {
			break
		}
		if !strings.ContainsAny(m.Text, "0123456789") {
			continue
		}
		if named, own := r.numbers(sentences(m.Text, false)); named {
			return !own
		}
	}
	return !r.act.Opened && r.act.Kind != "reply" && r.act.Kind != "tool-comment"
}

func (r Reader) isRemote(word string) bool { return r.isGiven(Remote, []string{word}) }

func (r Reader) isToDefaultBranch() bool {
	return r.act.Kind == "push" && r.act.Words[Feature] == nil
}

func (r Reader) namesBranch(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return r.isGiven(Branch, []string{word}) })
}

func (r Reader) avoidsDefaultBranch(m call.Message) bool {
	text := strings.ToLower(m.Text)
	if !r.banned.mayBeIn(text) && !r.branchWord.mayBeIn(text) && !strings.Contains(text, strings.ToLower(r.act.Words[Branch][0])) {
		return false
	}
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
	if r.act.Words[Number] == nil {
		return false, false
	}
	// Where pull requests run into the hundreds, "#2" is an item of a list.
	isOld := len(r.act.Words[Number][0]) > 2
	for _, s := range all {
		for i, word := range s.words {
			n := r.numbered.at(s.words[i:])
			rest := s.words[i+n:]
			switch {
			case len(rest) == 0, n == 0 && isOld && len(word) == 2 && !r.isGiven(Number, rest):
			case (n > 0 || word[0] == '#') && isNumber(strings.TrimPrefix(rest[0], "#")), isKey(rest[0]) && slices.ContainsFunc(r.act.Words[Number], isKey):
				named, own = true, own || r.isGiven(Number, rest)
			}
		}
	}
	return named, own
}

// isKey reports whether a word is a tracker's name for an issue, such as ENG-5.
func isKey(word string) bool {
	project, number, _ := strings.Cut(word, "-")
	return project != "" && isNumber(number)
}
