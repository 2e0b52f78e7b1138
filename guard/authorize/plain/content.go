package plain

import "slices"

// withoutFields leaves out what only files an issue, as "in Project: Shop" does. Its colon announces no text.
func (r Reader) withoutFields(all []sentence) (rest []sentence) {
	for i := 0; i < len(all); i++ {
		s := all[i]
		if n := len(s.words); s.end == ':' && n > 2 && i+1 < len(all) && r.field.at(s.words[n-2:]) > 0 && !all[i+1].borrowed && !all[i+1].listed {
			if value := all[i+1].words; (len(value) == 1 || value[1] == comma) && r.step.at(value) == 0 {
				s.words, s.end = slices.Concat(s.words[:n-2], value[1:]), all[i+1].end
				i++
			}
		}
		rest = append(rest, s)
	}
	return rest
}

// withoutWording leaves out what a comment is to say, which may hold any word. It stays if it may tell when to post.
func (r Reader) withoutWording(all []sentence) []sentence {
	all = slices.Clone(all)
	for i, s := range all {
		for at := range s.words {
			n := r.says.at(s.words[at:])
			if n == 0 || !r.remarks.in(s.words[:at]) {
				continue
			}
			wording := split(s.words[at+n:], r.turn)[0]
			if !r.condition.in(wording) && !r.elsewhen.in(wording) {
				all[i].words = slices.Concat(s.words[:at], []string{"saying"}, s.words[at+n+len(wording):])
			}
			break
		}
	}
	return all
}
