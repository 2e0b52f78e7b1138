package memory

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/internal/journal"
	"github.com/sayso-guard/sayso/guard/ledger"
)

const approvals = ".approvals.jsonl"

// Approval is the human's leave for one act on one target.
type Approval struct {
	Act    string `json:"act"`
	Scope  string `json:"scope"`            // a [Digest] of the act and its target
	Branch string `json:"branch,omitempty"` // on which it was given
	Lasts  bool   `json:"lasts,omitempty"`  // it covers later calls

	By     ledger.Authority `json:"by"`
	Source string           `json:"source,omitempty"` // the message's [Position], or the host's id of the call that was answered
	Said   string           `json:"said,omitempty"`   // the newest message that is known not to withdraw it
}

// Event is one change to what a conversation is allowed.
type Event struct {
	Version int `json:"v"`

	// Offered is what a yes to the call would give. Yes and No answer the latest offer with that CallID or Subject.
	Offered []Approval `json:"offered,omitempty"`
	CallID  string     `json:"call_id,omitempty"`
	Subject string     `json:"subject,omitempty"`
	Yes     bool       `json:"yes,omitempty"`
	No      bool       `json:"no,omitempty"`

	Used     []Approval `json:"used,omitempty"`     // they let a call pass
	Switched bool       `json:"switched,omitempty"` // a call may have checked out another branch
	Page     string     `json:"page,omitempty"`     // the pull request or issue that the output of CallID names
}

// Approvals is what the events so far come to.
type Approvals struct {
	Given    []Approval        // the oldest first
	Refused  map[string]string // for each scope that got a no, the human's newest message then
	Switched bool
	Opened   []string // the pull requests and issues that the conversation has opened

	open    []Event
	opening []string // the calls that were to open one
}

// Add takes the next event.
func (a *Approvals) Add(event Event) {
	a.Switched = a.Switched || event.Switched
	a.give(event.Used)
	if slices.ContainsFunc(slices.Concat(event.Used, event.Offered), func(leave Approval) bool { return strings.HasPrefix(leave.Act, "open-") }) {
		a.opening = append(a.opening, event.CallID)
	}
	if event.Page != "" {
		if slices.Contains(a.opening, event.CallID) {
			a.Opened = append(a.Opened, event.Page)
		}
		return
	}
	i := slices.IndexFunc(a.open, func(offer Event) bool {
		return event.CallID != "" && offer.CallID == event.CallID || event.Subject != "" && offer.Subject == event.Subject
	})
	var offered []Approval
	if i >= 0 {
		offered = a.open[i].Offered
		a.open = slices.Delete(a.open, i, i+1)
	}
	switch {
	case event.Offered != nil:
		a.open = append(a.open, event)
	case event.Yes:
		a.give(offered)
	case event.No:
		for _, refused := range offered {
			a.refuse(refused)
		}
	}
}

func (a *Approvals) give(given []Approval) {
	for _, approval := range given {
		a.Given = slices.DeleteFunc(a.Given, func(old Approval) bool { return old.Scope == approval.Scope && old.Source == approval.Source })
		a.Given = append(a.Given, approval)
	}
}

func (a *Approvals) refuse(refused Approval) {
	if a.Refused == nil {
		a.Refused = map[string]string{}
	}
	a.Refused[refused.Scope] = refused.Said
	for i := range a.Given {
		a.Given[i].Lasts = a.Given[i].Lasts && a.Given[i].Scope != refused.Scope
	}
}

// Note stores an event, and reports whether it could.
func (c Conversation) Note(event Event) bool {
	event.Version = version
	return c.enabled() && c.append(approvals, event) == nil
}

// Approvals reads the events.
func (c Conversation) Approvals() (all Approvals, err error) {
	if !c.enabled() {
		return all, nil
	}
	isKnown := true
	_, err = journal.Read(c.path(approvals), 0, func(event Event) {
		isKnown = isKnown && event.Version == version
		all.Add(event)
	})
	if err == nil && !isKnown {
		err = errVersion
	}
	return all, err
}
