package plain

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/policies"
)

// list holds phrases by their first word, each as the words that follow it.
type list map[string][][]string

func newList(text string) list {
	l := list{}
	for phrase := range strings.SplitSeq(text, ",") {
		if words := wordsOf(phrase); words != nil {
			l[words[0]] = append(l[words[0]], words[1:])
		}
	}
	return l
}

func union(lists ...list) list {
	all := list{}
	for _, l := range lists {
		for first, rests := range l {
			all[first] = append(all[first], rests...)
		}
	}
	return all
}

// at is the length of the longest phrase with which the words start.
func (l list) at(words []string) (n int) {
	if len(words) == 0 {
		return 0
	}
	for _, rest := range l[words[0]] {
		if startsWith(words[1:], rest) {
			n = max(n, 1+len(rest))
		}
	}
	return n
}

func (l list) in(words []string) bool {
	for i := range words {
		if l.at(words[i:]) > 0 {
			return true
		}
	}
	return false
}

// mayBeIn is a quick test of lower-case text, before it is split into words.
func (l list) mayBeIn(text string) bool {
	for first := range l {
		if strings.Contains(text, first) {
			return true
		}
	}
	return false
}

// skip returns the words after the phrases with which they start.
func (l list) skip(words []string) []string {
	for n := l.at(words); n > 0; n = l.at(words) {
		words = words[n:]
	}
	return words
}

// remove returns the words that are in no phrase.
func (l list) remove(words []string) (rest []string) {
	for words = l.skip(words); len(words) > 0; words = l.skip(words[1:]) {
		rest = append(rest, words[0])
	}
	return rest
}

func startsWith(words, phrase []string) bool {
	return len(words) >= len(phrase) && slices.Equal(words[:len(phrase)], phrase)
}

// vocabulary is policies/requests.toml, which says what each list is for.
type vocabulary struct {
	assent, polite, asking, offer, joiner, aside                  list
	step, sibling, causative, preposition, infinitive, determiner list
	negation, condition, limit, subject, frame, hold, halt        list
	vague, unlike, numbered, international                        list
	target, sideBranch, newBranch, readies, refersBack            list
	safeguard, forceful, defaultBranch                            list

	lead      list // all that may stand before the human's instruction
	offerLead list // and before the agent's proposal
	doubt     list // negation, condition and subject
	known     list

	acts map[string]actWords
}

type actWords struct {
	names, about, holds, banned, others list
	forms, followUps                    []form
}

// loaded panics on a fault in the embedded file, which any test of this package shows.
var loaded = sync.OnceValue(func() *vocabulary {
	var file struct {
		Words  map[string]string
		Shared map[string][]string
		Acts   map[string]struct {
			Like, Names, About, Holds, Banned, Others string
			Forms                                     []string
			FollowUps                                 []string `toml:"follow-ups"`
		}
	}
	if meta, err := toml.Decode(policies.Requests, &file); err != nil || len(meta.Undecoded()) > 0 {
		panic(fmt.Sprint("requests.toml: ", err, meta.Undecoded()))
	}
	lists, known := map[string]list{}, list{}
	for name, text := range file.Words {
		lists[name] = newList(text)
		for first := range lists[name] {
			known[first] = nil
		}
	}
	named := func(name string) list {
		if lists[name] == nil {
			panic("requests.toml: there is no list " + name)
		}
		return lists[name]
	}
	v := &vocabulary{
		assent: named("assent"), polite: union(named("polite"), named("asking")), asking: named("asking"), offer: named("offer"),
		joiner: named("joiner"), aside: named("aside"), step: named("step"), sibling: named("sibling"), determiner: named("determiner"),
		negation: named("negation"), condition: named("condition"), subject: named("subject"), frame: named("frame"),
		hold: named("hold"), halt: named("halt"), vague: named("vague"), unlike: named("unlike"),
		numbered: union(named("pr"), named("issue")), safeguard: named("safeguard"), forceful: named("forceful"),
		causative: named("causative"), preposition: named("preposition"), international: named("international"), limit: named("limit"), infinitive: named("infinitive"),
		target: named("target"), sideBranch: union(named("side-branch"), named("pr")), newBranch: named("new-branch"),
		readies: named("readies"), refersBack: named("refers-back"), defaultBranch: named("default-branch"), known: known, acts: map[string]actWords{},
	}
	v.lead, v.doubt = union(v.assent, named("filler"), v.polite), union(v.negation, v.condition, v.subject)
	v.offerLead = union(v.offer, v.lead)
	for name, written := range file.Acts {
		doubts := written
		if written.Like != "" {
			doubts = file.Acts[written.Like]
		}
		act := actWords{names: newList(doubts.Names), about: newList(doubts.About), holds: newList(doubts.Holds), banned: newList(doubts.Banned), others: newList(written.Others)}
		for _, text := range written.Forms {
			start, shared, isShared := strings.Cut(text, "@")
			endings := []string{""}
			if isShared {
				endings = file.Shared[shared]
			}
			for _, ending := range endings {
				act.forms = append(act.forms, newForm(start+ending, named))
			}
		}
		for _, text := range doubts.FollowUps {
			act.followUps = append(act.followUps, newForm(text, named))
		}
		v.acts[name] = act
	}
	return v
})
