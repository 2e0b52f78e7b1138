// Package plain reads the human's messages for a plain request, and for anything
// that may take one back. It is deterministic, and any doubt counts against the act.
//
// Its words are in policies/requests.toml. This package knows only how a message
// is laid out: sentences, clauses, quotes and code.
package plain

import (
	"slices"
	"strings"
)

// Act is what the agent is about to do.
type Act struct {
	Kind  string              // its section in requests.toml
	Words map[string][]string // what the lists below hold for it
}

// The lists that come with an act. The last three hold [NoWord] when they are true of it.
const (
	Branch   = "branch"
	Remote   = "remote"
	Number   = "number"
	Path     = "path"
	Server   = "server"
	Argument = "argument"
	Draft    = "draft"
	Here     = "here"
	Usual    = "usual"
	Feature  = "feature"

	NoWord = ""
)

// Limits on what is read. A longer text may well be pasted.
const (
	maxRequestBytes = 2000
	maxRequestLines = 16
	maxClauseWords  = 40
	maxCryWords     = 4
	maxMessageBytes = 16 << 10
)

// Reader reads messages with one act in mind.
type Reader struct {
	*vocabulary
	actWords
	act Act
}

// For returns a reader for the act. No message asks for an act of an unknown kind.
func For(act Act) Reader {
	v := loaded()
	return Reader{v, v.acts[act.Kind], act}
}

// Request returns the words in which a message asks for the act. They are the
// agent's when the message is a short yes to its proposal.
func (r Reader) Request(message, repliesTo string) (words string, ok bool) {
	if len(message) > maxRequestBytes || strings.Count(message, "\n") >= maxRequestLines || strings.Contains(message, "</") {
		return "", false
	}
	all := sentences(message, true)
	if r.isYes(all) {
		proposal, ok := r.proposal(repliesTo)
		return strings.TrimSpace(proposal) + " → " + strings.TrimSpace(message), ok
	}
	at := slices.IndexFunc(all, func(s sentence) bool { return r.instructs(s, r.lead, r.asking) })
	if at < 0 || r.isForeign(all) || r.namesAnotherTarget(all) || r.mayAnswer(all, repliesTo) {
		return "", false
	}
	for i, s := range all {
		isHeading := all[at].listed && !s.listed // the list may be of anything
		if i < at && (isHeading || r.castsDoubtAhead(s)) || i > at && r.castsDoubtBack(s) {
			return "", false
		}
	}
	return strings.TrimSpace(message), true
}

// mayAnswer reports whether the message is so short that it may only be the answer to a question about something else.
func (r Reader) mayAnswer(all []sentence, repliesTo string) bool {
	return len(all) == 1 && len(all[0].words) == 1 && slices.ContainsFunc(sentences(lastLine(repliesTo), true), func(s sentence) bool { return s.end == '?' })
}

// castsDoubtAhead reports whether a request after the sentence may be someone else's, or have to wait.
func (r Reader) castsDoubtAhead(s sentence) bool {
	words := r.aside.remove(s.words)
	return s.end == ':' || s.borrowed || r.frame.in(words) || r.bearsOnAct(words) || r.condition.in(words) || r.stops(words)
}

// castsDoubtBack reports whether the sentence may limit or take back a request before it.
// Any may, but for thanks and further instructions.
func (r Reader) castsDoubtBack(s sentence) bool {
	if r.instructs(s, r.lead, r.asking) {
		return false
	}
	words := r.aside.remove(s.words)
	return !r.carriesOn(s) || r.bearsOnAct(words) || r.stops(words) || r.condition.in(words) || r.frame.in(words) || r.target.in(words)
}

// carriesOn reports whether the sentence starts a further instruction, or only agrees.
func (r Reader) carriesOn(s sentence) bool {
	words := r.aside.remove(s.words)
	if s.end == '?' && !r.asking.in(words) {
		return false
	}
	for _, clause := range r.clauses(words) {
		if rest := r.lead.skip(clause); len(rest) > 0 {
			return r.step.at(rest) > 0
		}
	}
	return true
}

