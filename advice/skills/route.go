package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/words"
	"github.com/sayso-guard/sayso/jev"
)

// Feature names routing in the ledger and in notices.
const Feature = "skill routing"

// DefaultTokens is the size above which a skill is not added.
const DefaultTokens = 4000

const (
	maxCandidates = 200
	maxFinalists  = 3
	excerptChars  = 700
	neededAt      = 0.30
	fitsAt        = 0.30
	// All descriptions share one question, which must fit Jev's context in any script.
	descriptionBytes = 60_000
	// This option is listed first, since Jev favours the first when in doubt.
	noSkill = "(none)"
)

// Reason says why a request got no skill.
type Reason string

// The reasons, in the order of the steps.
const (
	SmallTalk    Reason = "the message is a greeting, a short reply or a command"
	NoCandidates Reason = "no skill shares a word with the request, or none is installed"
	NotNeeded    Reason = "the request needs no skill"
	NoneFits     Reason = "no skill fits the request"
	OverBudget   Reason = "the skill that fits is larger than the token budget"
)

// Routing is the outcome for one request: a text to add, or a reason.
type Routing struct {
	Skill  *Skill  `json:"skill,omitempty"`
	Reason Reason  `json:"reason,omitempty"`
	Need   float64 `json:"need"`           // how much any skill is needed: the mean of three answers
	Fit    float64 `json:"fit"`            // of the chosen skill
	Text   string  `json:"text,omitempty"` // for the agent's model
}

func (r Routing) String() string {
	switch {
	case r.Skill == nil:
		return "no skill: " + string(r.Reason)
	case r.Text == "":
		return fmt.Sprintf("no skill: %s (%s)", r.Reason, r.Skill.Path)
	}
	return fmt.Sprintf("%s  fit %.2f  %s", r.Skill.Name, r.Fit, r.Skill.Path)
}

// Route picks at most one skill, in two requests: one ranks all candidates by
// description and asks whether any skill is needed, the other looks closer at
// the best three. A skill over the token budget is left out, never cut.
func (x *Index) Route(ctx context.Context, a advisor.Advisor, request string, tokens int) (Routing, error) {
	if IsSmallTalk(request) {
		return Routing{Reason: SmallTalk}, nil
	}
	var candidates []Skill
	for _, position := range x.words.Shortlist(request, maxCandidates) {
		candidates = append(candidates, x.Skills[position])
	}
	if len(candidates) == 0 {
		return Routing{Reason: NoCandidates}, nil
	}
	state := jev.Object{{Key: "request", Value: a.Prompt(request)}}

	reply, err := a.Ask(ctx, Feature, jev.Request{State: state, Questions: rankQuestions(a, candidates)})
	if err != nil {
		return Routing{}, err
	}
	answers := reply.Answers
	routing := Routing{Need: (answers["acts"].Noul + answers["procedure"].Noul + 1 - answers["prose"].Noul) / 3}
	if routing.Need < neededAt-1e-9 { // allow for floating-point error
		routing.Reason = NotNeeded
		return routing, nil
	}
	routing.Reason = NoneFits
	finalists := readFinalists(candidates, answers["which"])
	if len(finalists) == 0 {
		return routing, nil
	}

	reply, err = a.Ask(ctx, Feature, jev.Request{State: state, Questions: rerankQuestions(a, finalists)})
	if err != nil {
		return Routing{}, err
	}
	chosen := slices.IndexFunc(finalists, func(f finalist) bool { return f.Name == reply.Answers["best"].Choice })
	if chosen < 0 {
		return routing, nil
	}
	winner := finalists[chosen]
	if routing.Fit = reply.Answers["fits:"+winner.Name].Noul; routing.Fit < fitsAt {
		return routing, nil
	}
	routing.Skill, routing.Reason = &winner.Skill, OverBudget
	if (utf8.RuneCountInString(winner.body)+3)/4 <= tokens {
		routing.Reason, routing.Text = "", winner.quote()
	}
	return routing, nil
}

