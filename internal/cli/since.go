package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Since is a flag for a time in the past: an age such as 30m or 7d, or a local date.
type Since time.Time

// Set implements pflag.Value.
func (s *Since) Set(text string) error {
	count, inDays := strings.CutSuffix(text, "d")
	if days, err := strconv.ParseUint(count, 10, 16); inDays && err == nil {
		*s = Since(time.Now().AddDate(0, 0, -int(days)))
	} else if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		*s = Since(time.Now().Add(-age))
	} else if date, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		*s = Since(date)
	} else {
		return errors.New("give an age such as 30m, 12h or 7d, or a date such as 2027-01-31")
	}
	return nil
}

// String implements pflag.Value. There is no default to show.
func (*Since) String() string { return "" }

// Type implements pflag.Value.
func (*Since) Type() string { return "time" }
