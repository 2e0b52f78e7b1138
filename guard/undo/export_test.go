package undo

import "context"

// AtEachStep has do called after each step that leaves something on disk.
func AtEachStep(do func()) { checkpoint = do }

// Every repository counts as large, so that the tests of undo put its proofs to the test as well.
func init() { largeIndex = 0 }

// HasKeptAgain reports whether every open call has been kept a second time.
func (ws *Workspaces) HasKeptAgain() bool {
	if ws == nil {
		return true
	}
	ws.Wait()
	for _, f := range ws.followed.Values() {
		has := make(chan bool)
		if ws.later(f.first.Workspace, func(context.Context) { has <- f.again != nil }); !<-has {
			return false
		}
	}
	return true
}
