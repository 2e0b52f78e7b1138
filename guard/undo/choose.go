package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/paths"
)

// Scope is how much to take back with one call.
type Scope int

// The scopes.
const (
	OneCall Scope = iota
	Turn
	Conversation
)

// Choice says which calls to take back.
type Choice struct {
	ID    string // or its start; empty for the latest call that changed something
	Dir   string // without an ID, a folder of the workspace whose calls count
	Scope Scope

	// Environ is the human's environment, which the filters of a repository such as Git LFS need.
	Environ []string
}

// ErrNothingToUndo is the cause of every failure to find something to take back.
var ErrNothingToUndo = errors.New("nothing to undo")

// In returns whether a call belongs to a conversation whose workspace holds the folder.
func (s Store) In(dir string) func(Call) bool {
	return func(c Call) bool {
		// A conversation that began in home does not own every project there.
		return string(c.Dir) == dir || string(c.Workspace) == dir || paths.Within(dir, string(c.Workspace)) && !paths.Within(s.Home, string(c.Workspace))
	}
}

// Choose plans to take back the chosen calls.
func (s Store) Choose(ctx context.Context, choice Choice) (*Plan, error) {
	wanted := s.In(choice.Dir)
	if choice.ID != "" {
		wanted = func(Call) bool { return true }
	}
	records, err := s.Records(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Backward(records) {
		isSure := slices.ContainsFunc(r.Changes, func(c Change) bool { return !c.Unsure })
		if choice.ID == "" && (r.IsUndo || r.Undone || !isSure) || !strings.HasPrefix(r.ID, strings.ToLower(choice.ID)) {
			continue
		}
		if choice.Scope == Turn && r.Turn == "" {
			return nil, fmt.Errorf("%w: the host did not say which turn call %s belongs to", ErrNothingToUndo, r.ID)
		}
		plan, err := s.plan(ctx, r.with(records, choice.Scope), choice.Environ)
		if err != nil || len(plan.Steps) > 0 {
			return plan, err
		}
		if plan.Close(); choice.ID != "" {
			return nil, fmt.Errorf("%w: all that %s changed is as it was before", ErrNothingToUndo, r.ID)
		}
	}
	if choice.ID != "" {
		return nil, fmt.Errorf("%w: no call %q that changed something is kept", ErrNothingToUndo, choice.ID)
	}
	return nil, fmt.Errorf("%w: no call in this workspace has changed anything that is still kept", ErrNothingToUndo)
}

// with returns the record, and the others of its turn or conversation that still stand.
func (r Record) with(all []Record, scope Scope) []Record {
	return slices.DeleteFunc(slices.Clone(all), func(other Record) bool {
		belongs := scope != OneCall && r.Conversation != "" && other.Conversation == r.Conversation && (scope == Conversation || other.Turn == r.Turn)
		return other.ID != r.ID && (!belongs || other.Undone)
	})
}
