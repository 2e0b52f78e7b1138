package evolution

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The states of an installation. Each is stored before the work that it names begins.
//
//	trying ─▶ installing ─▶ installed ─▶ removing ─▶ removed
//	   └▶ tried    └▶ undone
const (
	trying     = "trying"
	tried      = "tried" // verified, and meant not to be kept
	installing = "installing"
	installed  = "installed"
	undone     = "undone"
	removing   = "removing"
	removed    = "removed"
)

// installation is the receipt of one plugin in one profile.
type installation struct {
	header
	State   string `json:"state"`
	Review  string `json:"review,omitempty"`
	Package string `json:"package"`
	Spec    string `json:"spec"`                    // the dependency, as the profile's package.json has it
	Profile string `json:"profile,omitempty"`       // its folder; empty for a plugin that is only tried
	Answer  string `json:"answer_sha256,omitempty"` // of the trial, once it has verified the plugin
}

// folderOf holds the archive, which the profile depends on, and the trial.
func (s Service) folderOf(i *installation) string { return s.path(installationKind+"s", i.ID) }

func (s Service) enter(i *installation, state string) error {
	i.State = state
	return s.save(i)
}

// vacant fails if the profile has the package: undoing the installation could not bring that one back.
func (i *installation) vacant() error {
	if i.Profile != "" && dependency(i.Profile, i.Package) != "" {
		return fmt.Errorf("the profile %s already has %s; it must be removed first", filepath.Base(i.Profile), i.Package)
	}
	return nil
}

// lock is held while a receipt is unfinished, so one that is found so without it was left by a crash.
func (s Service) lock() *flock.Flock {
	_ = os.MkdirAll(s.path(), 0o700) // taking the lock reports it
	return flock.New(s.path("lock"))
}

// exclusively runs work with the lock held and nothing left unfinished.
func (s Service) exclusively(ctx context.Context, work func() error) error {
	lock := s.lock()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	_ = s.settleAll(ctx) // what cannot be settled keeps its receipt, and is met again
	return work()
}

// attempt runs the steps of an installation, and undoes them if one fails.
func (s Service) attempt(ctx context.Context, i *installation, steps func() error) error {
	return s.exclusively(ctx, func() error {
		if err := i.vacant(); err != nil {
			return err
		}
		if err := s.enter(i, trying); err != nil {
			return err
		}
		if err := steps(); err != nil {
			return errors.Join(fmt.Errorf("nothing was installed: %w", err), s.settle(ctx, i))
		}
		if i.Profile == "" {
			return s.clear(ctx, i, tried)
		}
		return s.enter(i, installed)
	})
}

// Recover undoes each installation and finishes each removal that a crash cut short.
func (s Service) Recover(ctx context.Context) error {
	if _, err := os.Stat(s.path(installationKind + "s")); err != nil {
		return nil
	}
	lock := s.lock()
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	return s.settleAll(ctx)
}

func (s Service) settleAll(ctx context.Context) error {
	all, err := s.installations()
	for _, i := range all {
		err = errors.Join(err, s.settle(ctx, i))
	}
	return err
}

func (s Service) settle(ctx context.Context, i *installation) error {
	switch i.State {
	case trying, installing:
		return s.clear(ctx, i, undone)
	case removing:
		return s.clear(ctx, i, removed)
	}
	return nil
}

// clear takes away what the receipt put in place, and nothing else. It can be repeated.
func (s Service) clear(ctx context.Context, i *installation, state string) error {
	if i.State != trying && i.isIn(i.Profile) {
		if err := s.DSH.remove(ctx, i.Profile, i.Package); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(s.folderOf(i)); err != nil {
		return err
	}
	return s.enter(i, state)
}

// isIn is false once the human has put another version in its place. pnpm may make an archive's path relative.
func (i *installation) isIn(profile string) bool {
	spec := dependency(profile, i.Package)
	return spec == i.Spec || strings.Contains(spec, i.ID)
}

// installations returns those that can be read, and why the others cannot.
func (s Service) installations() (all []*installation, failed error) {
	entries, _ := os.ReadDir(s.path(installationKind + "s")) // none yet
	for _, entry := range entries {
		if id, isReceipt := strings.CutSuffix(entry.Name(), ".json"); isReceipt {
			i, err := load[installation](s, installationKind, id)
			if failed = errors.Join(failed, err); err == nil {
				all = append(all, i)
			}
		}
	}
	return all, failed
}
