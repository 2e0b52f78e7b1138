package git

import "context"

// Work says what lies at or beneath a path in a worktree.
type Work struct {
	Committed bool // the last commit holds something there
	Changed   bool // a tracked file or the index may differ from that
	Assumed   bool // and such a file may be marked assume-unchanged

	Untracked, Ignored bool
}

// Watched reports whether the work at a path is known to pass a test, from having watched the worktree and without
// reading the index. It may try the test on the worst that could lie there. Where it reports false, git must be asked.
type Watched func(ctx context.Context, path string, test func(Work) bool) bool

// Shows is false for a nil Watched.
func (w Watched) Shows(ctx context.Context, path string, test func(Work) bool) bool {
	return w != nil && w(ctx, path, test)
}
