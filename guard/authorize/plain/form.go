package plain

import (
	"slices"
	"strings"
)

// form is one way to word a request.
type form []part

// part is a place in a form, and what may stand there.
type part struct {
	lists             []list
	given             []string // the names of lists that come with the act
	optional, repeats bool
}

const anyWord = "any"

var givenLists = []string{anyWord, Branch, Remote, Number, Path, Server, Argument, Draft, Here, Usual, Feature}

func newForm(text string, listOf func(choice string) list) (f form) {
	for written := range strings.FieldsSeq(text) {
		p := part{optional: strings.ContainsAny(written, "?*"), repeats: strings.HasSuffix(written, "*")}
		for choice := range strings.SplitSeq(strings.TrimRight(written, "?*"), "|") {
			if name := strings.Trim(choice, "<>"); name != choice && slices.Contains(givenLists, name) {
				p.given = append(p.given, name)
			} else {
				p.lists = append(p.lists, listOf(choice))
			}
		}
		f = append(f, p)
	}
	return f
}

// fits reports whether the words are the form, from first to last.
func (r Reader) fits(f form, words []string) bool {
	if len(f) == 0 {
		return len(words) == 0
	}
	p, next := f[0], f[1:]
	if p.optional && r.fits(next, words) {
		return true
	}
	if p.repeats {
		next = f
	}
	for _, name := range p.given {
		if slices.Contains(r.act.Words[name], NoWord) && r.fits(f[1:], words) {
			return true
		}
		if len(words) > 0 && r.isGiven(name, words) && r.fits(next, words[1:]) {
			return true
		}
	}
	if len(words) == 0 {
		return false
	}
	for _, l := range p.lists {
		for _, rest := range l[words[0]] {
			if startsWith(words[1:], rest) && r.fits(next, words[1+len(rest):]) {
				return true
			}
		}
	}
	return false
}

// isGiven reports whether the first of the words is in a list that comes with the act.
func (r Reader) isGiven(name string, words []string) bool {
	word := strings.TrimLeft(words[0], quote+code)
	if name == anyWord {
		isSomeones := strings.HasSuffix(word, "'s") && r.opener.at(words) == 0
		return r.doubt.at(words) == 0 && r.unlike.at(words) == 0 && r.reserve.at(words) == 0 && !strings.ContainsAny(word, "#/") && !isSomeones
	}
	return word != "" && slices.ContainsFunc(r.act.Words[name], func(own string) bool {
		return strings.EqualFold(own, strings.TrimPrefix(word, "#"))
	})
}
