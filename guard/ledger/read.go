package ledger

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
)

// Reader reads a ledger in the order written, and remembers how far it got.
type Reader struct {
	ledger  Ledger
	since   time.Time
	offsets map[string]int64
}

// Since returns a reader of the rows from the given time on.
func (l Ledger) Since(since time.Time) *Reader {
	return &Reader{ledger: l, since: since, offsets: map[string]int64{}}
}

// Read gives use each row that the reader has not yet seen.
func (r *Reader) Read(use func(Row)) error {
	days, err := r.ledger.days()
	if err != nil {
		return err
	}
	for _, day := range days {
		if day.start.AddDate(0, 0, 1).Before(r.since) {
			continue
		}
		r.offsets[day.path], err = journal.Read(day.path, r.offsets[day.path], func(row Row) {
			if row.Version == Version && !row.Time.Before(r.since) {
				use(row)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Backward gives use each row, the newest first, until it returns false.
func (l Ledger) Backward(use func(Row) bool) error {
	days, err := l.days()
	if err != nil {
		return err
	}
	// A day that is yet to come was written by a wrong clock, and so before today.
	if i := slices.IndexFunc(days, func(d day) bool { return time.Until(d.start) > time.Minute }); i > 0 {
		days = slices.Concat(days[i:], days[:i])
	}
	for _, day := range slices.Backward(days) {
		var lines []json.RawMessage // most are never decoded
		if _, err := journal.Read(day.path, 0, func(line json.RawMessage) { lines = append(lines, line) }); err != nil {
			return err
		}
		for _, line := range slices.Backward(lines) {
			var row Row
			if json.Unmarshal(line, &row) == nil && row.Version == Version && !use(row) {
				return nil
			}
		}
	}
	return nil
}

// Answers joins what the human chose to the calls that were asked about.
type Answers map[[2]string]string

// Note records a row if it is an answer.
func (a Answers) Note(row Row) {
	if row.Kind == Answer && row.CallID != "" {
		a[[2]string{row.Conversation, row.CallID}] = row.Decision
	}
}

// To returns [Yes], [No], or "" when no answer to the call has been noted.
func (a Answers) To(call Row) string {
	if call.Kind != Call || call.Decision != "ask" {
		return ""
	}
	return a[[2]string{call.Conversation, call.CallID}]
}

// Asks finds the calls to which answers belong. It reads the ledger once, from a day before the first answer.
type Asks struct {
	Ledger Ledger

	reader *Reader
	calls  map[[2]string][]Row
}

// Of returns the call that an answer is about, if the ledger has it. Give it the answers oldest first.
func (a *Asks) Of(answer Row) (Row, bool) {
	if a.reader == nil {
		a.reader, a.calls = a.Ledger.Since(answer.Time.AddDate(0, 0, -1)), map[[2]string][]Row{}
	}
	_ = a.reader.Read(func(row Row) { // what cannot be read is not found
		if key := [2]string{row.Conversation, row.CallID}; row.Kind == Call && row.Decision == "ask" {
			a.calls[key] = append(a.calls[key], row)
		}
	})
	for _, call := range slices.Backward(a.calls[[2]string{answer.Conversation, answer.CallID}]) { // some models reuse an id
		if !call.Time.After(answer.Time) {
			return call, true
		}
	}
	return Row{}, false
}
