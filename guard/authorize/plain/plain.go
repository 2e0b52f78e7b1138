// Package plain reads the human's messages for a plain request, and for anything
// that may take one back. It is deterministic, and any doubt counts against the act.
//
// Its words are in policies/requests.toml. This package knows only how a message
// is laid out: sentences, clauses, quotes and code.
package plain

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
)

// Act is what the agent is about to do.
type Act struct {
	Kind  string              // its section in requests.toml
	Words map[string][]string // what the lists below hold for it

	Switched bool // the agent may have checked out another branch in this conversation
	Opened   bool // the act has a number, and this conversation opened that pull request or issue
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
	maxAnnounced    = 5 // how many messages an announcement of dictated text reaches
	maxTerseWords   = 20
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
	r := Reader{vocabulary: loaded(), act: act}
	if words := r.acts[act.Kind]; words != nil {
		r.actWords = words()
	}
	return r
}

// request returns the words in which a message asks for the act. They are the
// agent's when the message is a short yes to its proposal.
func (r Reader) request(all []sentence, m call.Message) (words string, ok bool) {
	if len(m.Text) > maxRequestBytes || strings.Count(m.Text, "\n") >= maxRequestLines || strings.Contains(m.Text, "</") {
		return "", false
	}
	if r.isYes(all) {
		if strings.Contains(m.Text, "..") || strings.Contains(m.Text, "…") { // it hesitates
			return "", false
		}
		proposal, ok := r.proposal(m.RepliesTo)
		return strings.TrimSpace(proposal) + " → " + strings.TrimSpace(m.Text), ok
	}
	at := slices.IndexFunc(all, func(s sentence) bool { return r.instructs(s, r.lead, r.asking) })
	if at < 0 || r.isForeign(all) || r.namesAnotherTarget(all) || r.mayAnswer(all, m.RepliesTo) {
		return "", false
	}
	for i, s := range all {
		isHeading := all[at].listed && !s.listed // the list may be of anything
		isUnmended := r.fault.in(s.words) && !r.carriesOn(s) && !slices.ContainsFunc(all[i+1:], r.startsWork)
		if i < at && (isHeading || isUnmended || r.castsDoubtAhead(s)) || i > at && r.castsDoubtBack(s) {
			return "", false
		}
	}
	return strings.TrimSpace(m.Text), true
}

// startsWork reports whether the sentence opens with something to do about a fault.
func (r Reader) startsWork(s sentence) bool {
	clause := r.clauses(r.lead.skip(s.words))[0]
	return r.mends.at(clause) > 0 && (len(clause) > 1 || r.readies.at(clause) > 0)
}

// mayAnswer reports whether the message may only be text that the agent has asked for, such as a title.
func (r Reader) mayAnswer(all []sentence, repliesTo string) bool {
	isOneWord := len(all) == 1 && len(all[0].words) == 1
	return slices.ContainsFunc(sentences(lastLine(repliesTo), true), func(s sentence) bool {
		if r.whatNext.in(s.words) || r.offer.in(s.words) && r.names.in(s.words) && !r.openQuestion.in(s.words) {
			return false
		}
		return r.invitesText.in(s.words) || s.end == '?' && (isOneWord || r.openQuestion.in(s.words) || r.names.in(s.words))
	})
}

// castsDoubtAhead reports whether a request after the sentence may be someone else's, or have to wait.
// Any may, but for instructions and reports of how the work stands.
func (r Reader) castsDoubtAhead(s sentence) bool {
	s.words = r.retraction.remove(r.aside.remove(s.words)) // that takes back only what came before it
	if s.end == ':' || s.borrowed || s.unclosed || r.mayLimit(s.words) || r.describesText(s.words) {
		return true
	}
	if isProhibition := r.negation.at(s.words) > 0 && r.hasTopic(s.words) && s.end == '.'; !isProhibition && !r.carriesOn(s) {
		return s.end == '\n' && !r.isReport(s.words[len(s.words)-1:]) || !r.isReport(s.words) // a line may be a title
	}
	last := len(s.words) - 1
	return last > 0 && r.pointsAhead.at(s.words[last:]) > 0 && s.words[last-1] != "for" && r.readies.at(r.lead.skip(s.words)) == 0
}

// castsDoubtBack reports whether the sentence may limit or take back a request before it.
// Any may, but for thanks and further instructions.
func (r Reader) castsDoubtBack(s sentence) bool {
	if r.instructs(s, r.lead, r.asking) {
		return false
	}
	words := r.aside.remove(s.words)
	rest := r.lead.skip(words)
	isAboutRequest := r.writes.at(rest) > 0 && r.pointsAhead.at(rest[r.writes.at(rest):]) > 0 // "put that in the README"
	return !r.carriesOn(s) || r.mayLimit(words) || r.target.in(words) || isAboutRequest || r.unlike.in(words) && !r.hasTopic(words)
}