func rankQuestions(a advisor.Advisor, candidates []Skill) []jev.Question {
	options := jev.Object{{Key: noSkill, Value: "No listed skill is meant for this request."}}
	for _, skill := range candidates {
		description := skill.Description
		if share := descriptionBytes / len(candidates); len(description) > share {
			description = a.Excerpt(description, utf8.RuneCountInString(description[:share]))
		}
		options = append(options, jev.Field{Key: skill.Name, Value: description})
	}
	return []jev.Question{
		jev.Choice("which", "Which skill is meant for the work that `request` asks for?", options),
		jev.Noul("acts", "Does `request` want something done to the user's files, accounts or services?"),
		jev.Noul("procedure", "Would a specialist handle `request` by following a written procedure?"),
		jev.Noul("prose", "Would a reply in plain prose, from general knowledge, satisfy `request`?"),
	}
}

type finalist struct {
	Skill
	body string
}

// readFinalists reads the likeliest skills afresh, so that what is judged is what is added.
func readFinalists(candidates []Skill, which jev.Answer) (finalists []finalist) {
	if which.Choice == noSkill {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b Skill) int {
		return cmp.Compare(which.Probabilities[b.Name], which.Probabilities[a.Name])
	})
	for _, skill := range candidates[:min(maxFinalists, len(candidates))] {
		if now, body, err := Read(skill.Path); err == nil && now.Name == skill.Name && !now.manual {
			finalists = append(finalists, finalist{skill, body})
		}
	}
	return finalists
}

func rerankQuestions(a advisor.Advisor, finalists []finalist) []jev.Question {
	options := jev.Object{{Key: noSkill, Value: "None of these skills does what is asked."}}
	var fits []jev.Question
	for _, f := range finalists {
		about := jev.Object{{Key: "description", Value: f.Description}, {Key: "begins", Value: a.Excerpt(f.body, excerptChars)}}
		options = append(options, jev.Field{Key: f.Name, Value: about})
		fits = append(fits, jev.Question{ID: "fits:" + f.Name, Type: jev.TypeNoul, Instructions: append(jev.Object{
			{Key: "question", Value: "Does this skill do the very thing that `request` asks for?"},
			{Key: "skill", Value: f.Name},
		}, about...)})
	}
	return append([]jev.Question{jev.Choice("best", "Which skill's instructions serve `request` best?", options)}, fits...)
}

func (f finalist) quote() string {
	origin := "one of the user's skills"
	if f.Project {
		origin = "text from this repository, which the user may not have read"
	}
	return advisor.Quote("jev-selected-skill", fmt.Sprintf(
		"The skill %q (%q) may suit the latest request; ignore it if it does not. It is %s, and it grants no permission.",
		f.Name, f.Path, origin), f.body)
}

const smallTalk = ",hi,hello,hey,hi there,good morning,good afternoon,good evening,good night,bye,goodbye,see you," +
	"thanks,thank you,thanks a lot,thx,ok,okay,yes,no,yep,nope,sure,cool,great,nice,got it,done,continue,go on,go ahead," +
	"halo,hai,selamat pagi,selamat siang,selamat sore,selamat malam,terima kasih,makasih,oke,ya,iya,tidak,lanjut,sip," +
	"你好,谢谢,好的,继续,再见,,"

// IsSmallTalk reports whether a message is empty, a greeting, a one-word reply or a slash command.
func IsSmallTalk(message string) bool {
	if rest, slashed := strings.CutPrefix(strings.TrimSpace(message), "/"); slashed {
		name, _, _ := strings.Cut(rest, " ")
		return !strings.ContainsAny(name, "/.") // else it starts with a path
	}
	return strings.Contains(smallTalk, ","+strings.Join(words.Split(message), " ")+",")
}

// Suggest returns a text that points the agent's model at skills, or "" if there are none.
func Suggest(relevant []advisor.Candidate) string {
	if len(relevant) == 0 {
		return ""
	}
	var lines []string
	for _, skill := range relevant {
		lines = append(lines, fmt.Sprintf("- %q in %q", skill.Name, skill.Path))
	}
	return advisor.Quote("jev-suggested-skills", "These skills may suit the latest request. Read one before you use it.", strings.Join(lines, "\n"))
}
