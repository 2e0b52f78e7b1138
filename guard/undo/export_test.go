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

// Hold keeps a workspace's background work from going on until release is called.
func (ws *Workspaces) Hold(workspace string) (release func()) {
	held := make(chan struct{})
	ws.later(Name(workspace), func(context.Context) { <-held })
	return func() { close(held) }
}

var PauseAfter = pauseAfter

// A busy machine must not decide what is kept.
func init() { keepTime, copyTime, idleCopyTime = 20*keepTime, 20*copyTime, 20*idleCopyTime }