// mayLimit reports whether words near a request may put it off, take it back or make it a quotation.
func (r Reader) mayLimit(words []string) bool {
	return r.frame.in(words) || r.condition.in(words) || r.elsewhen.in(words) || r.reserve.in(words) || r.bearsOnAct(words) || r.stops(words)
}

// isReport reports whether the words say how the work stands, and not what must still happen.
func (r Reader) isReport(words []string) bool { return r.state.in(words) && !r.awaits.in(words) }

// describesText reports whether what follows the words may be what they ask to have written.
func (r Reader) describesText(words []string) bool { return r.writes.in(words) && r.document.in(words) }

// carriesOn reports whether the sentence starts a further instruction, or only agrees.
func (r Reader) carriesOn(s sentence) bool {
	words := r.aside.remove(s.words)
	if s.end == '?' && !r.polite.in(words) {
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
	if s.borrowed || s.unclosed || s.end == ':' {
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
		case i < at && r.fitsAny(r.preludes, clause, lead):
		case r.doubt.in(rest), r.mayLimit(rest):
			return false
		case i == at-1 && r.lendsObject(rest, clauses[at]):
			return false
		case addressed && i < at && r.step.at(rest) == 0 && r.preposition.at(rest) == 0 && r.isReport(rest):
		case addressed && i > at && r.step.at(rest) == 0 && r.accompanies.at(rest) > 0:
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
		if n == 0 || r.makesNoun(clause) {
			break
		}
		clause = clause[n:]
	}
	return false
}

// makesNoun holds for "nice push", but not for "great push it".
func (r Reader) makesNoun(clause []string) bool {
	n := r.noun.at(clause[1:])
	return r.adjective.at(clause) > 0 && n > 0 && r.refersBack.at(clause[1+n:]) == 0 && r.determiner.at(clause[1+n:]) == 0
}

// lendsObject reports whether "it" in the request may be what the clause before has made, as in "build the gem and push it".
func (r Reader) lendsObject(before, request []string) bool {
	return r.step.at(before) > 0 && r.readies.at(before) == 0 && r.refersBack.at(request[len(request)-1:]) > 0
}

// opensList reports whether the verbs that follow an instruction may be its objects,
// as in "implement pop and push" or "make the script build, commit and push".
func (r Reader) opensList(clause []string) bool {
	takesName := r.readies.at(clause) == 0 && r.runs.at(clause) == 0
	for i := r.step.at(clause); i < len(clause); i++ {
		isNoun := r.determiner.at(clause[i-1:]) > 0 || r.causative.at(clause) == 0 && r.determiner.in(clause[max(0, i-2):i])
		endsInVerb := (i > 1 || takesName) && i == len(clause)-1 && !isNoun
		if r.step.at(clause[i:]) > 0 && (endsInVerb || r.infinitive.at(clause[i-1:]) > 0) {
			return true
		}
		if i+r.bareSibling.at(clause[i:]) == len(clause) && !isNoun {
			return true
		}
	}
	return r.sibling.in(clause) || r.describesText(clause)
}

// clauses gives the second object in "create a branch and a PR" the verb of the first.
func (r Reader) clauses(words []string) [][]string {
	clauses := split(words, r.joiner)
	for i := 1; i < len(clauses); i++ {
		before, object := r.lead.skip(clauses[i-1]), r.one.skip(clauses[i])
		if n := r.create.at(before); n > 0 && r.branchWord.at(before[len(before)-1:]) > 0 && r.pr.at(object) > 0 {
			clauses[i] = slices.Concat(before[:n], []string{"a"}, object)
		}
	}
	return clauses
}

// isYes reports whether the message agrees, and says nothing else.
func (r Reader) isYes(all []sentence) (agrees bool) {
	for _, s := range all {
		for _, clause := range r.clauses(s.words) {
			if s.borrowed || s.end == '?' || len(r.lead.skip(clause)) > 0 || r.hold.in(clause) || r.demurs.in(clause) {
				return false
			}
			agrees = agrees || r.assent.in(clause)
		}
	}
	return agrees
}

// proposal returns the question with which the agent's text ends, if it is the only one and offers the act.
func (r Reader) proposal(text string) (string, bool) {
	all := sentences(text, true)
	asks := slices.IndexFunc(all, func(s sentence) bool { return s.end == '?' || r.choice.in(s.words) })
	if asks < 0 || asks != len(all)-1 || all[asks].end != '?' || all[asks].listed || !r.instructs(all[asks], r.offerLead, r.offer) {
		return "", false
	}
	if slices.ContainsFunc(r.clauses(all[asks].words)[1:], func(clause []string) bool { return r.offer.at(clause) > 1 }) && r.offer.at(all[asks].words) > 0 {
		return "", false // two questions in one
	}
	line := sentences(lastLine(text), true)
	isQuoted := asks > 0 && all[asks-1].end == ':' || slices.ContainsFunc(line, func(s sentence) bool { return r.frame.in(s.words) })
	return lastLine(text), !isQuoted && !r.namesAnotherTarget(line)
}
