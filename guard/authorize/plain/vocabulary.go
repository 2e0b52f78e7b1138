package plain

import (
	"fmt"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/policies"
)

// vocabulary is policies/requests.toml, which says what each list is for.
type vocabulary struct {
	assent, demurs, polite, asking, offer, choice, joiner, aside, retraction, step, runs, readies, sibling           list
	causative, preposition, infinitive, determiner, refersBack, accompanies, one, create, pr, numbered, negation     list
	condition, elsewhen, limit, subject, hold, halt, vague, unlike, frame, writes, document, pointsAhead             list
	announces, invitesText, openQuestion, whatNext, workStep, topic, opener, chatter, turn, person, reserve          list
	standsFor, standsApart, mends, narrows, layout, pushable, state, fault, awaits, presents, placeWord, field, says list
	remarks, international, target, sideBranch, newBranch, branchWord, thisBranch, naming, ontoDefault, switches     list
	brings, into, ofGit, safeguard, forceful, defaultBranch, adjective, noun, bareSibling                            list

	lead      list // all that may stand before the human's instruction
	offerLead list // and before the agent's proposal
	doubt     list // negation, condition and subject
	known     []list

	acts map[string]func() actWords
}

type actWords struct {
	names, about, holds, banned, others list
	forms, followUps, preludes          []form
}

type file struct {
	Words  map[string]string
	Shared map[string][]string
	Acts   map[string]struct {
		Like, Names, About, Holds, Banned, Others string
		Forms, Preludes                           []string
		FollowUps                                 []string `toml:"follow-ups"`
	}
}

// Load reads the vocabulary ahead of its first use.
func Load() { loaded() }

// loaded panics on a fault in the embedded file, which the tests show.
var loaded = sync.OnceValue(load)

func load() *vocabulary {
	var f file
	if meta, err := toml.Decode(policies.Requests, &f); err != nil || len(meta.Undecoded()) > 0 {
		panic(fmt.Sprint("requests.toml: ", err, meta.Undecoded()))
	}
	v := &vocabulary{acts: map[string]func() actWords{}}
	for names, l := range map[string]*list{
		"assent": &v.assent, "demurs": &v.demurs, "polite asking": &v.polite, "asking": &v.asking, "offer": &v.offer, "choice": &v.choice,
		"joiner": &v.joiner, "aside": &v.aside, "retraction": &v.retraction, "step work-step": &v.step, "work-step": &v.mends,
		"runs": &v.runs, "readies": &v.readies, "sibling": &v.sibling, "causative": &v.causative, "preposition": &v.preposition,
		"infinitive": &v.infinitive, "determiner": &v.determiner, "refers-back": &v.refersBack, "accompanies": &v.accompanies,
		"one": &v.one, "create": &v.create, "pr": &v.pr, "pr issue": &v.numbered, "negation": &v.negation, "condition": &v.condition,
		"elsewhen": &v.elsewhen, "limit": &v.limit, "subject": &v.subject, "hold retraction": &v.hold, "halt": &v.halt, "vague": &v.vague,
		"unlike elsewhen": &v.unlike, "frame": &v.frame, "writes": &v.writes, "document": &v.document, "points-ahead": &v.pointsAhead,
		"announces": &v.announces, "invites-text": &v.invitesText, "open-question": &v.openQuestion, "what-next": &v.whatNext,
		"work-step goes-on": &v.workStep, "topic": &v.topic, "opener": &v.opener, "assent filler polite asking chatter": &v.chatter,
		"joiner turn": &v.turn, "person": &v.person, "reserve": &v.reserve, "pushable": &v.pushable, "narrows": &v.narrows,
		"layout": &v.layout, "adjective": &v.adjective, "noun": &v.noun, "bare-sibling": &v.bareSibling,
		"state fault": &v.state, "fault": &v.fault, "awaits": &v.awaits, "presents": &v.presents,
		"branch-word repository-word": &v.placeWord, "stands-for": &v.standsFor, "stands-apart": &v.standsApart, "field": &v.field,
		"says": &v.says, "remarks": &v.remarks, "international": &v.international, "target": &v.target, "branch-word pr": &v.sideBranch,
		"new-branch": &v.newBranch, "branch-word": &v.branchWord, "this-branch": &v.thisBranch, "naming": &v.naming,
		"onto-default": &v.ontoDefault, "switches": &v.switches, "brings": &v.brings, "into": &v.into, "of-git": &v.ofGit,
		"safeguard": &v.safeguard, "forceful": &v.forceful, "default-branch": &v.defaultBranch, "assent filler polite asking": &v.lead,
		"offer assent filler polite asking": &v.offerLead, "negation condition subject": &v.doubt,
	} {
		*l = f.list(names)
	}
	v.known = []list{
		f.list("english tail pronoun work part remarks purpose sort"), v.opener, v.determiner, v.topic, v.step, v.chatter, v.doubt,
		v.turn, v.preposition, v.hold, v.halt, v.vague, v.unlike, v.frame, v.numbered, v.reserve, v.sibling, v.defaultBranch,
	}
	for name := range f.Acts {
		v.acts[name] = sync.OnceValue(func() actWords { return f.act(name) })
	}
	return v
}

// list joins the lists with those names.
func (f file) list(names string) list {
	var texts []string
	for name := range strings.FieldsSeq(names) {
		if f.Words[name] == "" {
			panic("requests.toml: there is no list " + name)
		}
		texts = append(texts, f.Words[name])
	}
	return newList(strings.Join(texts, ","))
}

func (f file) act(name string) actWords {
	written, doubts := f.Acts[name], f.Acts[name]
	if written.Like != "" {
		doubts = f.Acts[written.Like]
	}
	lists := map[string]list{}
	listOf := func(choice string) list {
		if lists[choice] == nil {
			if name := strings.Trim(choice, "<>"); name == choice {
				lists[choice] = newList(choice)
			} else {
				lists[choice] = f.list(name)
			}
		}
		return lists[choice]
	}
	forms := func(texts []string) (all []form) {
		for _, text := range texts {
			start, shared, isShared := strings.Cut(text, "@")
			endings := []string{""}
			if isShared {
				endings = f.Shared[shared]
			}
			for _, ending := range endings {
				all = append(all, newForm(start+ending, listOf))
			}
		}
		return all
	}
	return actWords{
		names: newList(doubts.Names), about: newList(doubts.About), holds: newList(doubts.Holds), banned: newList(doubts.Banned), others: newList(written.Others),
		forms: forms(written.Forms), followUps: forms(doubts.FollowUps), preludes: forms(written.Preludes),
	}
}
