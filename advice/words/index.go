package words

import (
	"cmp"
	"math"
	"slices"
)

// The usual constants of BM25.
const k1, b = 1.2, 0.75

// Index ranks texts against a query by BM25. It is safe for concurrent use.
type Index struct {
	postings   map[string][]posting
	lengths    []float64
	meanLength float64
}

type posting struct{ text, count int }

// NewIndex indexes the texts; results are positions in this slice.
func NewIndex(texts []string) *Index {
	index := &Index{postings: map[string][]posting{}, lengths: make([]float64, len(texts))}
	for i, text := range texts {
		for _, stem := range stems(text) {
			if list := index.postings[stem]; len(list) > 0 && list[len(list)-1].text == i {
				list[len(list)-1].count++
			} else {
				index.postings[stem] = append(list, posting{i, 1})
			}
			index.lengths[i]++
		}
		index.meanLength += index.lengths[i] / float64(len(texts))
	}
	return index
}

// Matches returns at most limit texts that share a word with the query, the
// best first, and of equals the earlier.
func (x *Index) Matches(query string, limit int) []int {
	ranked, matched := x.rank(query)
	return ranked[:min(matched, limit)]
}

// Shortlist is [Index.Matches], but returns every text if there are at most limit:
// Jev may find one relevant that shares no word with the query.
func (x *Index) Shortlist(query string, limit int) []int {
	if len(x.lengths) > limit {
		return x.Matches(query, limit)
	}
	ranked, _ := x.rank(query)
	return ranked
}

func (x *Index) rank(query string) (ranked []int, matched int) {
	scores := make([]float64, len(x.lengths))
	for _, stem := range slices.Compact(slices.Sorted(slices.Values(stems(query)))) {
		list := x.postings[stem]
		rarity := math.Log(1 + (float64(len(scores)-len(list))+0.5)/(float64(len(list))+0.5))
		for _, p := range list {
			if scores[p.text] == 0 {
				matched++
			}
			count := float64(p.count)
			scores[p.text] += rarity * count * (k1 + 1) / (count + k1*(1-b+b*x.lengths[p.text]/x.meanLength))
		}
	}
	ranked = make([]int, len(scores))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortFunc(ranked, func(i, j int) int { return cmp.Or(cmp.Compare(scores[j], scores[i]), i-j) })
	return ranked, matched
}
