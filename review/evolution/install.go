package evolution

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/review"
)

type installArguments struct {
	Review    string `json:"review_id"`
	Profile   string `json:"target_profile"`
	Retention string `json:"retention"`
	verification
}

func (a installArguments) check() error {
	switch {
	case !slices.Contains([]string{"", "persistent", "temporary"}, a.Retention):
		return errors.New("retention must be persistent or temporary")
	case strings.Trim(a.Profile, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || strings.HasPrefix(a.Profile, "-"):
		return errors.New("target_profile must be the name of a profile")
	}
	return a.verification.check()
}

func (s Service) install(ctx context.Context, c Call, a installArguments) (any, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	r, v, tree, err := s.installable(ctx, c, a.Review)
	if err != nil {
		return nil, err
	}
	i := &installation{header: newHeader(installationKind), Review: v.ID, Package: v.Report.Manifest.Package}
	i.Spec = "file:" + filepath.ToSlash(filepath.Join(s.folderOf(i), "plugin.tgz"))
	plan := "and keep nothing"
	if a.Retention != "temporary" {
		i.Profile = filepath.Join(filepath.Dir(s.DSH.Profile), cmp.Or(a.Profile, filepath.Base(s.DSH.Profile)))
		plan = "then install it in the profile " + filepath.Base(i.Profile)
	}
	if err := i.checkAbsent(); err != nil {
		return nil, err
	}
	if err := s.spend(r); err != nil {
		return nil, err
	}
	if err := s.approve(fmt.Sprintf("sayso: try %s (%s risk, digest %.12s) in a separate DSH home, %s? The trial's task: %s",
		i.Package, v.Report.Risk, v.Report.Digest, plan, mask.Line(a.Task, 4*maxTask))); err != nil {
		return nil, err
	}

	err = s.installOrUndo(ctx, i, func() error {
		var archive bytes.Buffer
		if err := errors.Join(tree.Pack(&archive), os.MkdirAll(s.folderOf(i), 0o700)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.FromSlash(strings.TrimPrefix(i.Spec, "file:")), archive.Bytes(), 0o600); err != nil {
			return err
		}
		if i.Answer, err = s.runTrial(ctx, i, tree, a.verification); err != nil || i.Profile == "" {
			return err
		}
		if err := s.setState(i, installing); err != nil {
			return err
		}
		return s.addReviewed(ctx, i.Profile, i, tree)
	})
	if err != nil {
		return nil, err
	}
	next := "It was verified and installed. DSH loads it when the human restarts the profile."
	if i.Profile == "" {
		next = "It was verified, and nothing of it was kept."
	}
	return step{Installation: i.ID, State: i.State, Next: next}, nil
}

// installable returns the files that were reviewed, if they are still there,
// still pass, and are what the human chose.
func (s Service) installable(ctx context.Context, c Call, reviewID string) (*resolution, *reviewReceipt, *review.Tree, error) {
	v, err := load[reviewReceipt](s, reviewKind, reviewID)
	if err != nil {
		return nil, nil, nil, err
	}
	if obstacles := v.Report.Obstacles; len(obstacles) > 0 {
		return nil, nil, nil, fmt.Errorf("it cannot be installed: %s", mask.Line(strings.Join(obstacles, "; "), 4*lineBytes))
	}
	r, err := s.latestResolutionWithID(c, v.Resolution)
	if err != nil {
		return nil, nil, nil, err
	}
	if r.lastDecision().Action != useThis || r.lastDecision().Target != v.ID {
		return nil, nil, nil, errors.New("the human has not chosen to install what this review saw; call capability_decide")
	}
	tree, err := s.readUnchanged(ctx, v)
	if err != nil {
		return nil, nil, nil, err
	}
	// DSH or the policy may have changed since.
	again, err := s.Reviewer.Review(ctx, tree, r.Requirement)
	if err == nil && (len(again.Obstacles) > 0 || !slices.Equal(again.Findings, v.Report.Findings)) {
		err = errors.New("a new review finds something else; call capability_decide, then plugin_review")
	}
	return r, v, tree, err
}

// addReviewed installs the archive in a profile, and checks that the reviewed files are what arrived.
func (s Service) addReviewed(ctx context.Context, profile string, i *installation, tree *review.Tree) error {
	if err := s.DSH.plugin(ctx, profile, "add", i.Spec, "--offline"); err != nil {
		return err
	}
	arrived, err := s.Reviewer.Read(ctx, review.Source{Location: filepath.Join(profile, "node_modules", i.Package)})
	if err != nil {
		return err
	}
	for _, file := range tree.Files {
		if found, _ := arrived.File(file.Path); found.SHA256 != file.SHA256 {
			return fmt.Errorf("the installed %s is not the one that was reviewed", mask.Line(file.Path, lineBytes))
		}
	}
	return nil
}

// installSearch installs the marketplace's search tool, and returns the receipt's id if there is a new one.
func (s Service) installSearch(ctx context.Context) (string, error) {
	i := &installation{header: newHeader(installationKind), Package: searchPackage, Spec: searchVersion, Profile: s.DSH.Profile}
	if dependency(i.Profile, i.Package) != "" {
		return "", nil
	}
	pinned := searchPackage + "@" + searchVersion
	if err := s.approve(fmt.Sprintf("sayso: install %s from npm in the profile %s, to search for plugins? sayso has not reviewed it.",
		pinned, filepath.Base(i.Profile))); err != nil {
		return "", err
	}
	return i.ID, s.installOrUndo(ctx, i, func() error {
		if err := s.setState(i, installing); err != nil {
			return err
		}
		return s.DSH.plugin(ctx, i.Profile, "add", pinned, "--save-exact")
	})
}
