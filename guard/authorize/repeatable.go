package authorize

import (
	"slices"

	"github.com/sayso-guard/sayso/guard/authorize/plain"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
)

const (
	// unusedLife is how many messages may follow a request before the agent first acts on it.
	unusedLife = 3
	maxQuote   = 200
)

// Repeatable finds the human's leave for the acts that the rules mark as repeatable. It reads and stores no file.
type Repeatable struct {
	Answers  bool // a yes stands for the same act on the same target
	Requests bool // a plain request counts
}

// Settle returns the leave for each of the findings, or false if one has none.
func (rep Repeatable) Settle(r Request, findings []finding.Finding, past memory.Approvals) (used []memory.Approval, ok bool) {
	for _, f := range findings {
		a, ok := actOf(r.Call, f)
		if !ok || r.HistoryErr != nil {
			return nil, false
		}
		if slices.ContainsFunc(used, func(u memory.Approval) bool { return u.Scope == a.scope }) {
			continue
		}
		a.Switched, a.Opened = past.Switched || r.Switches, slices.Contains(past.Opened, a.page)
		leave, ok := search{rep, a, plain.For(a.Act), r.History, past}.find()
		if !ok {
			return nil, false
		}
		leave.Said = r.position().Message
		used = append(used, leave)
	}
	return used, used != nil
}

// Offered returns what a yes to the call would give.
func (rep Repeatable) Offered(r Request) (offered []memory.Approval) {
	for _, f := range r.Findings {
		a, ok := actOf(r.Call, f)
		if !ok || slices.ContainsFunc(offered, func(o memory.Approval) bool { return o.Scope == a.scope }) {
			continue
		}
		lasts := rep.Answers && !a.once && !r.Call.AsksProgram && r.HistoryErr == nil && limit(plain.For(a.Act), r.History.Standing) == plain.Free
		for _, a := range append([]act{a}, a.entails...) {
			offered = append(offered, memory.Approval{
				Act: a.Kind, Scope: a.scope, Branch: a.branch, Lasts: lasts, Source: r.Call.ID, Said: r.position().Message,
				By: ledger.Authority{Kind: ledger.ByAnswer, ID: r.ID, Text: a.what},
			})
		}
	}
	return offered
}

func limit(reader plain.Reader, texts []string) (strictest plain.Limit) {
	for _, text := range texts {
		strictest = max(strictest, reader.Limit(text))
	}
	return strictest
}

// search looks for the leave for one act.
type search struct {
	Repeatable
	act     act
	reader  plain.Reader
	history call.History
	past    memory.Approvals
}

func (s search) find() (memory.Approval, bool) {
	switch limit(s.reader, s.history.Standing) {
	case plain.Never:
		return memory.Approval{}, false
	case plain.WhenAsked:
		return s.request(0)
	}
	if leave, ok := s.standing(); ok {
		return leave, true
	}
	if s.act.once {
		return s.request(0)
	}
	return s.request(unusedLife)
}

// standing returns the latest leave that was given for the act, unless a message since may withdraw it.
func (s search) standing() (memory.Approval, bool) {
	for _, leave := range slices.Backward(s.past.Given) {
		counts := s.Requests
		if leave.By.Kind == ledger.ByAnswer {
			counts = s.Answers && !slices.Contains(s.history.Delegated, leave.Source)
		}
		if counts && leave.Lasts && leave.Scope == s.act.scope {
			return leave, s.quietSince(leave.Said)
		}
	}
	return memory.Approval{}, false
}

// quietSince is false too when that message is gone, as after a rewind.
func (s search) quietSince(said string) bool {
	for i, message := range slices.Backward(s.history.Messages) {
		if messageID(s.history, i) == said {
			return true
		}
		if stance, _ := s.reader.Read(message); stance == plain.MayWithdraw || stance == plain.Asks && s.reader.IsInDoubt(s.history.Messages[:i+1]) {
			return false
		}
	}
	return said == messageID(s.history, -1)
}

// request looks for a plain request in the newest message, and in so many before it.
func (s search) request(earlier int) (memory.Approval, bool) {
	refusedAt, refused := s.past.Refused[s.act.scope]
	newest := len(s.history.Messages) - 1
	for i := newest; i >= max(0, newest-earlier) && s.Requests && !s.act.unchecked; i-- {
		message, id := s.history.Messages[i], messageID(s.history, i)
		if refused && (refusedAt == id || refusedAt == "" && i < newest) {
			break
		}
		stance, words := s.reader.Read(message)
		if stance == plain.Asks {
			return memory.Approval{
				Act: s.act.Kind, Scope: s.act.scope, Branch: s.act.branch, Lasts: !s.act.once && !s.act.creates, Source: id,
				By: ledger.Authority{Kind: ledger.ByMessage, ID: message.ID, Text: mask.Line(words, maxQuote)},
			}, (i == newest || s.isUnspent(id)) && !s.strays(id, message) && !s.reader.IsInDoubt(s.history.Messages[:i+1])
		}
		if stance != plain.CarriesOn {
			break
		}
	}
	return memory.Approval{}, false
}

// isUnspent reports whether an earlier request can still be meant for this target.
func (s search) isUnspent(request string) bool {
	sameBranch := s.act.branch == "" || !s.past.Switched
	for _, leave := range s.past.Given {
		if leave.Source != request {
			continue
		}
		if leave.Act == s.act.Kind {
			return false
		}
		if leave.Branch != "" && s.act.branch != "" {
			sameBranch = leave.Branch == s.act.branch
		}
	}
	return sameBranch
}

// strays reports whether a request that names no number is taken for a second pull request or issue,
// or for another than this conversation has opened.
func (s search) strays(id string, request call.Message) bool {
	if s.act.Words[plain.Number] == nil || s.act.Opened || s.reader.NamesNumber(request) {
		return false
	}
	return s.act.page != "" && s.past.Opened != nil || slices.ContainsFunc(s.past.Given, func(leave memory.Approval) bool {
		return leave.Source == id && leave.Act == s.act.Kind && leave.Scope != s.act.scope && leave.Branch == ""
	})
}
