package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/jev"
)

func (d Doctor) settings(ctx context.Context, r *Report) {
	s := d.Project.Settings
	for _, problem := range s.Problems {
		r.add("settings", Problem, problem.Error(), "mend it; until then levels 2 and 3 ask, and no exception applies")
	}
	if len(s.Problems) == 0 {
		r.add("settings", OK, "the settings and the policy load", "")
	}
	for _, note := range s.Notes {
		r.add("settings", Note, note, "")
	}
	if s.Futile(ctx) != nil {
		r.add("settings", Note, "an exception can never match", "run `sayso policy test` to see which, and why")
	}
	if s.Observe {
		r.add("settings", Note, "observe mode is on: only hard rules stop a call", "remove observe from your config.toml to enforce the rest")
	}
}

// ApprovalHint says how to turn approval on.
const ApprovalHint = `put approve = "reads" or approve = "work" at the top of ~/.config/sayso/config.toml`

func (d Doctor) approval(r *Report) {
	var names []string
	for _, host := range d.Hosts {
		if hooks.Approves(host) {
			names = append(names, host.Name())
		}
	}
	in := strings.Join(names, ", ")
	switch s := d.Project.Settings; {
	case s.Approve == guard.ApproveNothing:
		r.add("approval", Note, "off: "+in+" still asks about calls that sayso passes", "to have sayso answer for you, "+ApprovalHint)
	case s.Approve == guard.ApproveWork && s.Undo.IsOff():
		r.add("approval", Note, "undo is off, so only reads and what you authorize are approved in "+in, "remove enabled = false under [undo]")
	default:
		r.add("approval", OK, fmt.Sprintf("%q, in %s; the host's own deny and ask rules still win", s.Approve, in), "")
	}
}

func (d Doctor) state(r *Report) {
	dir := d.Project.App.State
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(dir, "doctor"); err == nil {
			_, err = probe.WriteString("\n")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		r.add("state", Problem, "no ledger or grant can be stored: "+err.Error(), "make "+dir+" a folder that you can write to")
	}
}

func (d Doctor) jev(ctx context.Context, r *Report) {
	if d.Project.Config.Broken != nil {
		return
	}
	client, err := d.Project.Jev(d.EnvKey)
	if err == nil {
		err = client.Ready()
	}
	endpoint := d.Project.Endpoint.BaseURL
	switch {
	case errors.Is(err, jev.NoKey) && !d.AskJev:
		r.add("jev", Note, "no key: hard rules deny, levels 2 and 3 ask, and nothing leaves this machine", "run `sayso key set` to have Jev pass what you asked for")
		return
	case err == nil && !d.AskJev:
		r.add("jev", OK, "ready to ask "+endpoint+"; `sayso doctor --jev` tries it with one billed request", "")
		return
	}

	began := time.Now()
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		_, err = client.Evaluate(ctx, jev.Request{State: "Hello.", Questions: []jev.Question{jev.Noul("greeting", "Is this a greeting?")}})
	}
	if err == nil {
		r.add("jev", OK, fmt.Sprintf("%s answered in %d ms", endpoint, time.Since(began).Milliseconds()), "")
		return
	}
	const setKey = "run `sayso key set`"
	remedies := map[jev.Outcome]string{"": setKey, jev.NoKey: setKey, jev.BadKey: setKey, jev.NoCredit: "add credit to the account"}
	r.add("jev", Problem, err.Error(), cmp.Or(remedies[jev.OutcomeOf(err)], "check the network, and base_url, proxy and ca_file under [jev]; until then levels 2 and 3 ask"))
}
