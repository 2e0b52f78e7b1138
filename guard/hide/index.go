package hide

import "github.com/sayso-guard/sayso/guard/mask"

// Lengths in bytes.
const (
	shortestForm = 8
	shortestPart = 16 // of a longer form, as when output is cut off or wrapped
	longestValue = 8 << 10

	// Any stretch of shortestForm holds a whole gram that starts at a multiple of stride.
	gram   = 6
	stride = shortestForm - gram + 1

	maxPlaces = 16 // of one gram; one that is more common is no part of what makes a value secret
)

// index finds many values at once, in a time that does not depend on their number.
type index struct {
	filter [1 << 12]uint64 // a bit for each gram's hash
	places map[uint64][]position
	forms  []secret
}

// position is where a gram stands in a form.
type position struct{ form, at int32 }

func newIndex(secrets []secret) *index {
	x, seen := &index{places: map[uint64][]position{}}, map[string]bool{}
	for _, s := range secrets {
		if seen[s.value] {
			continue
		}
		for _, form := range formsOf(s.value[:min(len(s.value), longestValue)]) {
			if len(form) >= shortestForm && !seen[form] {
				seen[form] = true
				x.add(secret{form, s.source})
			}
		}
	}
	return x
}

func (x *index) add(form secret) {
	for at := 0; at+gram <= len(form.value); at++ {
		g := gramAt(form.value, at)
		word, bit := slot(g)
		x.filter[word] |= bit
		if places := x.places[g]; len(places) < maxPlaces || at+gram+stride > len(form.value) {
			x.places[g] = append(places, position{int32(len(x.forms)), int32(at)})
		}
	}
	x.forms = append(x.forms, form)
}

func gramAt(text string, at int) uint64 {
	g := text[at : at+gram]
	return uint64(g[0]) | uint64(g[1])<<8 | uint64(g[2])<<16 | uint64(g[3])<<24 | uint64(g[4])<<32 | uint64(g[5])<<40
}

func slot(g uint64) (word, bit uint64) {
	hash := g * 0x9E3779B97F4A7C15 >> 46
	return hash >> 6, 1 << (hash & 63)
}

// search reports each form in the text, and each long part of one. Matches may overlap.
func (x *index) search(text string, found func(start, end int, source string)) {
	if len(x.forms) == 0 {
		return
	}
	// Where a form lay against the text when it was last compared, so that a long one is compared once.
	type comparison struct{ shift, end int }
	compared := map[int32]comparison{}
	for i := 0; i+gram <= len(text); i += stride {
		g := gramAt(text, i)
		if word, bit := slot(g); x.filter[word]&bit == 0 {
			continue
		}
		for _, p := range x.places[g] {
			form, shift := x.forms[p.form], i-int(p.at)
			if last := compared[p.form]; last.shift == shift && i < last.end {
				continue
			}
			start, end := i, i+gram
			for start > max(shift, 0) && text[start-1] == form.value[start-1-shift] {
				start--
			}
			for end < min(len(text), shift+len(form.value)) && text[end] == form.value[end-shift] {
				end++
			}
			compared[p.form] = comparison{shift, end}
			if part := text[start:end]; len(part) == len(form.value) || len(part) >= shortestPart && mask.IsJumble(part) {
				found(start, end, form.source)
			}
		}
	}
}
