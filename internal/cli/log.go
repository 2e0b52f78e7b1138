package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/rules"
)

const (
	pollEvery = 200 * time.Millisecond
	textWidth = 120
)

// Filter picks rows. Its zero value picks them all.
type Filter struct {
	Since        time.Time
	Decision     string // also matches the decision that observe mode did not enforce
	Host, Rule   string
	Conversation string      // the start of its id
	Level        rules.Level // the minimum
	Text         string      // part of the call, in any case

	// Pending picks the calls that could be approved and have not passed since:
	// those denied with no human there, and any other whose code is still good.
	Pending bool
}

func (f Filter) matches(row ledger.Row) bool {
	return (f.Decision == "" || f.Decision == decision(row)) &&
		(f.Host == "" || f.Host == row.Host) &&
		(f.Rule == "" || slices.ContainsFunc(row.Findings, func(found ledger.Finding) bool { return found.Rule == f.Rule })) &&
		strings.HasPrefix(row.Conversation, f.Conversation) &&
		row.Level >= f.Level &&
		(f.Text == "" || strings.Contains(strings.ToLower(row.Text), strings.ToLower(f.Text)))
}

func (l Log) matches(row ledger.Row) bool {
	return l.Filter.matches(row) && (!l.Filter.Pending || row.Unasked && row.Level != rules.Forbidden || canApprove(l.State, row))
}

// decision is the guard's decision on a call, whether or not it was enforced.
func decision(row ledger.Row) string { return cmp.Or(row.Observed, row.Decision) }

// Log lists the rows of a state folder's ledger.
type Log struct {
	State  string
	Filter Filter
	Last   int // show only this many of the rows already there; 0 is all
	JSON   bool
	Out    io.Writer

	asks *ledger.Asks
}

// Print writes the matching rows, the oldest first, and counts them.
func (l Log) Print() (int, error) {
	l.asks = &ledger.Asks{Ledger: ledger.In(l.State)}
	return l.printUntil(time.Now().AddDate(100, 0, 0))
}

// Follow is [Log.Print], and then writes new rows as they come until ctx ends.
func (l Log) Follow(ctx context.Context) error {
	l.asks = &ledger.Asks{Ledger: ledger.In(l.State)}
	start := time.Now().Truncate(time.Millisecond)
	if _, err := l.printUntil(start); err != nil {
		return err
	}
	reader := ledger.In(l.State).Since(start)
	for {
		if _, err := l.stream(reader, l.matches); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
	}
}

func (l Log) printUntil(end time.Time) (int, error) {
	wanted := func(row ledger.Row) bool { return row.Time.Before(end) && l.matches(row) }
	if l.Last == 0 && !l.Filter.Pending {
		return l.stream(ledger.In(l.State).Since(l.Filter.Since), wanted)
	}
	var rows []ledger.Row
	settled := map[string]bool{} // by subject: only the latest row counts
	err := ledger.In(l.State).Backward(func(row ledger.Row) bool {
		if row.Time.Before(l.Filter.Since) {
			return false
		}
		if wanted(row) && !settled[row.Subject] {
			rows = append(rows, row)
		}
		if l.Filter.Pending && row.Subject != "" {
			settled[row.Subject] = true
		}
		return l.Last == 0 || len(rows) < l.Last
	})
	for _, row := range slices.Backward(rows) {
		err = cmp.Or(err, l.write(row))
	}
	return len(rows), err
}

func (l Log) stream(reader *ledger.Reader, wanted func(ledger.Row) bool) (count int, err error) {
	var writeErr error
	err = reader.Read(func(row ledger.Row) {
		if writeErr == nil && wanted(row) {
			writeErr = l.write(row)
			count++
		}
	})
	return count, cmp.Or(err, writeErr)
}

func (l Log) write(row ledger.Row) error {
	if l.JSON {
		return WriteJSON(l.Out, row)
	}
	colors := ColorsFor(l.Out)
	text := mask.Line(row.Text, textWidth)
	switch {
	case row.Kind == ledger.Answer:
		call, _ := l.asks.Of(row)
		text, row.Host = "your answer to: "+mask.Line(cmp.Or(call.Text, call.Tool, "a call that the ledger does not hold"), textWidth), call.Host
	case text == "":
		text = mask.Line(cmp.Or(row.Tool, row.Cause), textWidth)
	}
	line := fmt.Sprintf("%s  %s  %s  %-8s  %s", colors.Dim(row.Time.Local().Format(time.DateTime)), mask.Line(row.ID, textWidth),
		colors.forDecision(decision(row))(fmt.Sprintf("%-6s", mask.Line(cmp.Or(row.Decision, string(row.Kind)), textWidth))), mask.Line(row.Host, textWidth), text)
	if notes := l.notes(row); len(notes) > 0 {
		for i, note := range notes {
			notes[i] = mask.Line(note, textWidth) // each by itself, so that a long one does not cut off the code
		}
		line += "  " + colors.Dim("["+strings.Join(notes, ", ")+"]")
	}
	_, err := fmt.Fprintln(l.Out, line)
	return err
}

func (l Log) notes(row ledger.Row) (notes []string) {
	if row.Observed != "" {
		notes = append(notes, "would "+row.Observed)
	}
	if row.Level >= rules.Broad && len(row.Findings) > 0 {
		notes = append(notes, row.Findings[0].Rule)
	}
	if row.Jev != nil && row.Jev.P != nil {
		notes = append(notes, fmt.Sprintf("p=%v", *row.Jev.P))
	}
	if row.Approved {
		notes = append(notes, "approved")
	}
	if row.Kept != "" {
		notes = append(notes, "kept "+row.Kept)
	}
	if canApprove(l.State, row) {
		notes = append(notes, "sayso allow "+row.Code)
	}
	return notes
}

func canApprove(state string, row ledger.Row) bool {
	if row.Code == "" || time.Since(row.Time) > memory.GrantLife {
		return false
	}
	_, err := memory.Grants{State: state}.Find(row.Code)
	return err == nil
}

// WriteJSON writes v on one line. It also escapes the control characters that
// JSON allows and a terminal would obey.
func WriteJSON(w io.Writer, v any) error {
	var encoded, line strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, line.String())
	return err
}