// instructs reports whether the sentence is a series of instructions, of which one is the act.
// Each may start with a lead, and if the sentence is a question, some must start with one that asks.
func (r Reader) instructs(s sentence, lead, asking list) bool {
	if s.borrowed || s.end == ':' {
		return false
	}
	clauses := r.clauses(r.aside.remove(s.words))
	at := slices.IndexFunc(clauses, func(clause []string) bool { return r.fitsAny(r.forms, clause, lead) })
	if at < 0 || s.end == '?' && !slices.ContainsFunc(clauses[:at+1], asking.in) {
		return false
	}
	// "Please push" is no item of a list, so the clauses around it need not be instructions.
	addressed := r.polite.in(clauses[at][:len(clauses[at])-len(lead.skip(clauses[at]))])
	for i, clause := range clauses {
		rest := lead.skip(clause)
		switch {
		case len(rest) == 0, r.fitsAny(r.forms, clause, lead):
		case r.doubt.in(rest), r.frame.in(rest), r.bearsOnAct(rest), r.stops(rest):
			return false
		case i == at-1 && r.lendsObject(rest, clauses[at]):
			return false
		case addressed && (i < at || r.preposition.at(rest) == 0 && !r.unlike.in(rest)):
		case r.step.at(rest) == 0, i < at && r.opensList(rest):
			return false
		}
	}
	return true
}

// fitsAny reports whether the clause is one of the forms, after any leads.
func (r Reader) fitsAny(forms []form, clause []string, lead list) bool {
	for len(clause) > 0 && len(clause) <= maxClauseWords {
		if slices.ContainsFunc(forms, func(f form) bool { return r.fits(f, clause) }) {
			return true
		}
		n := lead.at(clause)
		if n == 0 {
			break
		}
		clause = clause[n:]
	}
	return false
}

// lendsObject reports whether "it" in the request may be what the clause before has made, as in "build the gem and push it".
func (r Reader) lendsObject(before, request []string) bool {
	return r.step.at(before) > 0 && r.readies.at(before) == 0 && r.refersBack.at(request[len(request)-1:]) > 0
}

// opensList reports whether the verbs that follow an instruction may be its objects,
// as in "implement pop and push" or "make the script build, commit and push".
func (r Reader) opensList(clause []string) bool {
	for i := r.step.at(clause); i < len(clause); i++ {
		isNoun := r.determiner.at(clause[i-1:]) > 0 || r.causative.at(clause) == 0 && r.determiner.in(clause[max(0, i-2):i])
		endsInVerb := i > 1 && i == len(clause)-1 && !isNoun
		if r.step.at(clause[i:]) > 0 && (endsInVerb || r.infinitive.at(clause[i-1:]) > 0) {
			return true
		}
	}
	return r.sibling.in(clause)
}

func (r Reader) clauses(words []string) [][]string {
	clauses := [][]string{nil}
	for len(words) > 0 {
		if n := r.joiner.at(words); n > 0 || words[0] == comma {
			clauses, words = append(clauses, nil), words[max(n, 1):]
		} else {
			last := len(clauses) - 1
			clauses[last], words = append(clauses[last], words[0]), words[1:]
		}
	}
	return clauses
}

// isYes reports whether the message agrees, and says nothing else.
func (r Reader) isYes(all []sentence) (agrees bool) {
	for _, s := range all {
		for _, clause := range r.clauses(s.words) {
			if s.borrowed || s.end == '?' || len(r.lead.skip(clause)) > 0 || r.hold.in(clause) {
				return false
			}
			agrees = agrees || r.assent.in(clause)
		}
	}
	return agrees
}

// proposal returns the question with which the agent's text ends, if it is the only one and offers the act.
func (r Reader) proposal(text string) (string, bool) {
	text = lastLine(text)
	all := sentences(text, true)
	asks := slices.IndexFunc(all, func(s sentence) bool { return s.end == '?' })
	return text, asks >= 0 && asks == len(all)-1 && r.instructs(all[asks], r.offerLead, r.offer) && !r.namesAnotherTarget(all)
}
