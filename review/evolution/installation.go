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

// folderOf returns the folder for the trial and for the archive, which the profile depends on.
func (s Service) folderOf(i *installation) string { return s.path(installationKind+"s", i.ID) }

func (s Service) setState(i *installation, state string) error {
	i.State = state
	return s.save(i)
}

// checkAbsent fails if the profile has the package: undoing the installation could not bring that one back.
func (i *installation) checkAbsent() error {
	if i.Profile != "" && dependency(i.Profile, i.Package) != "" {
		return fmt.Errorf("the profile %s already has %s; it must be removed first", filepath.Base(i.Profile), i.Package)
	}
	return nil
}

// lock is held throughout an installation or removal. So a receipt that is
// unfinished while the lock is free was left by a crash.
func (s Service) lock() *flock.Flock {
	_ = os.MkdirAll(s.path(), 0o700) // taking the lock reports it
	return flock.New(s.path("lock"))
}

// withLock takes the lock, cleans up after any crash, and runs work.
func (s Service) withLock(ctx context.Context, work func() error) error {
	lock := s.lock()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	_ = s.finishAllInterrupted(ctx) // on failure the receipt stays, and the next call tries again
	return work()
}

// installOrUndo runs the steps of an installation, and undoes them if one fails.
func (s Service) installOrUndo(ctx context.Context, i *installation, steps func() error) error {
	return s.withLock(ctx, func() error {
		if err := i.checkAbsent(); err != nil {
			return err
		}
		if err := s.setState(i, trying); err != nil {
			return err
		}
		if err := steps(); err != nil {
			return errors.Join(fmt.Errorf("nothing was installed: %w", err), s.finishInterrupted(ctx, i))
		}
		if i.Profile == "" {
			return s.cleanUp(ctx, i, tried)
		}
		return s.setState(i, installed)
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
	return s.finishAllInterrupted(ctx)
}

func (s Service) finishAllInterrupted(ctx context.Context) error {
	all, err := s.installations()
	for _, i := range all {
		err = errors.Join(err, s.finishInterrupted(ctx, i))
	}
	return err
}

func (s Service) finishInterrupted(ctx context.Context, i *installation) error {
	switch i.State {
	case trying, installing:
		return s.cleanUp(ctx, i, undone)
	case removing:
		return s.cleanUp(ctx, i, removed)
	}
	return nil
}

// cleanUp removes what the installation added, and nothing else. It is idempotent.
func (s Service) cleanUp(ctx context.Context, i *installation, state string) error {
	if i.State != trying && i.installedIn(i.Profile) {
		if err := s.DSH.remove(ctx, i.Profile, i.Package); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(s.folderOf(i)); err != nil {
		return err
	}
	return s.setState(i, state)
}

// installedIn is false once the human has put another version in its place. pnpm may make an archive's path relative.
func (i *installation) installedIn(profile string) bool {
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
