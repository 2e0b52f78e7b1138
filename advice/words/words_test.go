package words_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/advice/words"
)

func TestMatches(t *testing.T) {
	index := words.NewIndex([]string{"edit the spreadsheet", "edit the PDF forms", "сжатие файлов", "填写PDF表格", "edit the spreadsheet"})
	for query, want := range map[string][]int{
		"Editing a form": {1, 0, 4},
		"СЖАТИЕ":         {2},
		"帮我填写这个":         {3},
		"unrelated":      {},
	} {
		assert.Equal(t, want, index.Matches(query, 3), query)
	}
	assert.Equal(t, []int{2, 0, 1, 3, 4}, index.Shortlist("сжатие", 5), "all fit")
	assert.Equal(t, []int{2}, index.Shortlist("сжатие", 4))
}

func TestMentions(t *testing.T) {
	assert.True(t, words.Mentions("Find the Root-Causes.", "plan,root cause"))
	assert.False(t, words.Mentions("improve the planet", "prove,plan"))
}
