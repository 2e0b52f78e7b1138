package settings

import (
	"cmp"
	"errors"

	"github.com/dustin/go-humanize"
)

// Undo says how much is kept. A zero number is left to the store's default.
type Undo struct {
	Enabled *bool    `toml:"enabled"` // nil means true
	MaxSize byteSize `toml:"max_size"`
	Days    int      `toml:"days"`
}

// IsOff reports whether nothing is to be kept.
func (u Undo) IsOff() bool { return u.Enabled != nil && !*u.Enabled }

// byteSize is text such as "2GiB", or a number of bytes.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > 1<<62 {
		return errors.New(`write a size above zero, such as "2GiB" or "500MB"`)
	}
	*b = byteSize(size)
	return nil
}

func (m *merger) addUndo(in incoming) {
	given, system := in.Undo, m.fromSystem().Undo
	if given.Enabled != nil && (*given.Enabled || m.applies(in, "undo.enabled", cmp.Or(in.restraint, when(system.Enabled != nil, stated)))) {
		m.Undo.Enabled = given.Enabled
	}
	oneStore := cmp.Or(when(in.Scope == Project, "one store serves all projects"), in.restraint)
	if given.MaxSize != 0 && m.applies(in, "undo.max_size", cmp.Or(oneStore, when(system.MaxSize != 0, stated))) {
		m.Undo.MaxSize = given.MaxSize
	}
	if given.Days > 0 && m.applies(in, "undo.days", cmp.Or(oneStore, when(system.Days != 0, stated))) {
		m.Undo.Days = given.Days
	}
}
