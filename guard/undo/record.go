package undo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
)

// version is the format of records and of workspaces' logs.
const version = 1

// Call says which call a record is of.
type Call struct {
	ID           string `json:"id"` // its row in the ledger
	Host         string `json:"host,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Turn         string `json:"turn,omitempty"`
	Workspace    Name   `json:"workspace,omitempty"`
	Dir          Name   `json:"dir,omitempty"`
	Text         string `json:"text,omitempty"` // masked
}

// Record is what one call, or one undo, changed.
type Record struct {
	Version int `json:"v"`
	Call
	Start   time.Time `json:"start"`
	End     time.Time `json:"end,omitzero"` // zero when the host never reported it
	Changes []Change  `json:"changes,omitempty"`

	IsUndo bool     `json:"undo,omitempty"`
	Undoes []string `json:"undoes,omitempty"` // the records that it took back whole
	Undone bool     `json:"-"`                // a later undo has taken it back

	// IsAside says that it only holds versions of files that a call's own record does not.
	IsAside bool `json:"aside,omitempty"`

	// Until the call has finished, these stand in for Changes.
	Background bool       `json:"background,omitempty"`
	NeedsSayso bool       `json:"needs_sayso,omitempty"`
	Targets    []Target   `json:"targets,omitempty"`
	Before     []Change   `json:"kept,omitempty"`
	Positions  []position `json:"positions,omitempty"`

	file string
}

func (r Record) keptFiles() files {
	before := make(files, len(r.Before))
	for _, c := range r.Before {
		before[c.Path] = c.Before
	}
	return before
}

func (r *Record) setKeptFiles(before files) {
	r.Before = make([]Change, 0, len(before))
	for name, state := range before {
		r.Before = append(r.Before, Change{Item: Item{Path: name}, Before: state})
	}
}

func (r Record) write(name string) (size int64, err error) {
	r.Version = version
	data, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	return int64(len(data)), writeNew(name, data)
}

// save stores a finished record, under a name that sorts by time.
func (s Store) save(r Record) error {
	size, err := r.write(s.path(callsDir, fmt.Sprintf("%019d-%s", time.Now().UnixNano(), r.ID)))
	s.count(size)
	return err
}

var errTorn = errors.New("the record is torn, or from a later version of sayso")

func readRecord(name string) (r Record, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return r, err
	}
	if json.Unmarshal(data, &r) != nil || r.Version != version {
		return Record{}, errTorn
	}
	r.file = name
	return r, nil
}

// readRecords returns the finished and the open ones, the oldest first. Of several with one id, the last written counts.
func (s Store) readRecords() (records []Record, _ error) {
	byID := map[string]Record{}
	for _, folder := range []string{openDir, callsDir} {
		entries, err := os.ReadDir(s.path(folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			switch r, err := readRecord(s.path(folder, entry.Name())); {
			case errors.Is(err, errTorn), errors.Is(err, fs.ErrNotExist): // the latter has just finished
			case err != nil:
				return nil, err
			default:
				byID[r.ID] = r
			}
		}
	}
	for _, r := range byID {
		records = append(records, r)
	}
	slices.SortFunc(records, func(a, b Record) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.ID, b.ID)) })
	return records, nil
}
