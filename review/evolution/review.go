package evolution

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/review"
)

// maxListed is how many findings and effects a dialog or a tool's result shows.
const maxListed = 20

// reviewReceipt is the receipt of a review.
type reviewReceipt struct {
	header
	Resolution string         `json:"resolution"`
	Source     review.Source  `json:"source"`
	Base       string         `json:"base,omitempty"` // the review of what it improves on
	Report     *review.Report `json:"report"`
}

func (v *reviewReceipt) summary() string {
	return fmt.Sprintf("%-10s %s\n%s", "source", mask.Line(v.Source.String(), 2*lineBytes), v.Report.Summary(maxListed))
}

type reviewArguments struct {
	Resolution string `json:"resolution_id"`
	Ref        string `json:"ref"`
}

func (s Service) review(ctx context.Context, c Call, a reviewArguments) (any, error) {
	r, err := s.latestResolutionWithID(c, a.Resolution)
	if err != nil {
		return nil, err
	}
	v := &reviewReceipt{header: newHeader(reviewKind), Resolution: r.ID}
	switch chosen := r.lastDecision(); chosen.Action {
	case inspect:
		v.Source = review.Source{Location: chosen.Target, Revision: cmp.Or(a.Ref, "HEAD")}
	case improve:
		v.Source, v.Base = review.Source{Location: chosen.Folder}, chosen.Target
	default:
		return nil, errors.New("the human has not chosen a plugin to inspect or improve; call capability_decide")
	}
	tree, err := s.Reviewer.Read(ctx, v.Source)
	if err != nil {
		return nil, err
	}
	if v.Report, err = s.Reviewer.Review(ctx, tree, r.Requirement); err != nil {
		return nil, err
	}
	if err := s.save(v); err != nil {
		return nil, err
	}
	r.Review = v.ID
	return step{Resolution: r.ID, Review: v.ID, State: "confirmation_required", Report: v.summary(), Next: "Call capability_decide."}, s.save(r)
}

// readUnchanged reads a reviewed source again, and fails unless it is what was reviewed.
func (s Service) readUnchanged(ctx context.Context, v *reviewReceipt) (*review.Tree, error) {
	tree, err := s.Reviewer.Read(ctx, v.Source)
	if err == nil && (tree.Commit != v.Report.Commit || tree.Digest() != v.Report.Digest) {
		return nil, fmt.Errorf("%s has changed since it was reviewed; call capability_decide, then plugin_review", v.Source)
	}
	return tree, err
}
