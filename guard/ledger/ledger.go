// Package ledger records what the guard decided, one row a call.
//
// Rows are JSON lines in a file a day. They are masked on the way in and never
// changed. Any number of processes may write at once, and one that is killed
// loses no row but its own. A day's file is kept for [RetentionDays], and less
// when the earlier days together pass [RetentionBytes].
package ledger

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sayso-guard/sayso/guard/internal/journal"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/rules"
)

// How much is kept.
const (
	RetentionDays  = 30
	RetentionBytes = 256 << 20
	MaxRowBytes    = 160 << 10
)

const (
	maxFindings    = 16
	maxField       = 400
	maxRoutineText = 1 << 10
	maxText        = 8 << 10

	fileLayout = time.DateOnly + ".jsonl"
)

// Ledger is a place for rows. The zero value keeps none.
type Ledger struct{ dir string }

// In returns the ledger of a state folder, which need not exist yet.
func In(state string) Ledger {
	if state == "" {
		return Ledger{}
	}
	return Ledger{filepath.Join(state, "ledger")}
}

// Append masks the row, cuts it to size, stores it and returns its id.
func (l Ledger) Append(row Row) (id string, err error) {
	if l.dir == "" {
		return "", nil
	}
	row.Version, row.Time = Version, cmp.Or(row.Time, time.Now()).UTC().Truncate(time.Millisecond)
	row.ID = cmp.Or(row.ID, NewID())
	line, err := encode(row.masked())
	if err != nil {
		return "", err
	}
	created, err := journal.Append(filepath.Join(l.dir, row.Time.Format(fileLayout)), line)
	if err != nil {
		return "", err
	}
	if created {
		l.prune(row.Time)
	}
	return row.ID, nil
}

// NewID returns an id for a row.
func NewID() string { return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64())[:5]) }

func (r Row) masked() Row {
	for _, field := range []*string{&r.Host, &r.Conversation, &r.CallID} {
		*field = mask.Clip(*field, maxField) // not masked: ids look like secrets
	}
	for _, field := range []*string{&r.Tool, &r.Dir, &r.Cause, &r.Kept} {
		*field = mask.Clip(mask.Secrets(*field), maxRoutineText)
	}
	limit := maxText
	if r.Level < rules.Broad {
		limit = maxRoutineText
	}
	r.Text = mask.Clip(mask.Secrets(r.Text), limit)
	r.Findings = slices.Clone(r.Findings[:min(len(r.Findings), maxFindings)])
	for i, f := range r.Findings {
		r.Findings[i] = f.masked()
	}
	if r.Jev != nil {
		r.Jev = new(*r.Jev)
		r.Jev.Shown = mask.JSON(r.Jev.Shown)
	}
	return r
}

// encode drops the largest parts of a masked row until it fits.
func encode(row Row) ([]byte, error) {
	for {
		line, err := journal.Encode(row)
		switch {
		case err != nil || len(line) <= MaxRowBytes:
			return line, err
		case row.Jev != nil && row.Jev.Shown != nil:
			row.Jev.Shown = nil
		case row.Jev != nil && row.Jev.Reply != nil && row.Jev.Reply.Answers != nil:
			row.Jev.Reply = new(*row.Jev.Reply)
			row.Jev.Reply.Answers = nil
		case row.Exceptions != nil:
			row.Exceptions = nil
		default:
			return nil, errors.New("the row is too long for the ledger")
		}
	}
}

// day is the file for one day in UTC.
type day struct {
	start time.Time
	path  string
}

// days lists the files, the oldest first.
func (l Ledger) days() ([]day, error) {
	entries, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var days []day
	for _, entry := range entries {
		if start, err := time.Parse(fileLayout, entry.Name()); err == nil {
			days = append(days, day{start, filepath.Join(l.dir, entry.Name())})
		}
	}
	return days, err
}

// prune runs once a day. A file that it fails to remove is tried again the next day.
func (l Ledger) prune(now time.Time) {
	days, _ := l.days()
	var size int64
	for _, day := range slices.Backward(days) {
		end := day.start.AddDate(0, 0, 1)
		info, err := os.Stat(day.path)
		if err != nil || end.After(now) {
			continue
		}
		if size > RetentionBytes || end.AddDate(0, 0, RetentionDays).Before(now) {
			_ = os.Remove(day.path)
		}
		size += info.Size()
	}
}
