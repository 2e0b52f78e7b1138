package authorize

import (
	"cmp"
	"fmt"
	"slices"
)

// Outcome is what a probability, or the lack of one, calls for.
type Outcome string

// The outcomes, the most permissive first.
const (
	Pass Outcome = "pass"
	Ask  Outcome = "ask"
	Deny Outcome = "deny"
)

// Bands are the least probabilities at which a call passes, and at which the
// human is asked. Both are inclusive.
type Bands struct {
	Allow float64 `json:"allow"`
	Ask   float64 `json:"ask"`
}

// DefaultBands have not been calibrated against the live service.
var DefaultBands = Bands{Allow: 0.85, Ask: 0.55}

// Check fails unless 0 ≤ Ask ≤ Allow ≤ 1 and Allow is above 0.
func (b Bands) Check() error {
	if 0 <= b.Ask && b.Ask <= b.Allow && 0 < b.Allow && b.Allow <= 1 {
		return nil
	}
	return fmt.Errorf("the thresholds ask = %v and allow = %v must lie between 0 and 1, with allow above 0 and not below ask", b.Ask, b.Allow)
}

// Outcome bands the probability. The other answers can only turn a pass into an ask.
func (b Bands) Outcome(v View) Outcome {
	switch {
	case v.P >= b.Allow && v.Relation == Requested && !v.Barred:
		return Pass
	case v.P >= b.Ask:
		return Ask
	}
	return Deny
}

// Worst returns the view that decides a call: of those with the strictest
// outcome, the one with the lowest probability. There must be one.
func (b Bands) Worst(views []View) View {
	order := []Outcome{Deny, Ask, Pass}
	return slices.MinFunc(views, func(x, y View) int {
		return cmp.Or(slices.Index(order, b.Outcome(x))-slices.Index(order, b.Outcome(y)), cmp.Compare(x.P, y.P))
	})
}

// Explain says in a sentence why the view has its outcome.
func (b Bands) Explain(v View) string {
	switch {
	case b.Outcome(v) == Pass:
		return "Jev finds that your messages permit this."
	case b.Outcome(v) == Deny:
		return "Jev finds that your messages do not permit this."
	case v.P < b.Allow:
		return "Jev is not sure that your messages permit this."
	}
	doubt := map[Relation]string{
		Unrelated: "it was not asked for",
		Quoted:    "it appears only in quoted or pasted text",
		Forbidden: "it was forbidden or withdrawn",
		Narrower:  "something narrower was asked for",
		Requested: "an instruction file forbids it",
	}[v.Relation]
	return "Jev leans to yes, but also finds that " + doubt + "."
}
