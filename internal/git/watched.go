package git

import "context"

// Work says what lies at or beneath a path in a worktree.
type Work struct {
	Committed bool // the last commit holds something there
	Changed   bool // a tracked file or the index may differ from that

	Untracked, Ignored bool
}

// Watched tells the work at a path without reading the index, from having watched the worktree.
// It reports false when it cannot, and then git must be asked. It may be nil.
type Watched func(ctx context.Context, path string) (Work, bool)

// Shows reports whether the work at a path is known, and passes the test.
func (w Watched) Shows(ctx context.Context, path string, test func(Work) bool) bool {
	if w == nil {
		return false
	}
	work, known := w(ctx, path)
	return known && test(work)
}
