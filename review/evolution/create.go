package evolution

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/review"
)

// Define fails, with the reason for the agent, unless a cordis_define call may go on.
func (s Service) Define(ctx context.Context, c Call) error {
	arguments := gjson.ParseBytes(c.Arguments)
	if arguments.Get("plugin.kind").Str == "existing" {
		return nil
	}
	err := s.defineNew(ctx, c, arguments)
	s.record(c, arguments.Get("name").Str, err)
	if err != nil {
		return fmt.Errorf("sayso stopped this new plugin: %w", err)
	}
	return nil
}

func (s Service) defineNew(ctx context.Context, c Call, arguments gjson.Result) error {
	if !c.InPreset {
		return fmt.Errorf("new plugins are made only in the %s preset; ask the human to start a session with it", presetName)
	}
	r, err := s.latestResolution(c)
	switch {
	case err != nil:
		return err
	case r.lastDecision().Action != createNew:
		return errors.New("the human has not chosen to create one; call capability_decide")
	case arguments.Get("purpose").Str != r.Requirement:
		return fmt.Errorf("its purpose must be exactly what the human agreed to: %s", r.Requirement)
	}
	if err := s.spend(r); err != nil {
		return err
	}
	if err := s.confirmCode(ctx, r, arguments); err != nil {
		return err
	}
	r.lastDecision().Holder = c.ID
	return s.save(r)
}

// confirmCode asks again if the code's risk is above low: the human agreed to a purpose, not to this code.
func (s Service) confirmCode(ctx context.Context, r *resolution, arguments gjson.Result) error {
	code := map[string]string{"host.js": arguments.Get("code.host").Str, "client.js": arguments.Get("code.client").Str}
	report, err := s.Reviewer.Review(ctx, review.Loose(code), "")
	if err != nil || report.Risk == "low" {
		return err
	}
	report.Manifest.Name = arguments.Get("name").Str
	const yes = "Define it"
	answer, err := s.Host.Choose(Question{
		Question: fmt.Sprintf("The new plugin's risk is %s. Its purpose is: %s", report.Risk, r.Requirement),
		Detail:   codeBlock(report.Summary(maxListed)), Options: []Option{{Label: yes}, {Label: "Stop"}},
	})
	if err == nil && !answer.is(yes) {
		return errors.New("the human saw what its code can do, and chose to stop")
	}
	return err
}

// DefineFailed gives back the grant that a cordis_define call took, so that the agent can fix its code.
func (s Service) DefineFailed(c Call) error {
	r, err := s.latestResolution(c)
	if err != nil || r.lastDecision().Holder == "" || r.lastDecision().Holder != c.ID {
		return err
	}
	r.lastDecision().Holder = ""
	if err := s.offer(r); err != nil {
		return err
	}
	return s.save(r)
}
