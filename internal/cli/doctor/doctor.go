// Package doctor finds out whether the guard works, and says how to mend it.
package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/cli"
)

// Status is how one check came out.
type Status string

// A note is worth knowing, and no failure.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
)

// Check is one thing that was looked at.
type Check struct {
	Subject string `json:"subject"`
	Status  Status `json:"status"`
	Text    string `json:"text"`
	Remedy  string `json:"remedy,omitempty"`
}

// Report is every check, in the order made.
type Report []Check

// Doctor says what to examine.
type Doctor struct {
	Project *app.Project
	Hosts   []hooks.Host
	Setup   hooks.Setup
	EnvKey  string // the Jev key in the environment
	AskJev  bool   // it is billed
}

// Examine makes every check.
func (d Doctor) Examine(ctx context.Context) Report {
	var r Report
	for _, host := range d.Hosts {
		d.host(ctx, &r, host)
	}
	d.settings(ctx, &r)
	d.approval(&r)
	d.state(&r)
	d.jev(ctx, &r)
	return r
}

func (r *Report) add(subject string, status Status, text, remedy string) {
	*r = append(*r, Check{subject, status, mask.Terminal(mask.Secrets(text)), mask.Terminal(remedy)})
}

// Healthy reports that no check found a problem.
func (r Report) Healthy() bool {
	return !slices.ContainsFunc(r, func(c Check) bool { return c.Status == Problem })
}

// Write prints a line for each check, and one for its remedy.
func (r Report) Write(w io.Writer) {
	colors := cli.ColorsFor(w)
	colours := map[Status]func(string) string{OK: colors.Green, Note: colors.Dim, Problem: colors.Red}
	for _, c := range r {
		fmt.Fprintf(w, "%s  %-8s  %s\n", colours[c.Status](fmt.Sprintf("%-7s", c.Status)), c.Subject, c.Text)
		if c.Remedy != "" {
			fmt.Fprintf(w, "%19s%s %s\n", "", colors.Dim("→"), c.Remedy)
		}
	}
}
