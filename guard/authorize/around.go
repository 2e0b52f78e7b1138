package authorize

import (
	"context"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/memory"
)

// Around asks Jev first. A standing yes turns its ask or its silence into a pass,
// and never its denial. A plain request counts only when there is no key.
type Around struct {
	Jev        Authorizer
	Repeatable Repeatable
}

// Authorize implements [Authorizer].
func (a Around) Authorize(ctx context.Context, r Request) Opinion {
	opinion := a.Jev.Authorize(ctx, r)
	if opinion.Outcome == Pass || opinion.Outcome == Deny {
		return opinion
	}
	open := r.Findings
	if opinion.Outcome == Ask {
		open = r.doubted(opinion.Refused)
	}
	a.Repeatable.Requests = a.Repeatable.Requests && opinion.keyless
	past, err := r.Memory.Approvals()
	if err != nil {
		return opinion
	}
	used, ok := a.Repeatable.Settle(r, open, past)
	if !ok {
		return opinion
	}
	if isNews := slices.ContainsFunc(used, func(u memory.Approval) bool { return !slices.Contains(past.Given, u) }); isNews && !r.DryRun {
		r.Memory.Note(memory.Event{Used: used, CallID: r.Call.ID}) // a folder that cannot be written fails the pass in any case
	}
	passed := Opinion{Outcome: Pass, Jev: opinion.Jev}
	for _, leave := range used {
		if !slices.Contains(passed.Authority, leave.By) {
			passed.Authority = append(passed.Authority, leave.By)
			passed.Cause = strings.TrimSpace(passed.Cause + " " + leave.By.String())
		}
	}
	return passed
}

func (r Request) doubted(refused map[string]memory.Refusal) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return refused[memory.Digest(f.Key())] != memory.Doubted })
}

// stands reports whether a standing yes covers every finding that is in doubt.
func (rep Repeatable) stands(r Request, refused map[string]memory.Refusal) bool {
	past, err := r.Memory.Approvals()
	_, ok := Repeatable{Answers: rep.Answers}.Settle(r, r.doubted(refused), past)
	return ok && err == nil
}

// Offer stores what a yes to a stopped call will give, and says so in a sentence. A yes gives nothing that was not said.
func (rep Repeatable) Offer(r Request, opinion Opinion) string {
	rep.Answers = rep.Answers && opinion.Outcome == Ask // Jev would deny the next call all the same
	offered := rep.Offered(r)
	if offered == nil || r.DryRun || !r.Memory.Note(memory.Event{Offered: offered, CallID: r.Call.ID, Subject: r.Subject}) {
		return ""
	}
	var lasting []string
	for _, leave := range offered {
		if leave.Lasts && !slices.Contains(lasting, leave.By.Text) {
			lasting = append(lasting, leave.By.Text)
		}
	}
	if lasting == nil {
		return ""
	}
	return "A yes also covers " + strings.Join(lasting, ", and ") + ", for the rest of this conversation or until it is taken back."
}
