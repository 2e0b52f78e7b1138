//go:build !linux || nowatch

package undo

const canWatch = false

// watcher is not available: no other system tells of every change before the change returns.
// The tag nowatch lets the benchmark measure that on Linux.
type watcher struct{}

func newWatcher(string) *watcher { return nil }

func (*watcher) add(string) bool { return false }
func (*watcher) drain() events   { return events{overflowed: true} }
func (*watcher) close()          {}
