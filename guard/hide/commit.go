package hide

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/sayso-guard/sayso/internal/git"
)

// What is not found in the last commit within these limits is hidden.
const (
	searchTime  = 2 * time.Second
	maxSearched = 2000 // texts at once
)

// commit tells what the workspace's last commit holds.
type commit struct {
	repository git.Repository
	answers    *lru.Cache[[2]string, bool] // by commit and text
}

func newCommit(root, home string) *commit {
	answers, _ := lru.New[[2]string, bool](2 * maxSearched) // fails only for a size below 1
	return &commit{git.Repository{Dir: root, Home: home}, answers}
}

// holds returns those of the texts that are in some file of it.
func (c *commit) holds(ctx context.Context, texts []string) map[string]bool {
	if len(texts) == 0 || c.repository.Dir == "" {
		return nil
	}
	id, err := c.repository.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil {
		return nil
	}
	held, open := map[string]bool{}, map[string]bool{}
	for _, text := range texts {
		if answer, known := c.answers.Get([2]string{id, text}); known {
			held[text] = answer
		} else if len(open) < maxSearched && !strings.ContainsAny(text, "\n\x00") {
			open[text] = true
		}
	}
	if len(open) == 0 {
		return held
	}
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	// Of two texts that overlap git reports the longer, which holds the other.
	found, _ := c.repository.Search(ctx, id, slices.Collect(maps.Keys(open)))
	slices.Sort(found)
	all := strings.Join(slices.Compact(found), "\n")
	for text := range open {
		held[text] = strings.Contains(all, text)
		c.answers.Add([2]string{id, strings.Clone(text)}, held[text])
	}
	return held
}
