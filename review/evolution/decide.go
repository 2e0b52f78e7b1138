package evolution

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
)

// What the human can choose.
const (
	useLocal   = "use_local"
	inspect    = "inspect"
	useThis    = "use_this"
	improve    = "improve"
	searchMore = "search_more"
	createNew  = "create_new"
	stop       = "stop"
)

// decision is one choice of the human's.
type decision struct {
	Action string    `json:"action"`
	Target string    `json:"target,omitempty"` // a tool's name, a URL or a review's id
	Time   time.Time `json:"time"`

	Folder string `json:"folder,omitempty"` // where the plugin is improved
	Grant  string `json:"grant,omitempty"`  // the code of the one-time grant that it gave
	Holder string `json:"holder,omitempty"` // the cordis_define call that has taken the grant
}

func (r *resolution) lastDecision() *decision {
	if len(r.Decisions) == 0 {
		return &decision{}
	}
	return &r.Decisions[len(r.Decisions)-1]
}

// subject binds a grant to the agent, the requirement that the human saw, and what they chose.
func (r *resolution) subject() string {
	return memory.Digest("evolution", r.Agent, r.ID, r.Requirement, r.lastDecision().Action, r.lastDecision().Target)
}

func (s Service) offer(r *resolution) (err error) {
	r.lastDecision().Grant, err = s.grants().Offer(r.subject(), "Capability Evolution: "+r.lastDecision().Action+" for "+r.Requirement)
	return err
}

// spend uses up the last decision's grant.
func (s Service) spend(r *resolution) error {
	if _, ok := s.grants().Spend(r.subject(), []string{r.lastDecision().Grant}); !ok || time.Since(r.lastDecision().Time) > memory.GrantLife {
		return fmt.Errorf("the human's choice has been used, or is over %.0f minutes old; call capability_decide again", memory.GrantLife.Minutes())
	}
	return nil
}

type choice struct {
	Option
	decision
}

func (r *resolution) choices(latest *reviewReceipt) []choice {
	var all []choice
	add := func(action, target, label, description string) {
		all = append(all, choice{Option{label, description}, decision{Action: action, Target: target}})
	}
	if latest != nil {
		name := mask.Line(latest.Report.Manifest.Name, lineBytes)
		if len(latest.Report.Obstacles) == 0 {
			add(useThis, latest.ID, "Install "+name, "Try it in a separate DSH home, then install exactly what was reviewed.")
		}
		if latest.Report.Recommendation != "skip" {
			add(improve, latest.ID, "Improve "+name, "The agent changes and tests a copy in the workspace, which is reviewed again.")
		}
	}
	for _, c := range r.Local {
		add(useLocal, c.Name, "Use "+c.Name, c.Description)
	}
	for _, c := range r.Remote {
		add(inspect, c.URL, "Inspect "+c.URL, fmt.Sprintf("%s (%d stars)", c.Description, c.Stars))
	}
	if !r.Searched {
		add(searchMore, "", "Search the marketplace", "")
	}
	add(createNew, "", "Create a new plugin", "The agent may define one plugin for this purpose.")
	add(stop, "", "Stop", "")
	return all
}

type decideArguments struct {
	Resolution string `json:"resolution_id"`
}

func (s Service) decide(ctx context.Context, c Call, a decideArguments) (any, error) {
	r, err := s.latestResolutionWithID(c, a.Resolution)
	if err != nil {
		return nil, err
	}
	question := Question{Question: "The agent needs: " + r.Requirement}
	var latest *reviewReceipt
	if r.Review != "" {
		if latest, err = load[reviewReceipt](s, reviewKind, r.Review); err != nil {
			return nil, err
		}
		question.Detail = codeBlock(latest.summary())
	}
	choices := r.choices(latest)
	for _, choice := range choices {
		question.Options = append(question.Options, choice.Option)
	}
	answer, err := s.Host.Choose(question)
	if err != nil {
		return nil, err
	}
	chosen := decision{Action: stop}
	if i := slices.IndexFunc(choices, func(c choice) bool { return answer.is(c.Label) }); i >= 0 {
		chosen = choices[i].decision
	}
	if chosen.Time = time.Now(); chosen.Action == improve {
		chosen.Folder = latest.Source.Location
		if latest.Source.Revision != "" {
			chosen.Folder = filepath.Join(c.Dir, "plugin-"+strings.TrimPrefix(newHeader("").ID, "_"))
		}
	}
	r.Decisions = append(r.Decisions, chosen)
	if chosen.Action == useThis || chosen.Action == createNew {
		if err := s.offer(r); err != nil {
			return nil, err
		}
	}
	if err := s.save(r); err != nil {
		return nil, err
	}
	s.record(c, "the human chose "+chosen.Action+" "+chosen.Target, nil)
	return s.actOnDecision(ctx, r, latest, answer)
}

func (a Answer) is(label string) bool {
	return a.Custom == "" && slices.Equal(a.Selected, []string{label})
}

// codeBlock keeps a dialog from reading text as Markdown.
func codeBlock(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}

// actOnDecision acts on the last decision, and tells the agent what comes next.
func (s Service) actOnDecision(ctx context.Context, r *resolution, latest *reviewReceipt, answer Answer) (step, error) {
	chosen := r.lastDecision()
	next := step{Resolution: r.ID, State: chosen.Action}
	switch chosen.Action {
	case searchMore:
		return s.search(ctx, r)
	case useLocal:
		next.Next = "Use " + chosen.Target + ", which you already have."
	case inspect:
		next.Next = "Call plugin_review."
	case useThis:
		next.Review, next.Next = chosen.Target, "Call plugin_install."
	case improve:
		next.Folder = chosen.Folder
		next.Next = "Change the plugin in this folder, test it, and call plugin_review. Offering the change upstream needs the human's separate say-so."
		if latest.Source.Revision != "" {
			tree, err := s.readUnchanged(ctx, latest)
			if err != nil {
				return step{}, err
			}
			return next, tree.Write(chosen.Folder)
		}
	case createNew:
		next.Next = fmt.Sprintf("Within %.0f minutes, call cordis_define once, with exactly this purpose: %s", memory.GrantLife.Minutes(), r.Requirement)
	default:
		next.Next = "The human chose to stop. Do not install or create a plugin."
		if answer.Custom != "" {
			next.Next += " They wrote: " + answer.Custom
		}
	}
	return next, nil
}
