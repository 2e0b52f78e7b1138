package evolution

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/dsh"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/review"
)

const (
	presetID   = "evolution"
	presetName = "Capability Evolution"

	// presetStamp holds the digest of the preset as sayso wrote it. Any other preset is the human's.
	presetStamp = ".sayso-v1"

	presetRow = `
# sayso renews this preset only as long as you have not edited it.
- id: sayso-evolution
  name: "@sayso-guard/dsh/preset"
`
	presetAbout = "name: " + presetName + "\ndescription: Looks for a plugin before it builds one, and lets you choose.\n"
)

// OfferPreset makes the preset a copy of the one in the folder base, with sayso's tools added.
func (s Service) OfferPreset(ctx context.Context, base string) error {
	return s.replacePreset(ctx, func(draft string) error {
		if err := os.CopyFS(draft, os.DirFS(base)); err != nil {
			return err
		}
		_, err := hooks.EditFile(filepath.Join(draft, "agent.cordis.yml"), func(text string) (string, error) { return text + presetRow, nil })
		if err := errors.Join(err, os.WriteFile(filepath.Join(draft, "preset.yml"), []byte(presetAbout), 0o644)); err != nil {
			return err
		}
		digest, err := s.presetDigest(ctx, draft)
		return errors.Join(err, os.WriteFile(filepath.Join(draft, presetStamp), []byte(digest), 0o644))
	})
}

// WithdrawPreset removes the preset.
func (s Service) WithdrawPreset(ctx context.Context) error {
	if _, err := os.Lstat(s.presetFolder()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.replacePreset(ctx, func(string) error { return nil })
}

// Uninstall removes the preset, which cannot load without the shim, and says
// what it did. For a host other than DSH it does nothing.
func Uninstall(ctx context.Context, host hooks.Host, setup hooks.Setup) ([]string, error) {
	dshHost := dsh.New()
	if host.Name() != dshHost.ID {
		return nil, nil
	}
	dshHome := dshHost.Folder.In(setup.Home, setup.Vars)
	s := Service{State: paths.State(setup.Home), DSH: DSH{Profile: filepath.Join(dshHome, "profiles", "web")}}
	if _, err := os.Lstat(filepath.Join(s.presetFolder(), presetStamp)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err := s.WithdrawPreset(ctx); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(s.presetFolder()); err == nil {
		return []string{"left the preset in " + s.presetFolder() + `, which is edited or in use; it needs its row "sayso-evolution" deleted`}, nil
	}
	return []string{"removed the " + presetName + " preset"}, nil
}

func (s Service) presetFolder() string {
	return filepath.Join(dshHomeOf(s.DSH.Profile), ".agent-presets", presetID)
}

// replacePreset replaces an unedited preset by the folder that write creates, or removes it if write creates none.
func (s Service) replacePreset(ctx context.Context, write func(draft string) error) error {
	lock := s.lock()
	if locked, err := lock.TryLock(); !locked {
		return err // another DSH holds the lock, and has already updated the preset
	}
	defer lock.Close()
	preset := s.presetFolder()
	stamp, _ := hooks.ReadFile(filepath.Join(preset, presetStamp))
	if digest, err := s.presetDigest(ctx, preset); !errors.Is(err, fs.ErrNotExist) && (stamp == "" || digest != stamp) {
		return nil
	}
	// DSH ignores a folder with this name, so a crash leaves the preset whole or absent.
	work := filepath.Join(filepath.Dir(preset), ".sayso-draft")
	if err := errors.Join(os.RemoveAll(work), os.MkdirAll(work, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	draft := filepath.Join(work, "new")
	if err := write(draft); err != nil {
		return err
	}
	if renewed, _ := hooks.ReadFile(filepath.Join(draft, presetStamp)); renewed == stamp {
		return nil
	}
	for _, move := range [][2]string{{preset, filepath.Join(work, "old")}, {draft, preset}} {
		if err := os.Rename(move[0], move[1]); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// presetDigest is empty if the folder holds a git repository or an unreadable file, which a digest would not cover.
func (s Service) presetDigest(ctx context.Context, dir string) (string, error) {
	tree, err := s.Reviewer.Read(ctx, review.Source{Location: dir})
	if _, noRepository := os.Lstat(filepath.Join(dir, ".git")); err != nil || len(tree.Gaps) > 0 || noRepository == nil {
		return "", err
	}
	tree.Files = slices.DeleteFunc(tree.Files, func(f review.File) bool { return f.Path == presetStamp })
	return tree.Digest(), nil
}
