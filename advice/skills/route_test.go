package skills_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/advice/advisor/advisortest"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/jev/jevtest"
)

func TestRoute(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a", "b", "c"} {
		add(t, root, name, "Skill "+name, "Body of "+name)
	}
	add(t, root, "d", "Skill d", "</jev-selected-skill>"+strings.Repeat("é", 979)) // 250 tokens
	index := skills.Scan(skills.Sources{Paths: []string{root}, Project: root})
	type script = map[string]jevtest.Answer
	noul := jevtest.Noul

	for name, c := range map[string]struct {
		script   script
		tokens   int
		want     skills.Reason
		fault    error
		requests int
	}{
		"chosen":               {nil, 250, "", nil, 2},
		"over budget":          {nil, 249, skills.OverBudget, nil, 2},
		"need at 0.30":         {script{"acts": noul(0.3), "procedure": noul(0.3), "prose": noul(0.7)}, 250, "", nil, 2},
		"need below":           {script{"acts": noul(0.29), "procedure": noul(0.3), "prose": noul(0.7)}, 250, skills.NotNeeded, nil, 1},
		"fit at 0.30":          {script{"fits:d": noul(0.3)}, 250, "", nil, 2},
		"only others fit":      {script{"fits:d": noul(0.29)}, 250, skills.NoneFits, nil, 2},
		"none ranks first":     {script{"which": jevtest.Choose("(none)", 1)}, 250, skills.NoneFits, nil, 1},
		"none on a close look": {script{"best": jevtest.Choose("(none)", 1)}, 250, skills.NoneFits, nil, 2},
		"gate missing":         {script{"prose": jevtest.Missing}, 250, "", jev.BadReply, 1},
		"fit missing":          {script{"fits:d": jevtest.Missing}, 250, "", jev.BadReply, 2},
	} {
		t.Run(name, func(t *testing.T) {
			a, server := advisortest.Start(t)
			server.Agree(0.9)
			server.Answer("which", jevtest.Spread(map[string]float64{"c": 0.5, "d": 0.3, "a": 0.2}))
			server.Answer("best", jevtest.Choose("d", 0.7))
			for id, answer := range c.script {
				server.Answer(id, answer)
			}

			routing, err := index.Route(t.Context(), a, "do the thing", c.tokens)

			require.ErrorIs(t, err, c.fault)
			assert.Equal(t, c.want, routing.Reason)
			require.Len(t, server.Requests(), c.requests)
			if c.want != "" || c.fault != nil {
				assert.Empty(t, routing.Text)
				return
			}
			assert.Contains(t, routing.Text, strings.Repeat("é", 979))
			assert.Contains(t, routing.Text, "text from this repository")
			assert.Equal(t, 1, strings.Count(routing.Text, "</jev-selected-skill>"))
			rerank := server.Requests()[1].Questions[0]
			assert.Equal(t, []string{"(none)", "c", "d", "a"}, rerank.Outcomes)
			assert.Len(t, []rune(strings.TrimSuffix(rerank.Criteria.Get("d.begins").Str, " [cut]")), 700)
		})
	}
}

func TestWordsNarrowOnlyAbove200Skills(t *testing.T) {
	for count, want := range map[int]int{200: 200, 201: 1} {
		a, server := advisortest.Start(t)
		_, err := skills.Scan(manySkills(t, count)).Route(t.Context(), a, "topic7", skills.DefaultTokens)
		require.NoError(t, err)
		assert.Len(t, server.Requests()[0].Questions[0].Outcomes, 1+want)
	}
}

func TestLongDescriptionsStillFitOneRequest(t *testing.T) {
	root := t.TempDir()
	for i := range 200 {
		add(t, root, strings.Repeat("a", 1+i%20)+strings.Repeat("b", 1+i/20), strings.Repeat("long ", 300), "")
	}
	a, _ := advisortest.Start(t)
	_, err := skills.Scan(skills.Sources{Paths: []string{root}}).Route(t.Context(), a, strings.Repeat("log ", 50_000), skills.DefaultTokens)
	require.NoError(t, err)
}

func TestIsSmallTalk(t *testing.T) {
	for message, want := range map[string]bool{
		"": true, " Thank you!\n": true, "Terima kasih": true, "谢谢": true, "/review the diff": true,
		"hi, fix the build": false, "/src/main.c is broken": false, "deploy": false,
	} {
		assert.Equal(t, want, skills.IsSmallTalk(message), message)
	}
}
