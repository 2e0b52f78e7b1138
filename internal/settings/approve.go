package settings

import (
	"cmp"
	"errors"

	"github.com/sayso-guard/sayso/guard"
)

// approval is the setting approve.
type approval guard.Approval

func (a *approval) UnmarshalTOML(written any) error {
	for known := guard.ApproveNothing; known <= guard.ApproveWork; known++ {
		if written == known.String() {
			*a = approval(known)
			return nil
		}
	}
	return errors.New(`approve must be "off", "reads" or "work"`)
}

// addApproval lets any layer approve less, and none approve more than the system's states.
func (m *merger) addApproval(in incoming) {
	given, ceiling := in.Approve, m.fromSystem().Approve
	if given == nil {
		return
	}
	if to := guard.Approval(*given); to <= m.Approve || m.applies(in, "approve", cmp.Or(in.restraint, when(ceiling != nil && *given > *ceiling, stated))) {
		m.Approve = to
	}
}
