package evolution

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
)

type removeArguments struct {
	Installation string `json:"installation_id"`
}

func (s Service) remove(ctx context.Context, _ Call, a removeArguments) (any, error) {
	if a.Installation == "" {
		all, err := s.installations()
		return map[string]any{"installed": slices.DeleteFunc(all, func(i *installation) bool { return i.State != installed })}, err
	}
	if err := s.Recover(ctx); err != nil {
		s.record(Call{Tool: "recovery"}, "", err)
	}
	i, err := load[installation](s, installationKind, a.Installation)
	if err != nil {
		return nil, err
	}
	if i.State != installed {
		return step{Installation: i.ID, State: i.State, Next: "It is not installed, so nothing was done."}, nil
	}
	if err := s.approve(fmt.Sprintf("sayso: remove %s from the profile %s?", i.Package, filepath.Base(i.Profile))); err != nil {
		return nil, err
	}
	err = s.withLock(ctx, func() error {
		if err := s.setState(i, removing); err != nil {
			return err
		}
		return s.finishInterrupted(ctx, i)
	})
	return step{Installation: i.ID, State: i.State, Next: "It was removed. A running DSH keeps it until it is restarted."}, err
}
