package undo

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Count is a number with its noun, as in "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Size is a number of bytes for a person.
func Size(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

func (g Gap) String() string { return fmt.Sprintf("%s (%s)", g.Path, g.Why) }
